"""How much each candidate matters, by each extractor's measure."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from cohorder.analysis.vectors import likeness_to_the_rest, unit_rows
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.lexrank import lexrank
from cohorder.options import Options

POSITION_DECAY = 0.8
_STRAY = 0.35
_QUERY_SHARE = 0.85


class Salience:
    """Each method gives a figure for every candidate, of which the highest is 1. `relevance` is to a query."""

    def __init__(self, candidates: Candidates, options: Options, relevance: np.ndarray) -> None:
        self.candidates, self.options, self.relevance = candidates, options, relevance

    def rough(self) -> np.ndarray:
        """Before the editor has read anything."""
        return self._focused(self._unreviewed)

    def reviewed(self, listed: Sequence[int], junk: np.ndarray, appeal: np.ndarray) -> np.ndarray:
        """0 for a candidate that is not `listed`. LexRank walks again, jumping to those by their `appeal`."""
        is_news, prior = np.zeros((2, len(self.candidates.sentences)))
        is_news[listed] = np.maximum(1 - junk, 1e-4)
        prior[listed] = np.maximum(appeal, 1e-4)
        general = self._walk(prior * is_news) if self.options.extractor == "lexrank" else self._unreviewed
        return scaled(self._focused(general) * is_news)

    @cached_property
    def _unreviewed(self) -> np.ndarray:
        if self.options.extractor == "mrmr":
            from cohorder.extraction.mrmr import mrmr_salience

            return mrmr_salience(self.candidates, self.options.seed)
        depth = 1.0 + self.candidates.places
        return 1 / depth if self.options.extractor == "lead" else self._walk(depth**-POSITION_DECAY)

    def _walk(self, prior: np.ndarray) -> np.ndarray:
        chapters = np.where(self.candidates.chapter_weights > 0, self.candidates.chapter_weights, 1)
        return lexrank(self.candidates.space.vectors, prior * self._belonging * chapters)

    @cached_property
    def _belonging(self) -> np.ndarray:
        """1, or less for a sentence like no other, and where its document has far less in common than is usual."""
        vectors = self.candidates.space.vectors
        _, documents = np.unique([each.document or 0 for each in self.candidates.sentences], return_inverse=True)
        count = len(documents)
        centres = unit_rows(sparse.csr_array((np.ones(count), (documents, np.arange(count)))) @ vectors)
        likeness = likeness_to_the_rest(centres)
        of_document = np.clip(likeness / max(_STRAY * np.median(likeness), 1e-9), 0.2, 1) ** 2
        return of_document[documents] * np.where(self.candidates.is_isolated, 0.2, 1)

    def _focused(self, salience: np.ndarray) -> np.ndarray:
        return scaled(_QUERY_SHARE * self.relevance + (1 - _QUERY_SHARE) * scaled(salience))


def scaled(salience: np.ndarray) -> np.ndarray:
    # Rounded, so that equals are told apart by their place in the sources and not by rounding error.
    return np.round(salience / max(salience.max(), 1e-12), 10)
