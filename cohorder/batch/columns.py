"""A result beside its input's columns: as a JSON row, or as a table's cells."""

import json
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from cohorder.batch.records import TEXT_FIELDS, folded
from cohorder.options import METRICS, Options
from cohorder.output import wording
from cohorder.reading.jsonl import Row
from cohorder.results import Fault

_EVERYWHERE = {"id", "error", "passed", "failures", "sentences", "signature", "transitions", "opening"}
_REORDERED = _EVERYWHERE | {"text", "order", "scores", "scores_before", "fitness"}
# All that a task's JSON can hold, so that an input's column has the same name in every row.
RESULT_FIELDS = {
    "summarize": _REORDERED | {"citations", "coverage", "doubts", "title", "mixed", "nothing_new"},
    "order": _REORDERED | {"permutation", "confidence", "unsure", "doubtful_changes"},
    "score": _EVERYWHERE | {"source", "band", "faults", *METRICS},
}


class Column(NamedTuple):
    """`read` takes a result; one that is an error, only if `always`."""

    name: str
    kind: type
    read: Callable[[Row], Any]
    always: bool = False


def json_row(task: str, identity: Any, values: Row, result: Row, *, is_table: bool) -> Row:
    """JSON Lines does not get its own texts back."""
    read = {"id"} if is_table else {"id", *TEXT_FIELDS}
    kept: Row = {}
    for name, value in values.items():
        if name in read and (name != "id" or value == identity or value in (None, "")):
            continue
        own = name
        while own in RESULT_FIELDS[task] or (own != name and own in values):
            own = f"input_{own}"
        kept[own] = value
    return {"id": identity} | kept | result


def added_columns(task: str, options: Options, taken: Collection[str], *, is_gated: bool) -> list[Column]:
    """The last is the error and, with a gate, the one before says whether the row passed."""
    metrics = dict.fromkeys(["coherence", *(["flow"] if task == "score" or options.explain else []), *options.metric])
    columns = [*_TEXTS[task], *(_metric(name) for name in metrics), *_FINDINGS[task]]
    if options.explain:
        columns.append(Column("transitions", str, lambda row: json.dumps(row["transitions"], ensure_ascii=False)))
    columns.append(_field("signature", str))
    if is_gated:
        columns += [Column("failures", str, lambda row: "\n".join(row["failures"])), _field("passed", bool)]
    columns.append(_field("error", str))
    return [column._replace(name=_free_name(column.name, set(map(folded, taken)))) for column in columns]


def cells(columns: Iterable[Column], result: Row) -> list[Any]:
    return [column.read(result) if column.always or "error" not in result else None for column in columns]


def _free_name(name: str, taken: set[str]) -> str:
    while folded(name) in taken:
        name = f"cohorder_{name}"
    return name


def _field(name: str, kind: type) -> Column:
    return Column(name, kind, lambda row: row.get(name), always=True)


def _metric(name: str) -> Column:
    def read(row: Row) -> float | None:
        value = row.get("scores", row).get(name)
        return None if value is None else round(value, 6)

    return Column(name, float, read)


def _fault_lines(faults: list[Row] | None) -> str:
    return "\n".join(wording.fault_line(Fault(**each)) for each in faults or ())


def _citations(row: Row) -> str:
    return "\n".join(f"{each['source']}, characters {each['start']} to {each['end']}" for each in row["sentences"])


_TEXTS = {
    "summarize": [Column("summary", str, lambda row: row["text"]), Column("summary_sources", str, _citations)],
    "order": [
        Column("ordered_text", str, lambda row: row["text"]),
        Column("permutation", str, lambda row: json.dumps(row["permutation"])),
    ],
    "score": [],
}
_FINDINGS = {
    "summarize": [Column("doubts", str, lambda row: _fault_lines(row["doubts"]))],
    "order": [_field("confidence", float), _field("unsure", bool)],
    "score": [
        _field("band", str),
        Column("fault_count", int, lambda row: len(row["faults"])),
        Column("faults", str, lambda row: _fault_lines(row["faults"])),
    ],
}
