"""Standard error for notices and progress."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from cohorder.characters import printable
from cohorder.reporting import Advance, Reporter, reporting_to

if TYPE_CHECKING:
    from rich.progress import Progress


def say(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except BrokenPipeError:  # nobody listens any more, which is no reason to leave the work undone
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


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
