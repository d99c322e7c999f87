"""Rows as text, in formats that can be read back after a kill."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple, Protocol

from cohorder import limits
from cohorder.batch.columns import Column, cells, json_row
from cohorder.characters import printable
from cohorder.output.json import json_line, writable
from cohorder.reading.jsonl import Row

DELIMITERS = {"csv": ",", "csv-semicolons": ";", "tsv": "\t"}
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-][\d.,]+(?:[eE][+-]?\d+)?%?")


class Verdict(NamedTuple):
    """`has_passed` is None without a gate."""

    is_error: bool
    has_passed: bool | None

    @classmethod
    def of(cls, result: Row) -> "Verdict":
        return cls("error" in result, result.get("passed"))


class Writer(Protocol):
    header: str

    def line(self, identity: Any, values: Row, result: Row) -> str: ...

    def whole_rows(self, file: BinaryIO) -> Iterator[tuple[int, Verdict]]:
        """The size in bytes and the verdict of each row from here on, up to one that was cut short."""


class JsonWriter:
    header = ""

    def __init__(self, task: str, *, is_table: bool) -> None:
        self.task, self.is_table = task, is_table

    def line(self, identity: Any, values: Row, result: Row) -> str:
        return json_line(json_row(self.task, identity, values, result, is_table=self.is_table))

    def whole_rows(self, file: BinaryIO) -> Iterator[tuple[int, Verdict]]:
        for line in file:
            try:
                row = json.loads(line) if line.endswith(b"\n") else None
            except ValueError:
                row = None
            if not isinstance(row, dict):
                return
            yield len(line), Verdict.of(row)


class SheetWriter:
    """Where semicolons part the cells, numbers have a decimal comma. Excel needs the `mark` to read UTF-8."""

    def __init__(
        self, header: Sequence[str], names: Sequence[str], added: Sequence[Column], delimiter: str, *, mark: bool
    ) -> None:
        self.names, self.added, self.delimiter = names, added, delimiter
        self.header = "\ufeff" * mark + self._written([*header, *(column.name for column in added)])

    def line(self, identity: Any, values: Row, result: Row) -> str:
        return self._written([*map(values.get, self.names), *cells(self.added, result)])

    def whole_rows(self, file: BinaryIO) -> Iterator[tuple[int, Verdict]]:
        csv.field_size_limit(limits.FILE_BYTES)
        lines, quotes = [], 0
        for line in file:
            lines.append(line)
            quotes += line.count(b'"')
            if quotes % 2 or not line.endswith(b"\n"):
                continue
            row = next(csv.reader((each.decode(errors="replace") for each in lines), delimiter=self.delimiter))
            if len(row) != len(self.names) + len(self.added):
                return
            yield sum(map(len, lines)), Verdict(bool(row[-1]), {"true": True, "false": False}.get(row[-2]))
            lines.clear()

    def _written(self, values: Sequence[Any]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerow(map(self._cell, values))
        return text.getvalue()

    def _cell(self, value: Any) -> str:
        if isinstance(value, float) and self.delimiter == ";":
            return as_text(value).replace(".", ",")
        text = printable(re.sub("\r\n?", "\n", as_text(value)))
        return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def as_text(value: Any) -> str:
    value = value if isinstance(value, str) else writable(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
