"""Where a batch's rows go: a file that a later run can carry on, or a pipe."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from cohorder.atomic import replacing
from cohorder.batch.columns import Column
from cohorder.batch.inputs import Input
from cohorder.batch.ledger import Tally, carrying_on, claiming, has_content
from cohorder.batch.survey import Survey
from cohorder.batch.writers import Writer
from cohorder.reading.files import STANDARD_INPUT as STANDARD_STREAM
from cohorder.streams import send, standard_output

_BLOCK_BYTES = 1 << 20


@dataclass
class Sink:
    """`is_heard` turns false when a pipe's reader has left."""

    file: BinaryIO
    writer: Writer
    is_heard: bool = True

    def write(self, data: bytes) -> None:
        self.is_heard &= send(data, self.file)


@contextmanager
def text_pipe(output: Path, writer: Writer) -> Iterator[Sink]:
    with ExitStack() as stack:
        # Appended, as opening it afresh would empty a log.
        file = standard_output().buffer if output == STANDARD_STREAM else stack.enter_context(output.open("ab"))
        sink = Sink(file, writer)
        sink.write(writer.header.encode())
        yield sink


@contextmanager
def text_file(output: Path, writer: Writer, run: dict[str, Any], tally: Tally) -> Iterator[Sink]:
    with claiming(output, run), carrying_on(output, writer, tally) as file:
        yield Sink(file, writer)


@contextmanager
def parquet_file(
    output: Path, source: Input, found: Survey, added: list[Column], run: dict[str, Any], tally: Tally
) -> Iterator[Sink]:
    from cohorder.batch import parquet

    assert source.file
    writer, partial = parquet.PartialWriter(added), output.with_name(f"{output.name}.partial")
    with claiming(output, run, partial):
        if has_content(output):
            for verdict in parquet.verdicts(output, added):
                tally.count(verdict)
            tally.resumed = tally.rows
            with open(os.devnull, "wb") as nowhere:
                yield Sink(nowhere, writer)
        else:
            with carrying_on(partial, writer, tally) as file:
                yield Sink(file, writer)
            with source.table() as table, replacing(output) as scratch:
                if source.is_parquet:
                    batches = parquet.own_batches(source.file, source.name)
                else:
                    batches = parquet.batches_of(table.records, found.kinds)
                parquet.write_parquet(scratch, batches, added, partial)
        partial.unlink(missing_ok=True)


@contextmanager
def parquet_pipe(output: Path, source: Input, found: Survey, added: list[Column], tally: Tally) -> Iterator[Sink]:
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder) / "output"
        with parquet_file(whole, source, found, added, {}, tally) as sink:
            yield sink
        with text_pipe(output, sink.writer) as pipe, whole.open("rb") as file:
            for block in iter(lambda: file.read(_BLOCK_BYTES), b""):
                pipe.write(block)
