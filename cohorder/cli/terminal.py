"""Standard error for notices and progress; standard output or a file for the result."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cohorder import atomic
from cohorder.characters import printable
from cohorder.errors import CohorderError
from cohorder.reporting import Advance, Reporter, reporting_to

if TYPE_CHECKING:
    from rich.progress import Progress

_SUFFIX_FORMATS = {".json": "json", ".jsonl": "json", ".md": "markdown", ".html": "html", ".htm": "html"}


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class _Terminal(Reporter):
    def __init__(self) -> None:
        self.said: set[str] = set()
        self.display: Progress | None = None

    def notice(self, message: str) -> None:
        if message not in self.said:
            self.said.add(message)
            say(message)

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            # A download is mentioned once it is under way, or a log would show only a long silence.
            yield lambda steps: self.notice(f"{label} ...") if unit == "bytes" else None
            return
        from cohorder.cli.bars import new_display

        is_outermost = self.display is None
        display = self.display = self.display or new_display()
        task = display.add_task(label, total=total, unit=unit)
        display.start()
        try:
            yield lambda steps: display.advance(task, steps)
        finally:
            display.remove_task(task)
            if is_outermost:
                display.stop()
                self.display = None


def reporting(quiet: bool) -> AbstractContextManager[None]:
    return reporting_to(Reporter() if quiet else _Terminal())


def choose_format(name: str | None, output: Path | None, default: str = "text") -> str:
    """Without --format, the file's ending decides. A file that cannot be written is refused before any work."""
    if output and str(output) != "-":
        if output.is_dir():
            raise CohorderError(f"Cannot write {output}: it is a folder. Give -o a file's name.")
        if not output.parent.is_dir():
            raise CohorderError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    return name or _SUFFIX_FORMATS.get(output.suffix.lower() if output else "", default)


def deliver(text: str, output: Path | None) -> None:
    if output is None or str(output) == "-":
        sys.stdout.write(text)
        sys.stdout.flush()
        return
    try:
        atomic.write_text(output, text)
    except OSError as error:
        raise CohorderError(f"Cannot write {output}: {error.strerror}.") from error
