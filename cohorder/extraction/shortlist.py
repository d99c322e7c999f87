"""The few candidates that are worth the editor's time."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from cohorder.extraction.budget import Budget
from cohorder.extraction.candidates import Candidates

_CHOICES_A_SENTENCE = 3
_FURTHER_CONSIDERED = 900
_LATEST_REPORTS, _LEAD_SENTENCES = 3, 3
# The editor compares every pair, so a long summary's shortlist is read in parts.
_LARGEST_PART = 160


def shortlist_size(candidates: Candidates, ranked: Sequence[int], budget: Budget, least: int) -> int:
    """`least`, or more for a long summary."""
    return max(least, _CHOICES_A_SENTENCE * budget.sentences_held(candidates.at(ranked[:least])))


def with_latest_leads(candidates: Candidates, salience: np.ndarray) -> np.ndarray:
    """The last reports' openings are always read: an outcome is told once, so it has little salience."""
    dated = sorted((each.date, number) for number, each in enumerate(candidates.corpus.documents) if each.date)
    latest = [number for date, number in dated[-_LATEST_REPORTS:] if date > dated[0][0]]
    is_latest = np.isin([each.document or 0 for each in candidates.sentences], latest)
    return np.maximum(salience, 0.9 * (is_latest & (candidates.places < _LEAD_SENTENCES)))


def shortlist(candidates: Candidates, ranked: Sequence[int], salience: np.ndarray, size: int) -> list[int]:
    """Of `ranked`, best first, those with much salience and little likeness to each other, in source order."""
    if len(ranked) <= size:
        return sorted(ranked)

    first_copies: dict[str, int] = {}
    for index in ranked:
        first_copies.setdefault(candidates.sentences[index].text, index)
    pool = list(islice(first_copies.values(), size + _FURTHER_CONSIDERED))
    vectors, usable = candidates.space.vectors[pool], set(ranked)
    closeness, is_taken = np.zeros(len(pool)), np.zeros(len(pool), bool)
    taken: set[int] = set()
    while len(taken) < size and not is_taken.all():
        best = int(np.where(is_taken, -1, salience[pool] * (1 - closeness**2)).argmax())
        is_taken[best] = True
        closeness = np.maximum(closeness, vectors @ vectors[[best]].toarray()[0])
        taken.add(pool[best])
        # One of the best may turn out to need the sentence before it.
        if len(taken) < size // 2 and pool[best] - 1 in usable and candidates.places[pool[best]]:
            taken.add(pool[best] - 1)
    return sorted(taken)


def in_parts(indices: Sequence[int]) -> list[list[int]]:
    count = -(-len(indices) // _LARGEST_PART)
    return [part.tolist() for part in np.array_split(indices, count)] if count else []
