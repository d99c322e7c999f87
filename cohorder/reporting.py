"""Notices and progress. The library stays silent; a program installs a `Reporter` to hear them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]

_logger = logging.getLogger("cohorder")
_logger.addHandler(logging.NullHandler())


class Reporter:
    """The default listener: notices go to the `cohorder` logger, progress goes nowhere."""

    def notice(self, message: str) -> None:
        _logger.info(message)

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str) -> Iterator[Advance]:
        yield lambda steps: None


class Collector(Reporter):
    """Keeps each distinct notice, for a caller that passes them on later or drops them."""

    def __init__(self) -> None:
        self.notices: dict[str, None] = {}

    def notice(self, message: str) -> None:
        self.notices[message] = None


_current: ContextVar[Reporter] = ContextVar("reporter", default=Reporter())  # noqa: B039


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    token = _current.set(reporter)
    try:
        yield
    finally:
        _current.reset(token)


def notice(message: str) -> None:
    _current.get().notice(message)


@contextmanager
def progress(label: str, total: int | None, unit: str = "") -> Iterator[Advance]:
    with _current.get().progress(label, total, unit) as advance:
        yield advance


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
