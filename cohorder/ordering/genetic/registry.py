"""Fitness features by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cohorder.errors import require_choice

if TYPE_CHECKING:
    from cohorder.ordering.genetic.features import Context
    from cohorder.ordering.genetic.terms import Term


@dataclass(frozen=True)
class Feature:
    """`sign` is +1 for what an order should have and -1 for what it should not. `build` runs once a text."""

    build: "Callable[[Context], Term]"
    sign: int
    weight: float


FEATURES: dict[str, Feature] = {}


def signed_weights(chosen: Mapping[str, float | None]) -> dict[str, float]:
    """A weight that is given carries its own sign; None takes the feature's."""
    for name in chosen:
        require_choice("fitness feature", name, FEATURES)
    weights = {
        name: FEATURES[name].sign * FEATURES[name].weight if weight is None else weight
        for name, weight in chosen.items()
    }
    return {name: float(weight) for name, weight in weights.items() if weight}
