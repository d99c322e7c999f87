"""Reads and writes Parquet, a few rows at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from cohorder.batch.columns import Column, cells
from cohorder.batch.records import Record, Table, distinct
from cohorder.batch.writers import JsonWriter, Verdict, as_text
from cohorder.errors import CohorderError
from cohorder.output.json import json_line
from cohorder.reading.jsonl import Row

try:
    import pyarrow
    from pyarrow import parquet
except ImportError:
    raise CohorderError('Parquet needs PyArrow. In the project\'s folder, run: pip install ".[parquet]"') from None

_ROWS_TOGETHER = 1_024
_TYPES = {str: pyarrow.string(), float: pyarrow.float64(), int: pyarrow.int64(), bool: pyarrow.bool_()}


class PartialWriter(JsonWriter):
    """A Parquet file cannot be read until it is finished, so its new cells wait in JSON Lines."""

    def __init__(self, added: Sequence[Column]) -> None:
        self.added = added

    def line(self, identity: Any, values: Row, result: Row) -> str:
        verdict = {name: result[name] for name in ("error", "passed") if name in result}
        return json_line({"cells": cells(self.added, result)} | verdict)


@contextmanager
def read_parquet(path: Path, name: str) -> Iterator[Table]:
    with _opened(path, name) as file:
        header = file.schema_arrow.names
        rows = (row for batch in file.iter_batches(_ROWS_TOGETHER) for row in zip(*map(_values, batch), strict=True))
        records = (Record(number, dict(zip(distinct(header), row, strict=True))) for number, row in enumerate(rows, 1))
        yield Table(header, records)


def own_batches(path: Path, name: str) -> Iterator[Any]:
    """A Parquet input's columns, with their own types."""
    with _opened(path, name) as file:
        yield from file.iter_batches(_ROWS_TOGETHER)


def batches_of(records: Iterator[Record], kinds: dict[str, type]) -> Iterator[Any]:
    """Any other input's columns."""
    while rows := [record.values for record in islice(records, _ROWS_TOGETHER)]:
        columns = [_array([row.get(name) for row in rows], kind) for name, kind in kinds.items()]
        yield pyarrow.RecordBatch.from_arrays(columns, names=list(map(_encodable, kinds)))


def write_parquet(target: Path, batches: Iterable[Any], added: Sequence[Column], partial: Path) -> None:
    writer = None
    with partial.open(encoding="utf-8") as lines:
        for batch in batches:
            columns = zip(*(json.loads(line)["cells"] for line in islice(lines, batch.num_rows)), strict=True)
            for column, values in zip(added, columns, strict=True):
                batch = batch.append_column(column.name, _array(values, column.kind))
            writer = writer or parquet.ParquetWriter(target, batch.schema)
            writer.write_batch(batch)
    assert writer
    writer.close()


def verdicts(path: Path, added: Sequence[Column]) -> Iterator[Verdict]:
    """Of a finished output."""
    *_, passed, error = added
    with _opened(path, str(path)) as file:
        for batch in file.iter_batches(columns=[passed.name, error.name]):
            for row in batch.to_pylist():
                yield Verdict(row[error.name] is not None, row[passed.name] if passed.kind is bool else None)


@contextmanager
def _opened(path: Path, name: str) -> Iterator[Any]:
    try:
        with parquet.ParquetFile(path) as file:
            yield file
    except pyarrow.ArrowException as error:
        raise CohorderError(f"{name} is damaged, or is not a Parquet file.") from error


def _values(column: Any) -> list[Any]:
    # Python's own times stop at microseconds.
    is_too_fine = getattr(column.type, "unit", None) == "ns"
    return list((column.cast(pyarrow.string()) if is_too_fine else column).to_pylist())


def _array(values: Sequence[Any], kind: type) -> Any:
    if kind is str:
        values = [None if each is None else _encodable(as_text(each)) for each in values]
    return pyarrow.array(values, _TYPES[kind])


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
