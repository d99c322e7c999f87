"""LexRank (Erkan and Radev 2004) on sparse matrices."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

DAMPING = 0.85
_MOST_ITERATIONS = 200


def lexrank(
    vectors: sparse.csr_array,
    prior: np.ndarray | None = None,
    *,
    damping: float = DAMPING,
    threshold: float | None = None,
    tolerance: float = 1e-9,
) -> np.ndarray:
    """The stationary distribution of a walk over similar sentences; `vectors` has unit rows.

    With probability `1 - damping`, or from a sentence like no other, the walk jumps by `prior`.
    Without a `threshold` the links are the cosines themselves, and the cost is linear in the input.
    """
    count = vectors.shape[0]
    jump = np.full(count, 1 / count) if prior is None else prior / prior.sum()
    spread = _continuous(vectors) if threshold is None else _thresholded(vectors, threshold)
    degrees = spread(np.ones(count))
    linked = degrees > 1e-9
    ranks = jump
    for _ in range(_MOST_ITERATIONS):
        walked = damping * np.maximum(spread(np.divide(ranks, degrees, out=np.zeros(count), where=linked)), 0)
        previous, ranks = ranks, walked + max(0.0, 1 - walked.sum()) * jump
        if np.linalg.norm(ranks - previous) <= tolerance:
            break
    return ranks


def _continuous(vectors: sparse.csr_array) -> Callable[[np.ndarray], np.ndarray]:
    to_itself = (vectors * vectors).sum(axis=1)
    return lambda weights: vectors @ (vectors.T @ weights) - to_itself * weights


def _thresholded(vectors: sparse.csr_array, threshold: float) -> Callable[[np.ndarray], np.ndarray]:
    links = ((vectors @ vectors.T) > threshold).astype(float)
    return lambda weights: links @ weights
