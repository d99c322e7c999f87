"""Streams a file through workers, in order, with a bounded number of chunks in flight."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from cohorder.batch.executors import Chunk, in_order, usable_cores
from cohorder.batch.ingredients import Ingredients
from cohorder.batch.ledger import Ledger, describe_run, open_ledger
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.jsonl import lines_of, require_file
from cohorder.reporting import Advance, counted, notice, progress

if TYPE_CHECKING:
    from cohorder.batch.rows import Done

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
    _check_fitness(options)
    require_file(source)
    ingredients = Ingredients(task, source, options, is_remote=bool(scheduler))
    total = sum(1 for _ in lines_of(source, options.encoding))
    if not total:
        raise CohorderError(f"{source} is empty: it has no rows.")
    if output.exists() and output.samefile(source):
        raise CohorderError(f"{output} is the input. Choose another -o.")
    size = chunk_rows or CHUNK_ROWS[task]
    with open_ledger(output, describe_run(task, source, options, ingredients.weights)) as ledger:
        resumed = ledger.rows
        if resumed:
            notice(f"{output} already has {counted(resumed, 'row')} of {total:,}.")
        if resumed < total:
            # From the start of a chunk, so that each row has the same companions as in an unbroken run.
            lines = islice(lines_of(source, options.encoding), resumed - resumed % size, None)
            chunks = iter(lambda: list(islice(lines, size)), [])
            jobs = jobs or (1 if scheduler else _default_jobs((total - resumed) // size, options))
            with progress(task.capitalize(), total - resumed, "rows") as advance:
                results = in_order(partial(_process, task, options), chunks, jobs, scheduler)
                _write(results, ledger, ingredients, resumed % size, advance)
            if ledger.rows < total:
                ingredients.check_unchanged()
                raise CohorderError(f"{source} ended after {ledger.rows:,} of its {total:,} rows.")
        return Tally(ledger.rows, ledger.errors, resumed)


def _check_fitness(options: Options) -> None:
    """A wrong name is wrong usage, not a fault of every row."""
    if options.fitness:
        from cohorder.ordering.genetic.registry import signed_weights

        signed_weights(options.fitness)


def _default_jobs(chunks: int, options: Options) -> int:
    """One process a core, where there is enough work to repay loading the models in each; one for a GPU."""
    jobs = min(usable_cores(), _MOST_DEFAULT_JOBS, chunks // _CHUNKS_WORTH_A_WORKER)
    if jobs < 2:
        return 1
    from cohorder.analysis.transformer.devices import choose_device

    return jobs if choose_device(options.device).type == "cpu" else 1


def _process(task: str, options: Options, chunk: Chunk) -> "Done":
    # Otherwise MKL's sums depend on the number of threads, and a score's last digits on --jobs. It reads this once.
    os.environ.setdefault("MKL_CBWR", "AUTO,STRICT")
    from cohorder.batch.rows import process

    return process(task, options, chunk)


def _write(
    results: Iterator["Done"], ledger: Ledger, ingredients: Ingredients, already_written: int, advance: Advance
) -> None:
    told: set[str] = set()
    for done in results:
        ingredients.check_unchanged()
        lines = done.lines[already_written:]
        ledger.append(lines, sum(done.failed[already_written:]))
        advance(len(lines))
        already_written = 0
        for message in done.notices:
            if message not in told and len(told) < _MOST_NOTICES:
                told.add(message)
                notice(message)
