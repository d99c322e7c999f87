"""Bootstrap intervals and tests, with a fixed seed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

RESAMPLES = 1_000
Statistic = Callable[[np.ndarray], float]


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. `p` is there for a difference: the two-sided chance that its sign is wrong."""

    value: float | None
    low: float | None = None
    high: float | None = None
    p: float | None = None


def bootstrap(statistic: Statistic, rows: int, *, is_difference: bool = False, resamples: int = RESAMPLES) -> Estimate:
    """`statistic` takes row numbers. Every call draws the same ones, which is what pairs two systems."""
    value = statistic(np.arange(rows)) if rows else np.nan
    if not np.isfinite(value):
        return Estimate(None)
    generator = np.random.default_rng(0)
    draws = np.array([statistic(generator.integers(rows, size=rows)) for _ in range(resamples)])
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    p = min(1.0, 2 * (min((draws <= 0).sum(), (draws >= 0).sum()) + 1) / (resamples + 1))
    value, low, high, p = (round(float(each), 4) for each in (value, low, high, p))
    return Estimate(value, low, high, p if is_difference else None)


def mean_of(values: list[float | None], *, is_difference: bool = False) -> Estimate:
    known = np.array([value for value in values if value is not None], dtype=float)
    return bootstrap(lambda rows: float(known[rows].mean()), len(known), is_difference=is_difference)
