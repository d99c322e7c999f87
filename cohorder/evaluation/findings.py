"""The outcome of an evaluation, and the reading of its data."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from cohorder.errors import CohorderError
from cohorder.evaluation.statistics import Estimate
from cohorder.options import Options
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reporting import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_AT_ONCE = 32


@dataclass(frozen=True)
class Findings:
    """`against` holds another system's figures, and `difference` ours less theirs, row by row."""

    system: str
    rows: int
    figures: dict[str, Estimate]
    signature: str
    against: "Findings | None" = None
    difference: dict[str, Estimate] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"system": self.system, "rows": self.rows}
        found |= {name: estimate.value for name, estimate in self.figures.items()}
        found["intervals"] = {name: [estimate.low, estimate.high] for name, estimate in self.figures.items()}
        if self.against:
            found["against"] = self.against.to_dict()
            found["difference"] = {name: asdict(estimate) for name, estimate in self.difference.items()}
        return found | {"signature": self.signature}

    def table(self) -> list[tuple[str, ...]]:
        header = [f"{self.rows:,} rows", f"{self.system} (95% interval)"]
        columns = [self.figures]
        if self.against:
            header += [self.against.system, "difference"]
            columns += [self.against.figures, self.difference]
        return [tuple(header), *((name, *(_cell(column.get(name)) for column in columns)) for name in self.figures)]


def _cell(estimate: Estimate | None) -> str:
    if estimate is None or estimate.value is None:
        return "null"
    p = "" if estimate.p is None else f", p = {estimate.p:.3f}"
    return f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f}){p}"


def load(
    path: Path, convert: Callable[[Row], Item | None], options: Options, limit: int | None, needs: str
) -> list[Item]:
    """The rows that `convert` accepts, in the chosen language; `limit` draws a fixed sample of them."""

    def accept(row: Row) -> Item | None:
        is_wanted = not options.language or row.get("language", options.language) == options.language
        return convert(row) if is_wanted else None

    items = [item for item in read_rows(path, accept, options.encoding) if item is not None]
    if not items:
        raise CohorderError(f"{path} has no row with {needs}.")
    return random.Random(0).sample(items, limit) if limit and limit < len(items) else items


def in_parts(label: str, items: Sequence[Item], work: Callable[[Sequence[Item]], list[Result]]) -> Iterator[Result]:
    with progress(label, len(items), "rows") as advance:
        for first in range(0, len(items), _AT_ONCE):
            results = work(items[first : first + _AT_ONCE])
            advance(len(results))
            yield from results
