"""Reads CSV and TSV as spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from cohorder import limits
from cohorder.batch.records import Record, Table, distinct, folded, no_column
from cohorder.reading.blocks import ends_sentence
from cohorder.reading.decoding import decode
from cohorder.reading.lines import Lines
from cohorder.reporting import counted, notice

_DELIMITERS = ",;\t|"
# For a sheet of one column, whose commas or semicolons may be unquoted.
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 50
_LONGEST_NAME = 4  # words
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_sheet(numbered: Lines, name: str, wanted: Sequence[str], encoding: str | None) -> Table:
    """The header is the first row that has one of the `wanted` names. What stands above it is passed over."""
    csv.field_size_limit(limits.ROW_CHARACTERS)
    lines = (_as_text(line, name, encoding) for _, line in numbered)
    top = list(islice(lines, _HEADER_WITHIN))
    readings = {delimiter: list(_rows(top, delimiter, name)) for delimiter in _DELIMITERS}
    found = [
        (at, -len(rows[at]), delimiter)
        for delimiter, rows in readings.items()
        if (at := _header_at(rows, wanted)) is not None
    ]
    if not found:
        raise no_column(wanted[0], _likely_header(readings.values()))
    at, _, delimiter = min(found)
    header = readings[delimiter][at]
    if at:
        notice(f"{name} has {counted(at, 'row')} above its header, which the output leaves out.")
    rows = islice(_rows(chain(top, lines), delimiter if len(header) > 1 else _NO_DELIMITER, name), at + 1, None)
    return Table(header, _records(rows, distinct(header), delimiter), delimiter == ";")


def _as_text(line: str, name: str, encoding: str | None) -> str:
    if len(line) > limits.ROW_CHARACTERS:
        raise limits.exceeded(f"A row of {name}", limits.ROW_CHARACTERS, "characters")
    return decode(line.encode(errors="surrogateescape"), name, encoding) if _UNDECODED.search(line) else line


def _rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[list[str]]:
    """Those with something in them. Where quotation marks break the format's rules, they are part of the text."""
    remaining, put_back, taken = iter(lines), deque[str](), list[str]()

    def take() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(remaining, None)) is not None:
            taken.append(line)
            yield line

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=True), None)
        except csv.Error:
            if sum(map(len, taken)) > limits.ROW_CHARACTERS:
                remedy = "Does a quotation mark lack its pair?"
                raise limits.exceeded(f"A row of {name}", limits.ROW_CHARACTERS, "characters", remedy) from None
            cells = _cells_of_one_line(taken[0].rstrip("\r\n"), delimiter)
            put_back.extendleft(reversed(taken[1:]))
        if cells is None:
            return
        if any(cell.strip() for cell in cells):
            yield cells


def _cells_of_one_line(line: str, delimiter: str) -> list[str]:
    """A cell is quoted only if it ends with its closing mark."""
    mark = re.escape(delimiter)
    cells = re.findall(rf' *(?:"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}', line + delimiter)
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]


def _header_at(rows: Sequence[list[str]], wanted: Sequence[str]) -> int | None:
    names = set(map(folded, wanted))
    matching = [at for at, cells in enumerate(rows) if not names.isdisjoint(map(folded, cells))]
    if not matching or _is_data(rows[matching[0]], rows[: matching[0]]):
        return None
    # A sheet titled "Summary" may have a column of that name.
    is_title = _width(rows[matching[0]]) == 1 and matching[0] + 1 in matching
    return matching[0] + is_title


def _is_data(cells: Sequence[str], above: Sequence[list[str]]) -> bool:
    """A cell of an ordinary row may say "text" too."""
    has_prose = any(ends_sentence(cell.strip()) or len(cell.split()) > _LONGEST_NAME for cell in cells)
    return has_prose and any(_width(row) >= _width(cells) for row in above)


def _likely_header(readings: Iterable[list[list[str]]]) -> list[str]:
    """For a message: the widest row of short cells."""
    short = [
        cells for rows in readings for cells in rows[:5] if all(len(cell.split()) <= _LONGEST_NAME for cell in cells)
    ]
    return max(short, key=_width, default=[])


def _width(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _records(rows: Iterable[list[str]], names: Sequence[str], delimiter: str) -> Iterator[Record]:
    count = len(names)
    for number, cells in enumerate(rows, 1):
        problem = None
        if _width(cells[count:]):
            problem = f"It has {len(cells)} cells, and the header {count}. Put quotes round a cell with {delimiter!r}."
            cells = [*cells[: count - 1], delimiter.join(cells[count - 1 :])]
        yield Record(number, dict(zip(names, [*cells, *[""] * count], strict=False)), problem)
