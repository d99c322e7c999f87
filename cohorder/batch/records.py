"""An input's rows, whatever their format, and which of their columns a task reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cohorder.characters import one_line
from cohorder.errors import CohorderError
from cohorder.reading.jsonl import Row

TEXT_FIELDS = ("text", "sentences", "documents")
_ABOUT_A_DOCUMENT = ("title", "date", "url")
_OPTIONS = {"text": "--column", "id": "--id-column", "documents": "--sources-column"}
_COLUMNS_NAMED = 12


class Record(NamedTuple):
    """`number` is its line in JSON Lines, and its count among a table's rows. `problem` says why it is unreadable."""

    number: int
    values: Row
    problem: str | None = None


class Table(NamedTuple):
    """`header` has the columns' names as they were written; JSON Lines has none."""

    header: Sequence[str] | None
    records: Iterator[Record]
    has_semicolons: bool = False


@dataclass(frozen=True)
class Picks:
    """The columns that the user named."""

    column: str | None = None
    id_column: str | None = None
    sources_column: str | None = None

    @property
    def wanted(self) -> Sequence[str]:
        """A table's header has one of these."""
        return [self.column] if self.column else TEXT_FIELDS

    def roles(self, names: Sequence[str], task: str, *, is_table: bool) -> dict[str, str]:
        """For each field of a task's row, the column that holds it."""
        usual = ["id", *TEXT_FIELDS, *_ABOUT_A_DOCUMENT]
        roles = {field: field for field in usual if field in names}
        if is_table:
            roles = {each: found for each in usual if (found := _find(each, names, must_be_one=each in TEXT_FIELDS))}
        if self.column:
            replaced = TEXT_FIELDS if task == "summarize" else ("text", "sentences")
            roles = {field: name for field, name in roles.items() if field not in replaced}
        named = {"text": self.column, "id": self.id_column, "documents": self.sources_column}
        for field, name in named.items():
            if name and (found := _find(name, names, must_be_one=True)):
                roles[field] = found
            elif name and (is_table or field == "text"):
                raise no_column(name, names, _OPTIONS[field])
        if is_table and roles.keys().isdisjoint(TEXT_FIELDS if task == "summarize" else ["text", "sentences"]):
            raise no_column("text", names)
        return roles


def folded(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def distinct(header: Sequence[str]) -> list[str]:
    """A name of its own for each column."""
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        name = name or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)


def no_column(wanted: str, names: Sequence[str], option: str = "--column") -> CohorderError:
    shown = [f'"{one_line(name)[:40]}"' for name in names if name.strip()]
    listed = ", ".join(shown[:_COLUMNS_NAMED]) + (" and more" if len(shown) > _COLUMNS_NAMED else "")
    found = f"only {listed}" if listed else "and no header was found"
    return CohorderError(f'There is no column "{wanted}", {found}. Name the right one with {option}.')


def _find(wanted: str, names: Sequence[str], *, must_be_one: bool) -> str | None:
    found = [name for name in names if name == wanted] or [name for name in names if folded(name) == folded(wanted)]
    if len(found) > 1 and must_be_one:
        raise CohorderError(f'{len(found)} columns are named "{wanted}". Rename all but one.')
    return found[0] if found else None
