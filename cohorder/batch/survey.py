"""A first pass over an input, so that what is wrong with it shows before any work is done."""

from collections import defaultdict
from typing import Any, NamedTuple

from cohorder.batch.inputs import Input
from cohorder.batch.records import Table, distinct
from cohorder.errors import CohorderError
from cohorder.reporting import notice

_EXACT_IN_A_FLOAT = 2**53


class Survey(NamedTuple):
    """`rows` is None for a pipe. `kinds` has each column's own name, and its type. Only a table has `roles`."""

    rows: int | None
    header: list[str]
    kinds: dict[str, type]
    roles: dict[str, str] | None

    @property
    def is_table(self) -> bool:
        return self.roles is not None


def survey(source: Input, table: Table, task: str, format_name: str) -> Survey:
    """`table` is the opened `source`, and is not read. For a table made of JSON Lines, every field is a column."""
    header, is_table = list(table.header or ()), table.header is not None
    roles = source.picks.roles(header, task, is_table=True) if is_table else None
    if table.has_semicolons and format_name == "csv":
        notice("The output has commas. For a spreadsheet that uses semicolons, give --format csv-semicolons.")
    if source.file is None:
        return Survey(None, header, {}, roles)

    rows, seen = 0, defaultdict[str, set[type]](set)
    with source.table() as again:
        for record in again.records:
            rows += 1
            if not is_table and format_name != "jsonl":
                for name, value in record.values.items():
                    seen[name].update([] if value is None else [_kind(value)])
    if not rows:
        raise no_rows(source)
    if is_table:
        return Survey(rows, header, dict.fromkeys(distinct(header), str), roles)
    kinds = {name: _common(found) for name, found in seen.items()} or {"id": str}
    return Survey(rows, list(kinds), kinds, roles)


def no_rows(source: Input) -> CohorderError:
    return CohorderError(f"{source.name} is empty: it has no rows.")


def _kind(value: Any) -> type:
    is_plain = isinstance(value, float) or (isinstance(value, int) and abs(value) <= _EXACT_IN_A_FLOAT)
    return type(value) if is_plain else str


def _common(kinds: set[type]) -> type:
    return float if kinds == {int, float} else next(iter(kinds)) if len(kinds) == 1 else str
