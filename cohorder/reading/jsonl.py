"""JSON Lines, plain or gzipped, read as a stream."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from cohorder import limits
from cohorder.errors import CohorderError

Row = dict[str, Any]
Parsed = TypeVar("Parsed")

_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def lines_of(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Numbered lines that are not blank. One that is too long comes cut, for `parse_row` to refuse."""
    require_file(path)
    try:
        with path.open("rb") as raw:
            stream: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            # Windows PowerShell redirects output as UTF-16.
            encoding = encoding or ("utf-16" if stream.peek(2)[:2] in _UTF_16_MARKS else "utf-8")
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            for number, line in enumerate(iter(lambda: text.readline(limits.ROW_CHARACTERS + 1), ""), 1):
                if len(line) > limits.ROW_CHARACTERS:
                    yield number, line
                    while line and not line.endswith("\n"):
                        line = text.readline(limits.ROW_CHARACTERS)
                elif line := line.lstrip("\ufeff").strip():
                    yield number, line
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise CohorderError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def parse_row(line: str) -> Row:
    if len(line) > limits.ROW_CHARACTERS:
        raise limits.exceeded("The row", limits.ROW_CHARACTERS, "characters")
    try:
        line.encode()
        row = json.loads(line, parse_constant=lambda name: None)
    except UnicodeError:
        raise CohorderError("The row is not UTF-8. Give --encoding.") from None
    except (ValueError, RecursionError) as error:
        raise CohorderError(f"The row is not JSON ({getattr(error, 'msg', 'too large or too deep')}).") from None
    if not isinstance(row, dict):
        raise CohorderError("The row is not a JSON object. JSON Lines has one object on each line.")
    return row


def read_rows(
    path: Path, convert: Callable[[Row], Parsed], encoding: str | None = None, *, whole: bool = False
) -> Iterator[Parsed]:
    """Each row, converted; an error names its line. `whole` first checks that they could all be one run's documents."""
    if whole:
        _check_size(path, encoding)
    for number, line in lines_of(path, encoding):
        try:
            yield convert(parse_row(line))
        except CohorderError as error:
            raise CohorderError(f"{path}, line {number}: {error}") from error


def _check_size(path: Path, encoding: str | None) -> None:
    total = 0
    for count, (_, line) in enumerate(lines_of(path, encoding), 1):
        total += len(line)
        if count > limits.DOCUMENTS:
            raise limits.exceeded(str(path), limits.DOCUMENTS, "rows", "Use `cohorder batch`, or split it.")
        if total > limits.TOTAL_CHARACTERS:
            raise limits.exceeded(f"{path}, unpacked,", limits.TOTAL_CHARACTERS, "characters")


def require_file(path: Path) -> None:
    if not path.exists():
        raise CohorderError(f"{path} does not exist.")
    if not path.is_file():
        raise CohorderError(f"{path} is {'a folder' if path.is_dir() else 'a pipe or a device'}, not a file.")
