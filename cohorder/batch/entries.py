"""Each record as the row that a task reads."""

import ast
import json
from contextlib import suppress
from typing import Any, NamedTuple

from cohorder.batch.records import Picks, Record
from cohorder.errors import CohorderError
from cohorder.output.json import writable
from cohorder.reading.files import split_lines
from cohorder.reading.jsonl import Row


class Entry(NamedTuple):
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


def entry_of(record: Record, roles: dict[str, str] | None, picks: Picks, task: str) -> Entry:
    """A table's `roles` hold for all its rows. In JSON Lines, each row has its own."""
    number, values, is_table = record.number, record.values, roles is not None
    identity, problem = number, record.problem
    try:
        row = _json_row(values, picks, task) if roles is None else _table_row(values, roles, picks, task)
        identity = _identity(row, number)
        line = CohorderError(problem) if problem else json.dumps(writable(row))
    except CohorderError as error:
        line = CohorderError(problem) if problem else error
    except RecursionError:
        values, line = {}, CohorderError("The row is nested too deep.")
    return Entry(number, identity, values, line, is_table)


def _identity(row: Row, number: int) -> Any:
    try:
        json.dumps(row.get("id"), allow_nan=False, default=str)
    except ValueError:
        raise CohorderError('The "id" is a number too large to write. Put it in quotes.') from None
    return row.get("id", number)


def _json_row(values: Row, picks: Picks, task: str) -> Row:
    row = {field: values[name] for field, name in picks.roles(list(values), task, is_table=False).items()}
    if "metadata" in values:
        row["metadata"] = values["metadata"]
    return _with_lists(row, task, of_text=bool(picks.column), of_documents=bool(picks.sources_column))


def _table_row(values: Row, roles: dict[str, str], picks: Picks, task: str) -> Row:
    row = {field: values[name] for field, name in roles.items() if values[name] is not None and values[name] != ""}
    row |= {field: _listed(row[field]) for field in ("sentences", "documents") if field in row}
    if "text" in row:  # a column of such a name may then be a mere count
        own = ["sentences"] if picks.sources_column else ["sentences", "documents"]
        row = {field: value for field, value in row.items() if field not in own or isinstance(value, list)}
    if isinstance(row.get("sentences"), str):
        row["sentences"] = split_lines(row["sentences"])
    return _with_lists({"text": ""} | row, task, of_text=True, of_documents=True)


def _with_lists(row: Row, task: str, *, of_text: bool, of_documents: bool) -> Row:
    """A column may hold one text or a list of them, although a row's own fields may not."""
    if of_text and isinstance(row.get("text"), list):
        row["documents" if task == "summarize" else "sentences"] = row.pop("text")
    if of_documents and isinstance(row.get("documents"), str):
        row["documents"] = [row["documents"]]
    return row


def _listed(cell: Any) -> Any:
    """A cell's list, as JSON or pandas writes it; any other cell as it is."""
    if isinstance(cell, str) and cell.startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell
