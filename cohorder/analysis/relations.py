"""How one sentence can stand to the one printed before it."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cohorder.analysis.words import words

# None as the first sentence asks how the second reads as an opening.
Pair = tuple[str | None, str]
STATE_WIDTH = 2 * 768
# What a step that skips ahead earns, as a summary's must.
_GAP_CREDIT = 0.6


class Relation(IntEnum):
    NEXT = 0
    SWAPPED = 1
    LATER = 2
    EARLIER = 3
    INTRUDER = 4


class Judgement(NamedTuple):
    """`chances` has one for each `Relation`; for an opening, only the chance that it is one.

    `states` are ALBERT's, (STATE_WIDTH): the first token's, and the mean of the second sentence's.
    """

    chances: np.ndarray
    states: np.ndarray

    @property
    def link(self) -> float:
        """How well the second sentence follows the first."""
        return float(self.chances[Relation.NEXT] + _GAP_CREDIT * self.chances[Relation.LATER])


def echoes(sentences: Sequence[str]) -> list[tuple[float, int | None]]:
    """For each sentence, the greatest share of its word pairs found in one earlier sentence, and which that is."""
    seen: dict[tuple[str, str], list[int]] = {}
    found: list[tuple[float, int | None]] = []
    for index, sentence in enumerate(sentences):
        folded = words(sentence.casefold())
        pairs = set(pairwise(folded)) or {(word, "") for word in folded}
        counts: dict[int, int] = {}
        for pair in pairs:
            for earlier in seen.setdefault(pair, [])[-50:]:
                counts[earlier] = counts.get(earlier, 0) + 1
            seen[pair].append(index)
        source = max(sorted(counts), key=counts.__getitem__, default=None)
        found.append((0.0, None) if source is None else (counts[source] / len(pairs), source))
    return found
