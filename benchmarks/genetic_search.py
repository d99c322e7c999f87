"""The default search against the exact optimum and DEAP's stock loop, on real texts' fitness tables."""

import time
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from harness import arguments, ordering_set, print_row
from peer import stock_search

from cohorder.analysis.analyser import Analyser
from cohorder.evaluation.orders import load_problems
from cohorder.options import Options
from cohorder.ordering.genetic.features import Context, common_entities
from cohorder.ordering.genetic.search import search
from cohorder.ordering.genetic.settings import Settings
from cohorder.ordering.genetic.terms import Neighbours, Pairs, rescaled, weighted_sum
from cohorder.ordering.neural.orderer import NeuralOrderer
from cohorder.pipeline.order import make_draft

STOCK_RUNS = 1


def optimum(neighbours: np.ndarray, pairs: np.ndarray) -> float:
    """The best sum over all orders, by dynamic programming over sets of sentences already placed."""
    size = len(pairs)
    sets = np.arange(1 << size)
    members = (sets[:, None] >> np.arange(size)) & 1
    after_set = members @ pairs
    best = np.full((1 << size, size), -np.inf)
    best[1 << np.arange(size), np.arange(size)] = 0
    for count in range(1, size):
        for last in range(size):
            placed = sets[(members.sum(axis=1) == count) & (members[:, last] == 0)]
            best[placed | 1 << last, last] = (best[placed] + neighbours[:, last]).max(axis=1) + after_set[placed, last]
    return float(best[-1].max())


def compare(entities: np.ndarray, precedence: np.ndarray, with_stock: bool) -> list[float]:
    """Our share of the optimum and our seconds; then the stock loop's."""
    size = len(entities)
    neighbours, pairs = entities / (size - 1), precedence / (size * (size - 1) / 2)
    best = optimum(neighbours, pairs)
    near, far = neighbours.tolist(), pairs.tolist()

    def value(order: Sequence[int]) -> float:
        return sum(near[a][b] for a, b in pairwise(order)) + sum(far[a][b] for a, b in combinations(order, 2))

    fitness = weighted_sum([(1, Neighbours(entities)), (1, Pairs(precedence))])
    found = []
    for run in [lambda: search(size, fitness, Settings(), 0), *[lambda: stock_search(size, value)] * with_stock]:
        start = time.process_time()
        found += [value(run()) / best, time.process_time() - start]
    return found


if __name__ == "__main__":
    given = arguments(__doc__, texts=60)
    options = Options(language="en")
    analyser = Analyser("en")
    problems = load_problems(ordering_set(given.data, "multinews/val"), options)
    print_row(
        "Sentences",
        "Texts",
        "Optimum found",
        "Mean share",
        "Least share",
        "Seconds",
        "Stock share",
        "Stock seconds",
        header=True,
    )
    for low, high in ((4, 8), (12, 15)):
        drafts = [make_draft(each.text, analyser) for each in problems if low <= len(each.turns) <= high][: given.texts]
        tables = [each.precedence for each in NeuralOrderer(analyser).opinions(drafts, search=False)]
        rows = [
            compare(rescaled(common_entities(Context(draft, analyser, table))), table, number < STOCK_RUNS)
            for number, (draft, table) in enumerate(zip(drafts, tables, strict=True))
        ]
        shares, seconds = np.array([row[:2] for row in rows]).T
        stock = np.mean([row[2:] for row in rows[:STOCK_RUNS]], axis=0)
        print_row(
            f"{low} to {high}",
            len(rows),
            (shares > 1 - 1e-6).mean(),
            shares.mean(),
            shares.min(),
            seconds.mean(),
            *stock,
        )
