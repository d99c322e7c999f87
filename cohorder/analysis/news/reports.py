"""A story's sentences, with what is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cohorder.analysis.figures import Figure, figures
from cohorder.analysis.review import Review
from cohorder.analysis.vectors import TermSpace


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

    @cached_property
    def space(self) -> TermSpace:
        return TermSpace.of(self.texts, self.language)

    @cached_property
    def figures(self) -> list[list[Figure]]:
        return [figures(text, self.language) for text in self.texts]

    @cached_property
    def cosines(self) -> np.ndarray:
        return self.meanings @ self.meanings.T

    @cached_property
    def is_later(self) -> np.ndarray:
        """(sentences, others): whether the other has a later date."""
        return self.days[None] > self.days[:, None]

    @cached_property
    def is_elsewhere(self) -> np.ndarray:
        """(sentences, others): whether the other is in another report."""
        return self.documents[:, None] != self.documents

    @cached_property
    def is_in(self) -> np.ndarray:
        """(sentences, reports)."""
        return self.documents[:, None] == np.unique(self.documents)
