"""JSON Lines, plain or gzipped, read as a stream."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from cohorder import limits
from cohorder.errors import CohorderError
from cohorder.reading.lines import Lines, naming, numbered_lines

Row = dict[str, Any]
Parsed = TypeVar("Parsed")


def lines_of(path: Path, encoding: str | None = None) -> Lines:
    require_file(path)
    with naming(str(path)), path.open("rb") as raw:
        yield from filled(numbered_lines(raw, str(path), encoding))


def filled(lines: Lines) -> Lines:
    """Those that are not blank. One that is too long stays so, for `parse_row` to refuse."""
    for number, line in lines:
        if len(line) > limits.ROW_CHARACTERS:
            yield number, line
        elif line.strip():
            yield number, line.strip()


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
