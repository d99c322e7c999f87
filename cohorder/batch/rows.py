"""The work on one chunk of rows. It is the same wherever it runs."""

import json
from dataclasses import dataclass
from typing import Any

from cohorder.batch.executors import Chunk
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.output.gate import Gate
from cohorder.pipeline.rows import TASKS, attempt, outcomes
from cohorder.reading.jsonl import Row
from cohorder.reporting import Collector, reporting_to
from cohorder.results import Ordering, Score, Summary


@dataclass(frozen=True)
class Done:
    """Each of the `results` is the command's JSON, or has an "error"."""

    results: list[Row]
    notices: list[str]


def process(task: str, options: Options, gate: Gate, chunk: Chunk) -> Done:
    def prepare(line: str | CohorderError) -> Any:
        if isinstance(line, CohorderError):
            return line
        row = json.loads(line)
        if "unsupported" in gate.kinds and not row.get("documents"):
            raise CohorderError('--fail-on unsupported needs the row\'s sources, as "documents" or --sources-column.')
        return TASKS[task].prepare(row, options)

    with reporting_to(collector := Collector()):
        found = outcomes(TASKS[task].run, [attempt(prepare, line) for _, line in chunk], options)
    return Done([_result(outcome, gate) for outcome in found], list(collector.notices))


def _result(outcome: Score | Ordering | Summary | CohorderError, gate: Gate) -> Row:
    if isinstance(outcome, CohorderError):
        return {"error": str(outcome)} | ({"passed": False} if gate else {})
    if not gate:
        return outcome.to_dict()
    failures = gate.failures(outcome if isinstance(outcome, Score) else outcome.report.after)
    return outcome.to_dict() | {"passed": not failures, "failures": failures}
