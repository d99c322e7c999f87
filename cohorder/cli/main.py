"""The `cohorder` command."""

import gc
import os
import re
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cohorder.cli import batch, download, evaluate, serve, summaries, texts, train
from cohorder.cli.help import GroupedCommand
from cohorder.cli.terminal import say
from cohorder.errors import CohorderError, OptionError
from cohorder.version import VERSION

_INTERRUPTED = 130
_DEVICE_FAULT = re.compile(r"CUDA|CUBLAS|cuDNN|MPS|allocate memory")


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (typer.Exit, typer.Abort, typer.TyperException):
            raise
        except KeyboardInterrupt:
            say("Interrupted.")
            raise typer.Exit(_INTERRUPTED) from None
        except Exception as error:
            if os.environ.get("COHORDER_DEBUG", "0") != "0":
                raise
            say(f"Error: {_describe(error)}")
            raise typer.Exit(2 if isinstance(error, OptionError) else 1) from None


def _describe(error: Exception) -> str:
    if isinstance(error, CohorderError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Try a smaller input."
    if isinstance(error, RuntimeError) and _DEVICE_FAULT.search(str(error)):
        cause = str(error).strip().partition("\n")[0][:300]
        return f"The device failed or ran out of memory: {cause}\nTry again, with --device cpu or a smaller input."
    return f"cohorder failed unexpectedly: {repr(error)[:300]}\nRun again with COHORDER_DEBUG=1 to see where."


app = typer.Typer(
    cls=_Commands,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    summaries.summarize,
    summaries.digest,
    texts.order,
    texts.score,
    batch.batch,
    serve.serve,
    train.train,
    download.download,
):
    app.command(cls=GroupedCommand)(command)
app.add_typer(evaluate.app, name="evaluate")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"cohorder {VERSION}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Extractive summaries that read well: extract sentences, reorder them, and score their coherence.

    \b
    cohorder summarize articles/
    cohorder digest inbox/
    cohorder order --ga < summary.txt
    cohorder score summary.txt --explain
    """


def main() -> None:
    # Importing torch and spaCy makes millions of objects that live to the end; collecting among them is wasted.
    gc.set_threshold(200_000, 20, 50)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    if sys.stderr is None:  # closed: `print` would send notices to standard output
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        app(prog_name="cohorder")
    finally:
        gc.freeze()  # spares the collection at exit, which takes half a second
