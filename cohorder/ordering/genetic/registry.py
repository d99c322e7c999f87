"""Fitness features by name."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cohorder.document import Sentence
from cohorder.draft import Draft
from cohorder.errors import CohorderError, OptionError, require_choice
from cohorder.ordering.genetic import features
from cohorder.ordering.genetic.features import Context
from cohorder.ordering.genetic.terms import Term


@dataclass(frozen=True)
class Feature:
    """`sign` is +1 for what an order should have and -1 for what it should not. `build` runs once a text."""

    build: Callable[[Context], Term]
    sign: int
    weight: float


FEATURES = {
    "entity": Feature(features.entity_term, +1, 0.25),
    "thematic": Feature(features.thematic_term, +1, 0.25),
    "position": Feature(features.position_term, +1, 0.25),
    "precedence": Feature(features.precedence_term, +1, 2.0),
    "redundancy": Feature(features.redundancy_term, -1, 0.25),
    "relevance": Feature(features.relevance_term, +1, 1.0),
    "coherence": Feature(features.coherence_term, +1, 1.0),
    "flow": Feature(features.flow_term, +1, 1.0),
}
DEFAULT_FITNESS = dict.fromkeys(("entity", "thematic", "position", "precedence", "redundancy"))
_BUILT_IN = frozenset(FEATURES)


def register(name: str, measure: Callable[[Sequence[Sentence]], float], sign: int, weight: float) -> None:
    if name in _BUILT_IN:
        raise OptionError(f"{name!r} is a built-in fitness feature. Choose another name.")
    if sign not in (1, -1) or not 0 < weight < math.inf:
        raise OptionError("A fitness feature's sign is 1 or -1, and its weight is above 0.")

    def build(context: Context) -> Term:
        known: dict[tuple[int, ...], float] = {}

        def value(order: tuple[int, ...]) -> float:
            if order not in known:
                known[order] = float(measure(context.draft.at(order)))
                if not math.isfinite(known[order]):  # NaN would win tournaments
                    raise CohorderError(f"The fitness feature {name!r} gave {known[order]}, not a finite number.")
            return known[order]

        return lambda orders: np.array([value(tuple(order)) for order in orders.tolist()])

    FEATURES[name] = Feature(build, sign, weight)


def is_from_network(name: str, draft: Draft) -> bool:
    return name == "precedence" or (name in ("position", "thematic") and not draft.has_sources)


def signed_weights(chosen: Mapping[str, float | None]) -> dict[str, float]:
    """A weight that is given carries its own sign; None takes the feature's."""
    for name in chosen:
        require_choice("fitness feature", name, FEATURES)
    weights = {
        name: FEATURES[name].sign * FEATURES[name].weight if weight is None else weight
        for name, weight in chosen.items()
    }
    return {name: float(weight) for name, weight in weights.items() if weight}
