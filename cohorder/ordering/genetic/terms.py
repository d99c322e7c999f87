"""The forms that a fitness feature takes. Each maps orders, (orders, length), to values from 0 to 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

Term = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Neighbours:
    """The sum of `table[a, b]` over sentences that stand side by side.

    It is divided by the number of such pairs in an order of `longest` sentences; by default, in the order itself.
    """

    table: np.ndarray
    longest: int | None = None

    def __call__(self, orders: np.ndarray) -> np.ndarray:
        sums: np.ndarray = self.table[orders[:, :-1], orders[:, 1:]].sum(axis=1)
        return sums / max(1, (self.longest or orders.shape[1]) - 1)


@dataclass(frozen=True)
class Pairs:
    """The sum of `table[a, b]` over all pairs with `a` anywhere before `b`, divided as in `Neighbours`."""

    table: np.ndarray
    longest: int | None = None

    def __call__(self, orders: np.ndarray) -> np.ndarray:
        first, second = _pairs(orders.shape[1])
        sums: np.ndarray = self.table[orders[:, first], orders[:, second]].sum(axis=1)
        return sums / max(1, comb(self.longest or orders.shape[1], 2))


def rescaled(table: np.ndarray) -> np.ndarray:
    """The table stretched so that its values for different sentences span 0 to 1."""
    values = table[~np.eye(len(table), dtype=bool)]
    if not len(values) or np.ptp(values) < 1e-9:
        return np.zeros_like(table)
    return (table - values.min()) / np.ptp(values)


def weighted_sum(terms: Sequence[tuple[float, Term]]) -> Term:
    """One number, as DEAP would compare a tuple lexicographically. Like tables are added up once, beforehand."""
    merged = [(weight, term) for weight, term in terms if not isinstance(term, Neighbours | Pairs)]
    tables: dict[tuple[type[Neighbours | Pairs], int | None], list[np.ndarray]] = {}
    for weight, term in terms:
        if isinstance(term, Neighbours | Pairs):
            tables.setdefault((type(term), term.longest), []).append(weight * term.table)
    merged += [(1.0, form(np.sum(alike, axis=0), longest)) for (form, longest), alike in tables.items()]
    return lambda orders: np.sum([weight * term(orders) for weight, term in merged], axis=0)


@cache
def _pairs(length: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(length, 1)
