"""One writer a format."""

from collections.abc import Sequence
from importlib import import_module

from cohorder.results import Digest, Ordering, Score, Summary

FORMATS = ("text", "json", "markdown", "html")
Result = Summary | Digest | Ordering | Sequence[Score]


def render(result: Result, format_name: str) -> str:
    return import_module(f"cohorder.output.{format_name}").render(result)
