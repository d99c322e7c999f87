"""The serve command."""

from importlib.util import find_spec
from typing import Annotated, Any

import typer

from cohorder import limits
from cohorder.cli import shared
from cohorder.cli.terminal import reporting
from cohorder.errors import CohorderError, OptionError

_MODEL = shared.option("model", str, "The orderer for requests that name none; it may be a folder.", "NAME|DIR")


@shared.takes([_MODEL, shared.DEVICE], shared.QUIET)
def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes a free one.")] = 8000,
    queue: Annotated[
        int, typer.Option(min=0, metavar="N", help="Requests that may wait; any more get a 503.")
    ] = limits.WAITING_REQUESTS,
    max_bytes: Annotated[
        int, typer.Option(min=1, max=limits.ROW_CHARACTERS, metavar="N", help="A larger body gets a 413.")
    ] = limits.REQUEST_BYTES,
    **given: Any,
) -> None:
    """Answer summarize, digest, order and score over HTTP, with the models loaded once.

    \b
    cohorder serve --port 8000
    curl 127.0.0.1:8000/score --json '{"text": "The mill shut in May. It reopened in June."}'
    """
    shared.options_from(given)
    if not host.strip():
        raise OptionError("--host is empty. Give an address, such as 127.0.0.1.")
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise CohorderError('serve needs FastAPI and uvicorn. In the project\'s folder, run: pip install ".[serve]"')
    with reporting(given["quiet"]):
        from cohorder.serving import server
        from cohorder.serving.worker import Worker

        defaults = {name: given[name] for name in ("model", "device")}
        server.serve(Worker(defaults, most_waiting=queue, most_bytes=max_bytes), host, port)
