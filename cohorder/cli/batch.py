"""The batch command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from cohorder import limits
from cohorder.cli import shared
from cohorder.cli.destination import check_output
from cohorder.cli.terminal import reporting
from cohorder.errors import OptionError
from cohorder.reporting import counted, notice


class Task(StrEnum):
    SUMMARIZE = "summarize"
    ORDER = "order"
    SCORE = "score"


_NOT_FOR = {
    Task.SUMMARIZE: (*shared.RESPECTING, *shared.LINES, *shared.MOVING),
    Task.ORDER: (*shared.EXTRACTING, *shared.DATING),
    Task.SCORE: (*shared.EXTRACTING, *shared.DATING, *shared.ORDERING, *shared.RESPECTING, *shared.MOVING),
}


@shared.takes(
    shared.EXTRACTING,
    shared.DATING,
    shared.LINES,
    shared.MOVING,
    shared.RESPECTING,
    shared.ORDERING,
    shared.SCORING,
    shared.EXPLAINING,
    shared.RUNNING,
)
def batch(
    task: Annotated[Task, typer.Argument(metavar="summarize|order|score", help="What to do with each row.")],
    source: Annotated[
        Path, typer.Argument(metavar="IN.jsonl", help='Rows with "id" and "text", "sentences" or "documents".')
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.jsonl", help="One row for each input row.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=limits.JOBS, metavar="N", help="Processes; by default one a core for a large input."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    chunk_size: Annotated[
        int | None, typer.Option(min=1, max=limits.CHUNK_ROWS, metavar="N", help="Rows that are processed together.")
    ] = None,
    **given: Any,
) -> None:
    """Process every row of a JSON Lines file. After a kill, the same command carries on.

    \b
    cohorder batch score summaries.jsonl -o scores.jsonl
    cohorder batch summarize clusters.jsonl.gz -o out.jsonl --scheduler tcp://127.0.0.1:8786
    """
    for parameter in _NOT_FOR[task]:
        if given[parameter.name] is not parameter.default:
            raise OptionError(f"--{parameter.name.replace('_', '-')} does not apply to `batch {task}`.")
    if jobs and scheduler:
        raise OptionError("Give --jobs or --scheduler, not both.")
    if output.suffix == ".gz" or str(output) == "-":
        raise OptionError("-o must be a plain file, so that a run can be resumed.")
    options = shared.options_from(given)
    check_output(output, [])
    with reporting(given["quiet"]):
        from cohorder.batch.run import run_batch

        tally = run_batch(task.value, source, output, options, jobs=jobs, scheduler=scheduler, chunk_rows=chunk_size)
        notice(f"{output} has {counted(tally.rows, 'row')}, with {counted(tally.errors, 'error')}.")
