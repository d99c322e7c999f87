"""The batch command."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cohorder import limits
from cohorder.cli import shared
from cohorder.cli.destination import check_output, is_pipe, is_terminal
from cohorder.cli.terminal import reporting, say
from cohorder.errors import CohorderError, OptionError
from cohorder.options import BATCH_FORMATS
from cohorder.output.gate import Gate
from cohorder.reporting import counted, notice

if TYPE_CHECKING:
    from cohorder.batch.ledger import Tally


class Task(StrEnum):
    SUMMARIZE = "summarize"
    ORDER = "order"
    SCORE = "score"


_STANDARD_STREAM = Path("-")
_ENDINGS = {".csv": "csv", ".tsv": "tsv", ".parquet": "parquet", ".pq": "parquet"}
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_COLUMNS = shared.group(
    "Columns",
    shared.option("column", str, 'The one with the texts; by default "text", "sentences" or "documents".', "NAME"),
    shared.option("id_column", str, 'The one that names each row; by default "id".', "NAME"),
    shared.option("sources_column", str, 'The one with the texts\' sources; by default "documents".', "NAME"),
)
_WRITING = shared.group(
    "Output",
    shared.option("output", Path, "One row for each input row; standard output by default.", "OUT", "--output", "-o"),
    shared.option("format", str, "By default jsonl, or as -o's ending says.", "NAME", choices=BATCH_FORMATS),
)
_SPREADING = shared.group(
    "Workers",
    shared.option("jobs", int, "Processes; by default one a core for a large file.", "N", within=(1, limits.JOBS)),
    shared.option("scheduler", str, "Run on this Dask scheduler's workers.", "ADDRESS"),
    shared.option("chunk_size", int, "Rows that are processed together.", "N", within=(1, limits.CHUNK_ROWS)),
)
_NOT_FOR = {
    Task.SUMMARIZE: (*shared.RESPECTING, *shared.LINES, *shared.MOVING, _COLUMNS[2]),
    Task.ORDER: (*shared.EXTRACTING, *shared.DATING),
    Task.SCORE: (*shared.EXTRACTING, *shared.DATING, *shared.ORDERING, *shared.RESPECTING, *shared.MOVING),
}


@shared.takes(
    _COLUMNS, _WRITING, shared.EXPLAINING, shared.GATING, _SPREADING, shared.EXTRACTING, shared.DATING, shared.LINES,
    shared.MOVING, shared.RESPECTING, shared.ORDERING, shared.SCORING, shared.RUNNING,
)  # fmt: skip
def batch(
    task: Annotated[Task, typer.Argument(metavar="summarize|order|score", help="What to do with each row.")],
    source: Annotated[
        Path,
        typer.Argument(metavar="IN", help="JSON Lines, CSV, TSV or Parquet; - for standard input.", readable=False),
    ],
    **given: Any,
) -> None:
    """Process every row of a file or a pipe. After a kill, the same command carries on.

    \b
    cohorder batch score summaries.csv --column summary -o scores.csv --fail-under flow=0.5
    other-summarizer | cohorder batch order - -o - | jq .text
    cohorder batch summarize clusters.jsonl.gz -o out.parquet --scheduler tcp://127.0.0.1:8786
    """
    gate = Gate.of(given["fail_under"] or (), given["fail_on"] or ())
    _check_usage(task, source, gate, given)
    output = given["output"] or _STANDARD_STREAM
    format_name = _format_of(output, given["format"])
    options = shared.options_from(given | {"metric": [*(given["metric"] or ()), *gate.metrics]})
    check_output(output, [source])
    with reporting(given["quiet"]):
        from cohorder.batch.records import Picks
        from cohorder.batch.run import run_batch

        tally = run_batch(
            task.value,
            source,
            output,
            options,
            jobs=given["jobs"],
            scheduler=given["scheduler"],
            chunk_rows=given["chunk_size"],
            picks=Picks(given["column"], given["id_column"], given["sources_column"]),
            gate=gate,
            format_name=format_name,
            is_piped=is_pipe(output),
        )
        _conclude(tally, "The output" if is_pipe(output) else str(output), gate)


def _check_usage(task: Task, source: Path, gate: Gate, given: dict[str, Any]) -> None:
    for parameter in _NOT_FOR[task]:
        if given[parameter.name] is not parameter.default:
            raise OptionError(f"--{parameter.name.replace('_', '-')} does not apply to `batch {task}`.")
    if given["jobs"] and given["scheduler"]:
        raise OptionError("Give --jobs or --scheduler, not both.")
    if "unsupported" in gate.kinds and task is not Task.SCORE:
        raise OptionError("--fail-on unsupported is for `batch score`.")
    if source == _STANDARD_STREAM and sys.stdin is not None and sys.stdin.isatty():
        raise OptionError("Give a file, or pipe rows in.")


def _format_of(output: Path, name: str | None) -> str:
    ending = output.suffix.lower()
    if ending == ".gz":
        raise OptionError("A gzipped output could not be resumed. Write a plain file, or use -o - and pipe it to gzip.")
    if ending in _WORKBOOKS:
        raise OptionError(f"batch does not write {ending} files. Spreadsheets open -o {output.stem}.csv.")
    if name == "parquet" and is_terminal(output):
        raise OptionError("Parquet is not for a terminal. Give -o FILE.")
    return name or _ENDINGS.get(ending, "jsonl")


def _conclude(tally: "Tally", name: str, gate: Gate) -> None:
    notice(f"{name} has {counted(tally.rows, 'row')}, with {counted(tally.errors, 'error')}.")
    if tally.errors == tally.rows:
        raise CohorderError(f"Every row failed. {tally.first_error or 'Each says why.'}")
    if gate and (failed := tally.failures + tally.errors):
        say(f'{failed:,} of {counted(tally.rows, "row")} did not pass. Each says why, under "failures" or "error".')
        raise typer.Exit(1)
