"""Each record as the row that a task reads."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from cohorder.batch.records import Picks, Record, Table
from cohorder.errors import CohorderError
from cohorder.output.json import writable
from cohorder.reading.files import split_lines
from cohorder.reading.jsonl import Row


class Job(NamedTuple):
    """`line` goes to a worker; the `values` stay, to be written beside its result."""

    number: int
    identity: Any
    values: Row
    line: str | CohorderError
    is_table: bool

    def placed(self, result: Row) -> Row:
        """With an error that says where it is."""
        if "error" not in result:
            return result
        return result | {"error": f"{'Row' if self.is_table else 'Line'} {self.number}: {result['error']}"}


def jobs_of(table: Table, picks: Picks, task: str) -> Iterator[Job]:
    roles = None if table.header is None else picks.roles(table.header, task, is_table=True)
    return (_job(record, roles, picks, task) for record in table.records)


def _job(record: Record, roles: dict[str, str] | None, picks: Picks, task: str) -> Job:
    """A table's `roles` hold for all its rows. In JSON Lines, each row has its own."""
    number, values, is_table = record.number, record.values, roles is not None
    identity = number
    try:
        if record.problem and not values:
            raise CohorderError(record.problem)
        roles = roles or picks.roles(list(values), task, is_table=False)
        row = _task_row(values, roles, picks, task, is_table=is_table)
        identity = _identity(row, number)
        if record.problem:
            raise CohorderError(record.problem)
        return Job(number, identity, values, json.dumps(writable(row)), is_table)
    except CohorderError as error:
        return Job(number, identity, values, error, is_table)
    except RecursionError:
        return Job(number, identity, {}, CohorderError("The row is nested too deep."), is_table)


def _identity(row: Row, number: int) -> Any:
    try:
        json.dumps(row.get("id"), allow_nan=False, default=str)
    except ValueError:
        raise CohorderError('The "id" is a number too large to write. Put it in quotes.') from None
    return row.get("id", number)


def _task_row(values: Row, roles: dict[str, str], picks: Picks, task: str, *, is_table: bool) -> Row:
    row = {field: values[name] for field, name in roles.items()}
    if is_table:
        row = {field: value for field, value in row.items() if value is not None and value != ""}
        row |= {field: _listed(row[field]) for field in ("sentences", "documents") if field in row}
        if "text" in row:  # a column of such a name may then be a mere count
            own = ["sentences"] if picks.sources_column else ["sentences", "documents"]
            row = {field: value for field, value in row.items() if field not in own or isinstance(value, list)}
        if isinstance(row.get("sentences"), str):
            row["sentences"] = split_lines(row["sentences"])
        row.setdefault("text", "")
    elif "metadata" in values:
        row["metadata"] = values["metadata"]
    if isinstance(row.get("text"), list) and (picks.column or is_table):
        row["documents" if task == "summarize" else "sentences"] = row.pop("text")
    if isinstance(row.get("documents"), str) and (picks.sources_column or is_table):
        row["documents"] = [row["documents"]]
    return row


def _listed(cell: Any) -> Any:
    """A cell's list, as JSON or pandas writes it; any other cell as it is."""
    if isinstance(cell, str) and cell.startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell
