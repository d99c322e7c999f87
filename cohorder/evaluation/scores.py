"""How well the scores agree with readers' ratings, or tell a text from its shuffle."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cohorder.errors import CohorderError
from cohorder.evaluation.findings import Findings, in_parts, load
from cohorder.evaluation.orders import shuffled
from cohorder.evaluation.statistics import Estimate, bootstrap, mean_of
from cohorder.options import Options
from cohorder.pipeline.score import score_texts
from cohorder.pipeline.texts import Text, make_text
from cohorder.reading.formats.rows import row_input
from cohorder.reading.jsonl import Row
from cohorder.results import Score


@dataclass(frozen=True)
class Rated:
    text: Text
    rating: float | None


def load_rated(path: Path, options: Options, *, limit: int | None = None) -> list[Rated]:
    def convert(row: Row) -> Rated | None:
        rating = row.get("coherence")
        if not isinstance(rating, int | float | None):
            raise CohorderError('"coherence", the readers\' rating, must be a number.')
        text = make_text(row_input(row), options)
        text = text.rearranged(range(len(text.sentences)))  # as a plain list, like its shuffles
        distinct = {sentence.text for sentence in text.sentences}
        return Rated(text, rating) if len(distinct if rating is None else text.sentences) > 1 else None

    return load(path, convert, options, limit, "two or more sentences")


def evaluate_scores(rows: Sequence[Rated], options: Options) -> Findings:
    """Rows with a `coherence` rating are compared with it; if none has one, each is compared with a shuffle."""
    rated = [row for row in rows if row.rating is not None]
    scores = _scores([row.text for row in rated or rows], options)
    figures = (
        _agreement(scores, np.array([row.rating for row in rated])) if rated else _preference(rows, scores, options)
    )
    return Findings("scores", len(scores), figures, scores[0].signature)


def kendall(first: np.ndarray, second: np.ndarray, groups: np.ndarray | None = None) -> float:
    """Kendall's tau-b; with `groups`, over only the pairs within a group."""
    from scipy.stats import kendalltau

    if groups is None:
        return float(kendalltau(first, second).statistic) if len(first) > 1 else np.nan
    totals = np.zeros(3)
    for group in np.unique(groups):
        a, b = (np.sign(values[groups == group][:, None] - values[groups == group]) for values in (first, second))
        totals += (a * b).sum(), (a * a).sum(), (b * b).sum()
    return float(totals[0] / np.sqrt(totals[1] * totals[2])) if totals[1] and totals[2] else np.nan


def _scores(texts: Sequence[Text], options: Options) -> list[Score]:
    return list(in_parts("Scoring", texts, lambda part: score_texts(part, options)))


def _agreement(scores: list[Score], ratings: np.ndarray) -> dict[str, Estimate]:
    lengths = np.array([len(score.sentences) for score in scores], dtype=float)

    def estimate(values: np.ndarray, target: np.ndarray, groups: np.ndarray | None = None) -> Estimate:
        def statistic(rows: np.ndarray) -> float:
            return kendall(values[rows], target[rows], None if groups is None else groups[rows])

        return bootstrap(statistic, len(values), resamples=300)

    figures = {}
    for name in scores[0].scores.to_dict():
        values = np.array([score.scores.to_dict()[name] for score in scores], dtype=float)
        figures[f"{name}_tau"] = estimate(values, ratings)
        figures[f"{name}_tau_at_equal_length"] = estimate(values, ratings, lengths)
        figures[f"{name}_tau_with_length"] = estimate(values, lengths)
    return figures | {"ratings_tau_with_length": estimate(ratings, lengths)}


def _preference(rows: Sequence[Rated], originals: list[Score], options: Options) -> dict[str, Estimate]:
    """A tie counts as half."""
    chance = random.Random(options.seed)

    def another_order(text: Text) -> Text:
        while (other := shuffled(text, chance).text).sentences == text.sentences:
            pass
        return other

    shuffles = _scores([another_order(row.text) for row in rows], options)
    pairs = [(a.scores.to_dict(), b.scores.to_dict()) for a, b in zip(originals, shuffles, strict=True)]
    return {
        f"{name}_prefers_original": mean_of([_win(original[name], shuffle[name]) for original, shuffle in pairs])
        for name in pairs[0][0]
    }


def _win(original: float | None, shuffle: float | None) -> float | None:
    return None if original is None or shuffle is None else 0.5 if original == shuffle else float(original > shuffle)
