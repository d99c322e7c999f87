"""Streams an input through workers, in order, with a bounded number of chunks in flight."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from cohorder.batch.entries import Entry, entry_of
from cohorder.batch.executors import Chunk, in_order, usable_cores
from cohorder.batch.ingredients import Ingredients
from cohorder.batch.inputs import open_input
from cohorder.batch.ledger import Tally
from cohorder.batch.outputs import Sink
from cohorder.batch.plan import Plan
from cohorder.batch.records import Picks
from cohorder.batch.survey import Survey, no_rows, survey
from cohorder.batch.writers import Verdict
from cohorder.errors import CohorderError
from cohorder.options import CHUNK_ROWS, Options
from cohorder.output.gate import Gate
from cohorder.reading.jsonl import Row
from cohorder.reporting import counted, notice, progress

if TYPE_CHECKING:
    from cohorder.batch.rows import Done

_CHUNKS_WORTH_A_WORKER = 2
_MOST_DEFAULT_JOBS = 8
_MOST_NOTICES = 20

Finished = list[tuple[Entry, Row]]


def run_batch(
    task: str,
    source: Path,
    output: Path,
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    chunk_rows: int | None = None,
    picks: Picks | None = None,
    gate: Gate | None = None,
    format_name: str = "jsonl",
    is_piped: bool = False,
) -> Tally:
    plan = Plan(task, output, options, picks or Picks(), gate or Gate(), format_name, is_piped)
    size, tally = chunk_rows or CHUNK_ROWS[task], Tally()
    _check_fitness(options)
    with open_input(source, plan.picks, options.encoding, may_flow=is_piped and format_name == "jsonl") as opened:
        ingredients = Ingredients(task, opened.file, options, is_remote=bool(scheduler))
        with opened.table() as table:
            found = survey(opened, table, task, format_name)
            with plan.sink(opened, found, ingredients.weights, tally) as sink:
                left = _rows_left(found, tally, output)
                jobs = jobs or (1 if scheduler else _default_jobs((left or 0) // size, options))
                work = partial(_process, task, options, plan.gate)
                run = partial(in_order, work, jobs=jobs, scheduler=scheduler)
                if left != 0:
                    entries = (entry_of(record, found.roles, plan.picks, task) for record in table.records)
                    _write(_finished(entries, tally.rows, size, run), sink, tally, left, ingredients, plan)
                if sink.is_heard and found.rows and tally.rows < found.rows:
                    ingredients.check_unchanged()
                    raise CohorderError(f"{opened.name} ended after {tally.rows:,} of its {found.rows:,} rows.")
    if not tally.rows:  # a pipe cannot be surveyed
        raise no_rows(opened)
    return tally


def _check_fitness(options: Options) -> None:
    """A wrong name is wrong usage, not a fault of every row."""
    if options.fitness:
        from cohorder.ordering.genetic.registry import signed_weights

        signed_weights(options.fitness)


def _rows_left(found: Survey, tally: Tally, output: Path) -> int | None:
    if found.rows is None:
        return None
    if tally.rows:
        notice(f"{output} already has {counted(tally.rows, 'row')} of {found.rows:,}.")
    return max(0, found.rows - tally.rows)


def _default_jobs(chunks: int, options: Options) -> int:
    """One process a core, where there is enough work to repay loading the models in each; one for a GPU."""
    jobs = min(usable_cores(), _MOST_DEFAULT_JOBS, chunks // _CHUNKS_WORTH_A_WORKER)
    if jobs < 2:
        return 1
    if options.device == "cpu" or version("torch").endswith("+cpu"):  # spares the seconds that importing it takes
        return jobs
    from cohorder.analysis.transformer.devices import choose_device

    return jobs if choose_device(options.device).type == "cpu" else 1


def _process(task: str, options: Options, gate: Gate, chunk: Chunk) -> "Done":
    # Otherwise MKL's sums depend on the number of threads, and a score's last digits on --jobs. It reads this once.
    os.environ.setdefault("MKL_CBWR", "AUTO,STRICT")
    from cohorder.batch.rows import process

    return process(task, options, gate, chunk)


def _finished(
    entries: Iterator[Entry], written: int, size: int, run: Callable[[Iterator[Chunk]], Iterator["Done"]]
) -> Iterator[Finished]:
    """All but the first `written`. It starts with a whole chunk, so that rows have the same companions in every run."""
    redone = written % size
    entries, waiting, told = islice(entries, written - redone, None), deque[list[Entry]](), set[str]()

    def chunks() -> Iterator[Chunk]:
        while chunk := list(islice(entries, size)):
            waiting.append(chunk)
            yield [(entry.number, entry.line) for entry in chunk]

    for done in run(chunks()):
        yield list(zip(waiting.popleft(), done.results, strict=True))[redone:]
        redone = 0
        for message in done.notices:
            if message not in told and len(told) < _MOST_NOTICES:
                told.add(message)
                notice(message)


def _write(
    chunks: Iterator[Finished], sink: Sink, tally: Tally, left: int | None, ingredients: Ingredients, plan: Plan
) -> None:
    with progress(plan.task.capitalize(), left, "rows") as advance:
        for chunk in chunks:
            ingredients.check_unchanged()
            results = [(entry, entry.placed(result)) for entry, result in chunk]
            lines = (sink.writer.line(entry.identity, entry.values, result) for entry, result in results)
            sink.write("".join(lines).encode())
            for _, result in results:
                tally.count(Verdict.of(result))
                tally.first_error = tally.first_error or result.get("error")
            advance(len(chunk))
            # With a gate, the status still needs every row.
            if not sink.is_heard and not plan.gate:
                return
