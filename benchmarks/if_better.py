"""Fits the bars that `--if-better` sets, then measures it, and the orderer's confidence, on other data."""

import random
from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from harness import arguments, ordering_set, print_row

from cohorder.evaluation.agreement import kendall_tau
from cohorder.evaluation.orders import Problem, load_problems, shuffled
from cohorder.evaluation.scores import load_rated
from cohorder.options import Options
from cohorder.ordering.confidence import BARE, UNSURE, WITH_SOURCES, Bar, Comparison, compare, confidence
from cohorder.pipeline.arranging import Arrangement, Arranger
from cohorder.pipeline.order import make_draft
from cohorder.pipeline.texts import Text

PASSAGES = Path(__file__).parents[1] / "corpora" / "written" / "passages-val.jsonl"
LEAST_KEPT = 0.97
GOOD_RATING = 4.3
BARS = [Bar(gain / 10, evidence / 4) for gain, evidence in product(range(31), range(-12, 13))]
BANDS = (0.0, 0.6, UNSURE, 0.7, 0.8, 1.0)


class Trial:
    """Texts, each ordered from its right order and from a shuffle."""

    def __init__(self, problems: Sequence[Problem], arranger: Arranger) -> None:
        self.problems = problems
        self.shuffled = self._arranged([each.text for each in problems], arranger)
        written = self._arranged([each.text.rearranged(np.argsort(each.turns)) for each in problems], arranger)
        self.good, self.bad = (
            [compare(each.draft, each.order, each.opinion) for each in arranged]
            for arranged in (written, self.shuffled)
        )

    def _arranged(self, texts: list[Text], arranger: Arranger) -> list[Arrangement]:
        return arranger.arrange([make_draft(text, arranger.analyser) for text in texts])

    def confidences(self) -> np.ndarray:
        return np.array([confidence([(each.draft, each.order, each.opinion)]) for each in self.shuffled], float)

    def taus(self) -> np.ndarray:
        pairs = zip(self.problems, self.shuffled, strict=True)
        return np.array([kendall_tau(np.array(problem.turns)[each.order]) for problem, each in pairs])


def changed(bar: Bar, comparisons: Sequence[Comparison]) -> float:
    return float(np.mean([bar.is_cleared_by(each) for each in comparisons]))


def best_bar(trials: Sequence[Trial]) -> Bar:
    """The one that reorders the most shuffles, of those that leave enough good texts alone. Sets count alike."""
    safe = [bar for bar in BARS if 1 - np.mean([changed(bar, trial.good) for trial in trials]) >= LEAST_KEPT]
    return max(safe, key=lambda bar: (sum(changed(bar, trial.bad) for trial in trials), bar.least_gain))


def openings(path: Path, options: Options, limit: int) -> list[Problem]:
    """Of 3 to 12 sentences."""
    chance = random.Random(0)
    texts = [each.text.rearranged(np.argsort(each.turns)) for each in load_problems(path, options, limit=limit)]
    return [shuffled(text, chance, chance.randint(3, 12)) for text in texts]


def main() -> None:
    given = arguments(__doc__, texts=300, model="base")
    options, data = Options(language="en", model=given.model), given.data
    arranger = Arranger("en", options)

    def trial(path: Path) -> Trial:
        return Trial(load_problems(path, options), arranger)

    paths = [*(ordering_set(data, f"{name}/val") for name in ("allsides", "wikipedia")), PASSAGES]
    fitted = [Trial(openings(path, options, given.texts), arranger) for path in paths]
    rated = load_rated(data / "ratings" / "summeval-dev.jsonl.gz", options)
    good = [shuffled(each.text, random.Random(at)) for at, each in enumerate(rated) if each.rating >= GOOD_RATING]
    summaries = Trial(good, arranger)
    bare = best_bar([*fitted, summaries])
    sourced = best_bar([trial(given.runs / "labelled" / "orders-allsides-held-out.jsonl")])
    print(f"Fitted, and measured below: {bare}, with sources {sourced}\nShipped: {BARE}, {WITH_SOURCES}\n")

    measured = {
        "Multi-News summaries": (trial(ordering_set(data, "multinews/val")), bare),
        "wikiHow steps": (trial(ordering_set(data, "wikihow/val")), bare),
        "SummEval, rated 4.3 or more": (summaries, bare),
        "Extracts with sources": (trial(data / "labelled" / "orders" / "multinews-val.jsonl.gz"), sourced),
    }
    print_row("Texts", "Rows", "Left alone", "Shuffles reordered", "Tau", "Unsure", header=True)
    for name, (each, bar) in measured.items():
        figures = 1 - changed(bar, each.good), changed(bar, each.bad), each.taus().mean()
        print_row(name, len(each.good), *figures, np.mean(each.confidences() < UNSURE))

    print()
    print_row("Confidence", "Texts", "Tau", header=True)
    confidences = np.concatenate([each.confidences() for each, _ in measured.values()])
    taus = np.concatenate([each.taus() for each, _ in measured.values()])
    for low, high in pairwise(BANDS):
        within = (low <= confidences) & (confidences < high)
        print_row(f"{low:g} to {high:g}", within.sum(), taus[within].mean())


if __name__ == "__main__":
    main()
