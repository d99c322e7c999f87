"""What shows a sentence's part in a story, beside its meaning: its time, its likeness to others, and its words."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import logit

from cohorder.analysis.figures import Figure
from cohorder.analysis.news.reports import Reports
from cohorder.analysis.words import stem, words
from cohorder.characters import without_quotations

SIGNALS = 66


def signals(reports: Reports) -> np.ndarray:
    """(sentences, SIGNALS)."""
    kinds = (_in_time, _by_itself, _beside_the_others, _echoes, _common_words)
    return np.column_stack([column for kind in kinds for column in kind(reports)]).astype(np.float32)


def _in_time(reports: Reports) -> list[np.ndarray]:
    days = np.nan_to_num(reports.days, nan=np.nanmedian(reports.days))
    report_days = days[reports.is_in.argmax(axis=0)]
    later, earlier = (report_days > days[:, None]).mean(axis=1), (report_days < days[:, None]).mean(axis=1)
    return [later, earlier, later == 0, earlier == 0, np.log1p(days.max() - days) / 4, np.log1p(days - days.min()) / 4]


def _by_itself(reports: Reports) -> list[np.ndarray]:
    review, texts = reports.review, reports.texts
    odds = [logit(each.clip(0.01, 0.99)) / 3 for each in (review.opens, review.key, review.leans, review.junk)]
    return [
        reports.places == 0,
        1 / (1 + reports.places),
        *odds,
        review.assumes.max(axis=1),
        review.assumes.sum(axis=1) / 2,
        np.log([len(text) for text in texts]) / 2 - 2,
        np.array([without_quotations(text) != text for text in texts]),
        np.array([any(each.is_date for each in own) for own in reports.figures]),
    ]


def _beside_the_others(reports: Reports) -> list[np.ndarray]:
    """How like it the nearest later and earlier sentences are, and whether they have other figures for its things."""
    is_later, cosines, same, vectors = reports.is_later, reports.cosines, reports.review.same, reports.space.vectors
    counts = [[each for each in own if not each.is_date] for own in reports.figures]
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


def _echoes(reports: Reports) -> Iterator[np.ndarray]:
    """How much of it the other reports echo. Each has a lead of its own, but only the main event is in them all."""
    cosines, is_in, is_elsewhere = reports.cosines, reports.is_in, reports.is_elsewhere
    centrality = _weighted_mean(cosines, is_elsewhere)
    in_own_report = _weighted_mean(cosines, ~is_elsewhere & ~np.eye(len(cosines), dtype=bool))
    yield 3 * centrality
    for table in (cosines, reports.review.same):
        nearest = np.column_stack([table[:, own].max(axis=1) for own in is_in.T])
        yield from _standardised(_weighted_mean(nearest, ~is_in))
    for weights in (reports.review.opens, reports.review.key, reports.places == 0):
        yield from _standardised(_weighted_mean(cosines, is_elsewhere * weights))
    for each in (centrality, centrality - in_own_report, _weighted_mean(centrality[None], ~is_elsewhere)):
        yield from _standardised(each)


def _common_words(reports: Reports) -> Iterator[np.ndarray]:
    """How widely the reports share its words. In a side story, the main event comes last, and the subject is new."""
    space, is_in = reports.space, reports.is_in
    has_term = space.counts.sign()
    spread = (((is_in.T @ has_term) > 0).sum(axis=0) - 1).clip(0) / max(1, is_in.shape[1] - 1)
    common = has_term @ spread**2
    yield from _standardised(common)
    yield from _standardised(common / has_term.sum(axis=1).clip(1))

    ranking = np.argsort(-spread * np.log1p(has_term.sum(axis=0)), kind="stable")
    for count in (1, 3, 8, 20):
        yield has_term[:, ranking[:count]].sum(axis=1) / count**0.75

    found = [[(word, term) for word in words(text) if (term := stem(word, reports.language))] for text in reports.texts]
    spreads = [[spread[space.columns[term]] for _, term in own] or [0.0] for own in found]
    for part in (slice(2), slice(5), slice(-5, None)):
        yield from _standardised(np.array([np.mean(own[part]) for own in spreads]))
    yield np.array([np.mean(np.array(own) == 0) for own in spreads])
    names = [[term for word, term in own if word[0].isupper()] for own in found]
    yield np.log1p([sum(spread[space.columns[term]] == 0 for term in own) for own in names])
    yield np.log1p([sum(spread[space.columns[term]] > 0.5 for term in own) for own in names])


def _weighted_mean(table: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (table * weights).sum(axis=1) / weights.sum(axis=1).clip(1e-6)


def _standardised(values: np.ndarray) -> list[np.ndarray]:
    """How far each is from the story's mean, and how near the top it ranks."""
    values = values.round(5)
    return [(values - values.mean()) / (2 * values.std() + 1e-4), (values[:, None] >= values).mean(axis=1) ** 6]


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
