"""The coherence probability of Nayeem and Chali (2017): equations 30-32 of the graph paper."""

from collections.abc import Sequence, Set
from math import fsum


def entity_overlap(first: Set[str], second: Set[str]) -> float:
    """Equation 32, and 0 where either sentence has no name."""
    return len(first & second) / min(len(first), len(second)) if first and second else 0.0


def similarity(overlap: float, cosine: float, entity_weight: float) -> float:
    """Equation 31."""
    return entity_weight * overlap + (1 - entity_weight) * cosine


def coherence(similarities: Sequence[float]) -> float | None:
    """Equation 30. The sum is exact, so that a text and its reverse score the very same."""
    return fsum(similarities) / len(similarities) if similarities else None
