"""What a summary has said so far, and whether a sentence would say it again."""

import re

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.extraction.candidates import Candidates

_IDENTICAL = 0.99
_SAME_WORDS = 0.62
_SAME_MEANING = 0.82
_CONTAINED = 0.8
_FEW_TERMS = 3
# Past this many, only words are compared: a long summary, or sources that say one thing a thousand ways.
_MOST_EMBEDDED = 300
_FIGURE_OR_NAME = re.compile(r"\d+|(?<= )[A-Z]\w+")


class Said:
    """`closeness` is each candidate's greatest TF-IDF cosine with a sentence that was added."""

    def __init__(self, candidates: Candidates, analyser: Analyser) -> None:
        self.candidates, self.analyser = candidates, analyser
        self.sizes = np.diff(candidates.space.counts.indptr)
        self.closeness = np.zeros(len(self.sizes))
        self._overlaps = np.zeros(len(self.sizes), bool)
        self._present = candidates.space.counts.sign()
        self._texts: dict[str, str] = {}
        self._embedded = 0

    def add(self, index: int) -> None:
        vectors, text = self.candidates.space.vectors, self.candidates.sentences[index].text
        cosines = np.minimum(vectors @ vectors[[index]].toarray()[0], 1)
        shared = self._present @ self._present[[index]].toarray()[0]
        fewer = np.minimum(self.sizes, self.sizes[index])
        self.closeness = np.maximum(self.closeness, cosines)
        self._overlaps |= (fewer >= _FEW_TERMS) & (shared >= _CONTAINED * fewer)
        self._overlaps |= (fewer > _FEW_TERMS) & (cosines > _SAME_WORDS)
        self._texts[text.casefold()] = text

    def has_the_words_of(self, index: int) -> bool:
        return bool(self._overlaps[index]) or self._has_exactly(index)

    def has_the_meaning_of(self, index: int) -> bool:
        self._embedded += 1
        if not self._texts or self._embedded > _MOST_EMBEDDED:
            return False
        meanings = self.analyser.meanings([self.candidates.sentences[index].text, *self._texts.values()])
        return bool((meanings[1:] @ meanings[0]).max() > _SAME_MEANING)

    def lacks_a_detail_of(self, index: int) -> bool:
        """Whether a sentence, however like the others, has a figure or a name that they do not."""
        if self._has_exactly(index):
            return False
        details = _FIGURE_OR_NAME.findall(self.candidates.sentences[index].text)
        return any(not any(re.search(rf"\b{detail}\b", text) for text in self._texts.values()) for detail in details)

    def _has_exactly(self, index: int) -> bool:
        return self.closeness[index] > _IDENTICAL or self.candidates.sentences[index].text.casefold() in self._texts
