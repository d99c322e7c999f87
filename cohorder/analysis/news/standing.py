"""Where each sentence stands in a story that is told in reports of several dates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from cohorder.analysis.figures import Figure, figures
from cohorder.analysis.news.heads import Heads, wording_inputs
from cohorder.analysis.review import Review
from cohorder.analysis.vectors import TermSpace

# Later sentences that are this near to the nearest one count as its update too.
_AS_NEAR = 0.08


@dataclass(frozen=True)
class Reports:
    """Sentences with their `review` and `meanings`. `days` counts from any start, and is NaN where there is no date."""

    texts: Sequence[str]
    documents: np.ndarray
    places: np.ndarray
    days: np.ndarray
    review: Review
    meanings: np.ndarray
    language: str


@dataclass(frozen=True)
class Standing:
    """Probabilities, by sentence.

    outdated: a later report has a newer figure, or has ended the state that it describes.
    outcome: tells how the story ended, or stands. opens: tells the whole story's main event.
    updates: (sentences, sentences), true where the second is among the later ones nearest to the first.
    """

    outdated: np.ndarray
    outcome: np.ndarray
    opens: np.ndarray
    updates: np.ndarray


def standing(reports: Reports, heads: Heads) -> Standing:
    inputs = standing_inputs(reports, heads.vocabulary)
    is_later = reports.days[None] > reports.days[:, None]
    opens = heads.chances("opens", inputs)
    # No sentence is both, and the main event often reads like a passing state: "The bridge was closed".
    outdated = heads.chances("outdated", inputs) * (1 - opens) * is_later.any(axis=1)
    nearness = np.where(is_later, reports.meanings @ reports.meanings.T - outdated / 2, -np.inf)
    updates = is_later & (nearness >= nearness.max(axis=1, keepdims=True) - _AS_NEAR)
    outcome = heads.chances("outcome", inputs) * ~np.isnan(reports.days)
    return Standing(outdated, outcome, opens, updates)


def standing_inputs(reports: Reports, vocabulary: Sequence[str]) -> np.ndarray:
    signals = [*_in_time(reports), *_by_itself(reports), *_beside_the_others(reports), *_in_the_whole(reports)]
    return np.column_stack([*signals, wording_inputs(reports.texts, reports.meanings, vocabulary)])


def _in_time(reports: Reports) -> list[np.ndarray]:
    days = np.nan_to_num(reports.days, nan=np.nanmedian(reports.days))
    report_days = days[np.unique(reports.documents, return_index=True)[1]]
    later, earlier = (report_days > days[:, None]).mean(axis=1), (report_days < days[:, None]).mean(axis=1)
    return [later, earlier, later == 0, earlier == 0, np.log1p(days.max() - days) / 4, np.log1p(days - days.min()) / 4]


def _by_itself(reports: Reports) -> list[np.ndarray]:
    review = reports.review
    odds = [logit(each.clip(0.01, 0.99)) / 3 for each in (review.opens, review.key, review.leans, review.junk)]
    lengths = np.log([len(text) for text in reports.texts]) / 2
    return [reports.places == 0, 1 / (1 + reports.places), *odds, review.assumes.max(axis=1), lengths]


def _beside_the_others(reports: Reports) -> list[np.ndarray]:
    """How like it the nearest later and earlier sentences are, and whether they have other figures for its things."""
    is_later = reports.days[None] > reports.days[:, None]
    cosines, same = reports.meanings @ reports.meanings.T, reports.review.same
    vectors = TermSpace.of(reports.texts, reports.language).vectors
    counts = [[each for each in figures(text, reports.language) if not each.is_date] for text in reports.texts]
    conflicts = np.array([[_conflict(own, other) if own and other else -1.0 for other in counts] for own in counts])
    differs = conflicts >= 0
    tables = (cosines, (vectors @ vectors.T).toarray(), same, conflicts.clip(0), differs * cosines, differs * same)

    values = [{each.value for each in own} for own in counts]
    has_figure = np.array(list(map(bool, values)))
    is_confirmed = [
        own <= {value for other in np.flatnonzero(later) for value in values[other]}
        for own, later in zip(values, is_later, strict=True)
    ]
    return [
        *((table * side).max(axis=1) for table in tables for side in (is_later, is_later.T)),
        has_figure,
        has_figure & is_later.any(axis=1),
        has_figure & is_confirmed,
    ]


def _in_the_whole(reports: Reports) -> list[np.ndarray]:
    """How much of it all the other reports echo. Each has a lead of its own, but only the main event is in them all."""
    cosines = reports.meanings @ reports.meanings.T
    is_in = reports.documents[:, None] == np.unique(reports.documents)
    others = max(1, is_in.shape[1] - 1)
    is_elsewhere = reports.documents[:, None] != reports.documents
    centrality = (cosines * is_elsewhere).sum(axis=1) / is_elsewhere.sum(axis=1).clip(1)
    nearest = np.column_stack([cosines[:, own].max(axis=1) for own in is_in.T])
    echo = (nearest * ~is_in).sum(axis=1) / others

    has_term = TermSpace.of(reports.texts, reports.language).counts.sign()
    spread = (((is_in.T @ has_term) > 0).sum(axis=0) - 1).clip(0) / others
    common = has_term @ spread**2
    shares = (centrality, echo, common, common / has_term.sum(axis=1).clip(1))
    ranks = [(each.round(6)[:, None] >= each.round(6)).mean(axis=1) for each in shares]
    return [
        3 * centrality,
        *((each - each.mean()) / (2 * each.std() + 1e-9) for each in shares),
        *(each**6 for each in ranks),
    ]


def _conflict(own: Sequence[Figure], other: Sequence[Figure]) -> float:
    """How alike the words are around two figures that the sentences do not share; -1 if there are no such two."""
    shared = {each.value for each in own} & {each.value for each in other}
    overlaps = (
        len(first.about & second.about) / max(1, len(first.about) * len(second.about)) ** 0.5
        for first in own
        for second in other
        if shared.isdisjoint((first.value, second.value))
    )
    return max(overlaps, default=-1.0)
