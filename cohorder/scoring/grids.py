"""What the entity grid and the discourse-role model share: role transitions, and a linear ranker over them."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from functools import cache
from itertools import product
from typing import Any

from cohorder.resources.locations import shipped

Column = Mapping[int, Set[str]]

_ABSENT = {"-"}


def transition_shares(columns: Sequence[Column], sentences: int) -> dict[str, float]:
    """Each transition's share among those of its length, counted apart for terms that recur and those that do not.

    A column maps sentences to one term's roles in them. Stretches in which the term never appears are not counted.
    """
    counts: Counter[tuple[str, ...]] = Counter()
    for column in columns:
        group = "salient" if len(column) > 1 else "single"
        for length in (2, 3):
            starts = {
                start for at in column for start in range(max(0, at - length + 1), min(at, sentences - length) + 1)
            }
            for start in starts:
                cells = [column.get(start + step, _ABSENT) for step in range(length)]
                counts.update((group, *roles) for roles in product(*cells))
    totals: Counter[tuple[str, int]] = Counter()
    for transition, count in counts.items():
        totals[transition[0], len(transition)] += count
    return {
        " ".join(transition): count / totals[transition[0], len(transition)] for transition, count in counts.items()
    }


def ranked(metric: str, features: Mapping[str, float]) -> float:
    """From 0 to 1; the difference of two texts' logits is the log odds that the first is the unshuffled one."""
    model = _rankers()[metric]
    logit = model["bias"] + math.fsum(model["weights"].get(name, 0.0) * value for name, value in features.items())
    return round(1 / (1 + math.exp(-logit)), 6)


@cache
def _rankers() -> dict[str, Any]:
    rankers: dict[str, Any] = json.loads((shipped("grids") / "config.json").read_text(encoding="utf-8"))
    return rankers
