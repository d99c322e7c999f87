"""Opens a batch's input: a file or a pipe, of JSON Lines, CSV, TSV or Parquet."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cohorder.batch.records import Picks, Record, Table
from cohorder.batch.spreadsheets import read_sheet
from cohorder.errors import CohorderError
from cohorder.reading.files import STANDARD_INPUT, display_name, is_shell_pipe
from cohorder.reading.jsonl import filled, parse_row, require_file
from cohorder.reading.lines import Lines, naming, numbered_lines

_PARQUET, _WORKBOOKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_ENDINGS, _TABLE_ENDINGS = {".jsonl", ".ndjson", ".json"}, {".csv", ".tsv"}
_JSON_WITHIN = 10


@dataclass(frozen=True)
class Input:
    """`file` can be read again and again. Otherwise there is a `pipe`, which can be read once."""

    name: str
    file: Path | None
    pipe: io.BufferedReader | None
    picks: Picks
    encoding: str | None

    @property
    def is_parquet(self) -> bool:
        if self.file is None:
            return False
        with naming(self.name), self.file.open("rb") as raw:
            return raw.read(4) == _PARQUET

    @contextmanager
    def table(self) -> Iterator[Table]:
        with ExitStack() as stack:
            if self.file and self.is_parquet:
                from cohorder.batch.parquet import read_parquet

                yield stack.enter_context(read_parquet(self.file, self.name))
                return
            with naming(self.name):
                raw = stack.enter_context(self.file.open("rb")) if self.file else self.pipe
            assert raw is not None
            if raw.peek(4)[:4] in _WORKBOOKS:
                raise CohorderError(f"{self.name} is a workbook or an archive. Save the sheet as CSV.")
            yield self._text_table(numbered_lines(raw, self.name, self.encoding))

    def _text_table(self, lines: Lines) -> Table:
        """The contents decide, as a pipe has no name, and a name may mislead."""
        endings = set(Path(self.name.lower()).suffixes[-2:])
        top = []
        for number, line in islice(lines, _JSON_WITHIN):
            top.append((number, line))
            if line.lstrip().startswith("{") or (line.strip() and endings & _TABLE_ENDINGS):
                break
        is_json = endings & _JSON_ENDINGS or not any(line.strip() for _, line in top) or top[-1][1].lstrip()[:1] == "{"
        if is_json:
            return Table(None, _json_records(chain(top, lines)))
        return read_sheet(chain(top, lines), self.name, self.picks.wanted, self.encoding)


@contextmanager
def open_input(source: Path, picks: Picks, encoding: str | None, *, may_flow: bool) -> Iterator[Input]:
    """A pipe is first copied to a file, unless its rows `may_flow` straight through."""
    name = display_name(source)
    if source != STANDARD_INPUT and not is_shell_pipe(source):
        require_file(source)
        yield Input(name, source, None, picks, encoding)
        return
    if source == STANDARD_INPUT and sys.stdin is None:
        raise CohorderError("Standard input is closed.")
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if source == STANDARD_INPUT else stack.enter_context(source.open("rb"))
        pipe = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)
        if may_flow and pipe.peek(4)[:4] != _PARQUET:
            yield Input(name, None, pipe, picks, encoding)
            return
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "input"
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield Input(name, copy, None, picks, encoding)


def _json_records(lines: Lines) -> Iterator[Record]:
    for number, line in filled(lines):
        try:
            yield Record(number, parse_row(line))
        except CohorderError as error:
            yield Record(number, {}, str(error))
