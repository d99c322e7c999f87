"""Ordering with sources: the search's weights and the date rule on validation data, then the shipped ones elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from pathlib import Path

import numpy as np
from harness import arguments, mean_change, print_row

from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.evaluation.agreement import kendall_tau
from cohorder.evaluation.orders import load_problems
from cohorder.options import Options
from cohorder.ordering.guidance import WEIGHTS, Weights
from cohorder.ordering.neural.orderer import NeuralOrderer
from cohorder.ordering.neural.pointer import Memory
from cohorder.ordering.rules import RuleOrderer
from cohorder.ordering.sources.signals import Reading
from cohorder.pipeline.order import make_draft

CHANGES = {
    "steps": (0.0, 0.5, 1.0, 2.0),
    "pointer": (0.0, 0.1, 0.3),
    "earlier_date": (0.0, 2.0, 4.0, 8.0),
    "running_days": (1, 2, 3, 7, inf),
}


class RememberingOrderer(NeuralOrderer):
    """Runs each network once on a draft, however many weights are tried."""

    def __init__(self, analyser: Analyser) -> None:
        super().__init__(analyser)
        self.memories: dict[object, Memory] = {}
        self.verdicts: dict[object, Reading] = {}

    def _memory(self, drafts: Sequence[Draft]) -> Memory:
        key = tuple(draft.sentences for draft in drafts)
        if key not in self.memories:
            self.memories[key] = super()._memory(drafts)
        return self.memories[key]

    def _verdict(self, draft: Draft, reading: Reading) -> Reading:
        if draft.sentences not in self.verdicts:
            self.verdicts[draft.sentences] = super()._verdict(draft, reading)
        return self.verdicts[draft.sentences]


class Extracts:
    """Shuffled, with the ties that `cohorder order --sources` finds."""

    def __init__(self, path: Path, language: str) -> None:
        self.problems = load_problems(path, Options(language=language))
        self.orderer = RememberingOrderer(Analyser(language))
        self.drafts = [make_draft(each.text, self.orderer.analyser) for each in self.problems]

    def neural(self, weights: Weights = WEIGHTS) -> np.ndarray:
        self.orderer.weights = weights
        return self._figures([each.order for each in self.orderer.opinions(self.drafts, search=True)])

    def by_place(self) -> np.ndarray:
        drafts = [make_draft(each.text, self.orderer.analyser, "place") for each in self.problems]
        return self._figures(list(map(RuleOrderer("place").order, drafts)))

    def _figures(self, orders: list[list[int]]) -> np.ndarray:
        """(extracts, 2): tau, and the share of steps to the right next sentence."""
        placed = [np.array(each.turns)[order].tolist() for each, order in zip(self.problems, orders, strict=True)]
        return np.array([[kendall_tau(turns), np.mean([b == a + 1 for a, b in pairwise(turns)])] for turns in placed])


def cell(figures: np.ndarray) -> str:
    tau, neighbours = figures.mean(axis=0)
    return f"{tau:.3f}, {neighbours:.0%}"


def main() -> None:
    given = arguments(__doc__)
    labelled = given.runs / "labelled"
    validation = {
        "allsides, held out": Extracts(labelled / "orders-allsides-held-out.jsonl", "en"),
        "Multi-News, ours": Extracts(labelled / "orders-multinews.jsonl", "en"),
        "CSTNews": Extracts(given.data / "clusters" / "cstnews-dev.jsonl.gz", "pt"),
    }
    print_row("Tau, right neighbours", *validation, header=True)
    print_row("As shipped", *(cell(each.neural()) for each in validation.values()))
    for name, values in CHANGES.items():
        for value in sorted(set(values) - {getattr(WEIGHTS, name)}):
            weights = replace(WEIGHTS, **{name: value})
            print_row(f"{name} = {value:g}", *(cell(each.neural(weights)) for each in validation.values()))

    measured = {
        "Multi-News": Extracts(given.data / "labelled" / "orders" / "multinews-val.jsonl.gz", "en"),
        "MultiLing, English": Extracts(labelled / "orders-multiling.jsonl", "en"),
        "MultiLing, French": Extracts(labelled / "orders-multiling.jsonl", "fr"),
    }
    print()
    print_row("Extracts", "Rows", "`neural`", "`place`", "Lead in tau", "Without the date rule", header=True)
    for name, each in (measured | validation).items():
        ours, plain, undated = each.neural(), each.by_place(), each.neural(replace(WEIGHTS, running_days=inf))
        lead = mean_change((ours - plain)[:, 0], ".3f")
        print_row(name, len(ours), cell(ours), cell(plain), lead, cell(undated))


if __name__ == "__main__":
    main()
