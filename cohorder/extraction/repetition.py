"""Repeats that show in the words alone, for sentences that the editor has not read side by side."""

import re

import numpy as np

from cohorder.extraction.candidates import Candidates

_SAME_WORDS = 0.62
_FIGURE_OR_NAME = re.compile(r"\d+|(?<= )[A-Z]\w+")


class Said:
    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self._closeness = np.zeros(len(candidates.sentences))
        self._texts: set[str] = set()
        self._details: set[str] = set()

    def add(self, index: int) -> None:
        vectors, text = self.candidates.space.vectors, self.candidates.sentences[index].text
        self._closeness = np.maximum(self._closeness, vectors @ vectors[[index]].toarray()[0])
        self._texts.add(text.casefold())
        self._details.update(re.findall(r"\d+|\w+", text))

    def has_the_words_of(self, index: int) -> bool:
        return self._closeness[index] > _SAME_WORDS or self.candidates.sentences[index].text.casefold() in self._texts

    def lacks_a_detail_of(self, index: int) -> bool:
        """Whether a sentence, however like the others, has a figure or a name that they do not."""
        text = self.candidates.sentences[index].text
        return text.casefold() not in self._texts and not self._details.issuperset(_FIGURE_OR_NAME.findall(text))
