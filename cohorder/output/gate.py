"""What --fail-under and --fail-on ask of a text."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from cohorder.errors import OptionError, require_choice
from cohorder.options import FAULT_KINDS, METRICS
from cohorder.output import wording
from cohorder.results import Score


@dataclass(frozen=True)
class Gate:
    floors: tuple[tuple[str, float], ...] = ()
    kinds: frozenset[str] = frozenset()

    @classmethod
    def of(cls, fail_under: Iterable[str], fail_on: Iterable[str]) -> "Gate":
        kinds = frozenset(kind.strip() for each in fail_on for kind in each.split(","))
        for kind in sorted(kinds):
            require_choice("fault", kind, (*FAULT_KINDS, "any"))
        return cls(tuple(map(_parse_floor, fail_under)), kinds)

    def __bool__(self) -> bool:
        return bool(self.floors or self.kinds)

    @property
    def metrics(self) -> list[str]:
        """What must be measured. Faults come with flow."""
        return [*dict(self.floors), *(["flow"] if self.kinds else [])]

    def failures(self, score: Score) -> list[str]:
        """A null score fails too: a gate must not pass what it could not measure."""
        values = score.scores.to_dict()
        too_low = [
            f"{metric} is {wording.figure(value)}, {'not' if value is None else 'under'} {floor:g}."
            for metric, floor in self.floors
            if (value := values.get(metric)) is None or value < floor
        ]
        return too_low + [wording.fault_line(each) for each in score.faults if self.kinds & {each.kind, "any"}]


def _parse_floor(text: str) -> tuple[str, float]:
    metric, _, number = text.partition("=")
    try:
        floor = float(number)
    except ValueError:
        floor = math.nan
    if not math.isfinite(floor):
        raise OptionError(f"Cannot read --fail-under {text}. Write it as flow=0.5.")
    require_choice("metric", metric.strip(), METRICS)
    return metric.strip(), floor
