"""How the genetic orderer's weights were chosen: tau, and right neighbours, for bare texts and for extracts."""

from collections.abc import Sequence

import numpy as np
from harness import arguments, ordering_set, print_row

from cohorder.analysis.analyser import Analyser
from cohorder.evaluation.agreement import kendall_tau
from cohorder.evaluation.orders import Problem, load_problems
from cohorder.options import Options
from cohorder.ordering.genetic.features import Context
from cohorder.ordering.genetic.orderer import GeneticOrderer
from cohorder.ordering.genetic.registry import DEFAULT_FITNESS, signed_weights
from cohorder.ordering.genetic.settings import Settings
from cohorder.ordering.neural.orderer import NeuralOrderer
from cohorder.pipeline.order import make_draft

CANDIDATES = [
    {"entity": 1},
    {"entity": 1, "thematic": 1, "position": 1, "redundancy": -1},
    {"precedence": 1},
    {"precedence": 2, "entity": 0.5, "thematic": 0.25, "position": 0.25, "redundancy": -0.25},
    DEFAULT_FITNESS,
]


def measure(problems: Sequence[Problem]) -> list[tuple[float, float]]:
    analyser = Analyser("en")
    drafts = [make_draft(problem.text, analyser) for problem in problems]
    opinions = NeuralOrderer(analyser).opinions(drafts, search=False)
    contexts = [Context(draft, analyser, each.precedence) for draft, each in zip(drafts, opinions, strict=True)]
    figures = []
    for weights in CANDIDATES:
        orders = map(GeneticOrderer(signed_weights(weights), Settings()).order, contexts)
        placed = [np.array(each.turns)[order] for each, order in zip(problems, orders, strict=True)]
        figures.append(
            (np.mean([kendall_tau(each) for each in placed]), np.mean([np.mean(np.diff(each) == 1) for each in placed]))
        )
    return figures


if __name__ == "__main__":
    given = arguments(__doc__, texts=100)
    paths = ordering_set(given.data, "allsides/val"), given.data / "clusters" / "multinews-val.jsonl.gz"
    columns = [measure(load_problems(path, Options(language="en"), first=10, limit=given.texts)) for path in paths]
    print_row("Fitness", "Bare: tau", "Right neighbours", "Extracts: tau", "Right neighbours", header=True)
    for weights, bare, sourced in zip(CANDIDATES, *columns, strict=True):
        print_row(", ".join(f"{name}={weight:g}" for name, weight in signed_weights(weights).items()), *bare, *sourced)
