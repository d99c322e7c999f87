"""What a batch is asked to do, and where that sends its rows."""

from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path

from cohorder.batch import outputs
from cohorder.batch.columns import added_columns
from cohorder.batch.inputs import Input
from cohorder.batch.ledger import Tally, describe_run
from cohorder.batch.records import Picks
from cohorder.batch.survey import Survey
from cohorder.batch.writers import DELIMITERS, JsonWriter, SheetWriter, Writer
from cohorder.options import Options
from cohorder.output.gate import Gate


@dataclass(frozen=True)
class Plan:
    """`format` is one of `BATCH_FORMATS`."""

    task: str
    output: Path
    options: Options
    picks: Picks
    gate: Gate
    format: str
    is_piped: bool

    def sink(
        self, source: Input, found: Survey, weights: dict[str, str], tally: Tally
    ) -> AbstractContextManager[outputs.Sink]:
        added = added_columns(self.task, self.options, found.header, is_gated=bool(self.gate))
        writer: Writer = JsonWriter(self.task, is_table=found.is_table)
        if delimiter := DELIMITERS.get(self.format):
            has_mark = self.format != "tsv" and not self.is_piped
            writer = SheetWriter(found.header, list(found.kinds), added, delimiter, mark=has_mark)
        if self.is_piped and self.format == "parquet":
            return outputs.parquet_pipe(self.output, source, found, added, tally)
        if self.is_piped:
            return outputs.text_pipe(self.output, writer)

        assert source.file
        extras = {"fail_under": self.gate.floors, "fail_on": sorted(self.gate.kinds), **asdict(self.picks)}
        extras["format"] = self.format != "jsonl" and self.format
        run = describe_run(self.task, source.file, self.options, weights, extras)
        if self.format == "parquet":
            return outputs.parquet_file(self.output, source, found, added, run, tally)
        return outputs.text_file(self.output, writer, run, tally)
