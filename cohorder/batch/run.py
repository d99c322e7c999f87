"""Streams a file through workers, in order, with a bounded number of chunks in flight."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from cohorder.batch.executors import usable_cores, workers
from cohorder.batch.ledger import Ledger, describe_run, open_ledger
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.jsonl import lines_of
from cohorder.reporting import Advance, counted, notice, progress

if TYPE_CHECKING:
    from cohorder.batch.rows import Chunk, Done

CHUNK_ROWS = {"summarize": 8, "order": 32, "score": 32}
_CHUNKS_WORTH_A_WORKER = 2
_MOST_DEFAULT_JOBS = 8
_MOST_NOTICES = 20


@dataclass(frozen=True)
class Tally:
    rows: int
    errors: int
    resumed: int


def run_batch(
    task: str,
    source: Path,
    output: Path,
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    chunk_rows: int | None = None,
) -> Tally:
    total = sum(1 for _ in lines_of(source, options.encoding))
    if not total:
        raise CohorderError(f"{source} is empty: it has no rows.")
    if output.exists() and output.samefile(source):
        raise CohorderError(f"{output} is the input. Choose another -o.")
    size = chunk_rows or CHUNK_ROWS[task]
    with open_ledger(output, describe_run(task, source, options)) as ledger:
        resumed = ledger.rows
        if resumed:
            notice(f"{output} already has {counted(resumed, 'row')} of {total:,}.")
        if resumed < total:
            # From the start of a chunk, so that each row has the same companions as in an unbroken run.
            lines = islice(lines_of(source, options.encoding), resumed - resumed % size, None)
            chunks = iter(lambda: list(islice(lines, size)), [])
            jobs = jobs or (1 if scheduler else _default_jobs((total - resumed) // size, options))
            with progress(task.capitalize(), total - resumed, "rows") as advance:
                _write(_results(task, options, chunks, jobs, scheduler), ledger, resumed % size, advance)
        return Tally(ledger.rows, ledger.errors, resumed)


def _default_jobs(chunks: int, options: Options) -> int:
    """One process a core, where there is enough work to repay loading the models in each; one for a GPU."""
    jobs = min(usable_cores(), _MOST_DEFAULT_JOBS, chunks // _CHUNKS_WORTH_A_WORKER)
    if jobs < 2:
        return 1
    from cohorder.analysis.transformer.devices import choose_device

    return jobs if choose_device(options.device).type == "cpu" else 1


def _process(task: str, options: Options, chunk: "Chunk") -> "Done":
    from cohorder.batch.rows import process

    return process(task, options, chunk)


def _results(
    task: str, options: Options, chunks: Iterator["Chunk"], jobs: int, scheduler: str | None
) -> Iterator["Done"]:
    pending: deque[Future[Done]] = deque()
    try:
        with workers(jobs, scheduler) as (executor, capacity):
            for chunk in chunks:
                pending.append(executor.submit(_process, task, options, chunk))
                while pending and (pending[0].done() or len(pending) >= capacity()):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    except (BrokenExecutor, CancelledError, ConnectionError) as error:
        raise CohorderError("The workers were lost. Run the same command again to carry on.") from error


def _write(results: Iterator["Done"], ledger: Ledger, already_written: int, advance: Advance) -> None:
    told: set[str] = set()
    for done in results:
        lines = done.lines[already_written:]
        ledger.append(lines, sum(done.failed[already_written:]))
        advance(len(lines))
        already_written = 0
        for message in done.notices:
            if message not in told and len(told) < _MOST_NOTICES:
                told.add(message)
                notice(message)
