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
from cohorder.ordering.confidence import BARS, UNSURE, Bar, Comparison, compare, confidence, kinds_of
from cohorder.pipeline.arranging import Arrangement, Arranger
from cohorder.pipeline.order import make_draft
from cohorder.pipeline.texts import Text

PASSAGES = Path(__file__).parents[1] / "corpora" / "written" / "passages-val.jsonl"
LEAST_KEPT = 0.97
LEAST_RATED_KEPT = 0.95
GOOD_RATING = 4.3
CANDIDATES = [Bar(gain / 10, evidence / 4) for gain, evidence in product(range(31), range(-12, 13))]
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
        self.kinds = np.array(kinds_of([each.draft for each in written], arranger.analyser))

    def changed(self, bars: dict[str, Bar], comparisons: Sequence[Comparison]) -> list[bool]:
        """For the texts of the kinds that `bars` has."""
        pairs = zip(self.kinds, comparisons, strict=True)
        return [bars[kind].is_cleared_by(each) for kind, each in pairs if kind in bars]

    def _arranged(self, texts: list[Text], arranger: Arranger) -> list[Arrangement]:
        return arranger.arrange([make_draft(text, arranger.analyser) for text in texts])

    def confidences(self) -> np.ndarray:
        return np.array([confidence([(each.draft, each.order, each.opinion)]) for each in self.shuffled], float)

    def taus(self) -> np.ndarray:
        pairs = zip(self.problems, self.shuffled, strict=True)
        return np.array([kendall_tau(np.array(problem.turns)[each.order]) for problem, each in pairs])


def best_bar(kind: str, trials: Sequence[Trial], rated: Trial) -> Bar:
    """The one that reorders the most shuffles, of those that leave enough good texts alone, and rated ones too."""

    def kept(bar: Bar, among: Sequence[Trial]) -> float:
        changes = [each for trial in among for each in trial.changed({kind: bar}, trial.good)]
        return 1 - sum(changes) / max(1, len(changes))

    def mended(bar: Bar) -> int:
        return sum(sum(trial.changed({kind: bar}, trial.bad)) for trial in trials)

    safe = [bar for bar in CANDIDATES if kept(bar, trials) >= LEAST_KEPT and kept(bar, [rated]) >= LEAST_RATED_KEPT]
    return max(safe, key=lambda bar: (mended(bar), bar.least_gain))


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
    fitted += [summaries, trial(given.runs / "labelled" / "orders-allsides-held-out.jsonl")]
    bars = BARS | {kind: best_bar(kind, fitted, summaries) for kind in ("short", "long", "with sources")}
    print(f"Fitted, and measured below: {bars}\nShipped: {BARS}\n", flush=True)

    measured = {
        "Multi-News summaries": trial(ordering_set(data, "multinews/val")),
        "wikiHow steps": trial(ordering_set(data, "wikihow/val")),
        "SummEval, rated 4.3 or more": summaries,
        "Extracts with sources": trial(data / "labelled" / "orders" / "multinews-val.jsonl.gz"),
    }
    print_row("Texts", "Rows", "Left alone", "Shuffles reordered", "Tau", "Unsure", "Instructions", header=True)
    for name, each in measured.items():
        shares = [each.changed(bars, each.bad), each.taus(), each.confidences() < UNSURE, each.kinds == "instructions"]
        print_row(name, len(each.good), 1 - np.mean(each.changed(bars, each.good)), *map(np.mean, shares))

    print()
    print_row("Confidence", "Texts", "Tau", header=True)
    confidences = np.concatenate([each.confidences() for each in measured.values()])
    taus = np.concatenate([each.taus() for each in measured.values()])
    for low, high in pairwise(BANDS):
        within = (low <= confidences) & (confidences < high)
        print_row(f"{low:g} to {high:g}", within.sum(), taus[within].mean())


if __name__ == "__main__":
    main()
