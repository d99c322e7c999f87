"""The forms that a fitness feature takes. Each maps orders, (orders, length), to values from 0 to 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

Term = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Neighbours:
    """The mean of `table[a, b]` over sentences that stand side by side."""

    table: np.ndarray

    def __call__(self, orders: np.ndarray) -> np.ndarray:
        sums: np.ndarray = self.table[orders[:, :-1], orders[:, 1:]].sum(axis=1)
        return sums / max(1, orders.shape[1] - 1)


@dataclass(frozen=True)
class Pairs:
    """The mean of `table[a, b]` over all pairs with `a` anywhere before `b`."""

    table: np.ndarray

    def __call__(self, orders: np.ndarray) -> np.ndarray:
        first, second = _pairs(orders.shape[1])
        sums: np.ndarray = self.table[orders[:, first], orders[:, second]].sum(axis=1)
        return sums / max(1, len(first))


def rescaled(table: np.ndarray) -> np.ndarray:
    """The table stretched so that its values for different sentences span 0 to 1."""
    values = table[~np.eye(len(table), dtype=bool)]
    if not len(values) or np.ptp(values) < 1e-9:
        return np.zeros_like(table)
    return (table - values.min()) / np.ptp(values)


def weighted_sum(terms: Sequence[tuple[float, Term]]) -> Term:
    """One number, as DEAP would compare a tuple lexicographically. Like tables are added up once, beforehand."""
    merged = [(weight, term) for weight, term in terms if not isinstance(term, Neighbours | Pairs)]
    for form in (Neighbours, Pairs):
        if tables := [weight * term.table for weight, term in terms if isinstance(term, form)]:
            merged.append((1.0, form(np.sum(tables, axis=0))))
    return lambda orders: np.sum([weight * term(orders) for weight, term in merged], axis=0)


@cache
def _pairs(length: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(length, 1)
