"""How much each sentence would add to a summary: the weight of its word pairs that the summary does not have yet."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cohorder.analysis.vectors import count_terms
from cohorder.analysis.words import stem, words
from cohorder.characters import count_words, without_quotations
from cohorder.document import Sentence
from cohorder.extraction.settings import Settings

_GOOD_SENTENCES = 10
_FEWEST_WORDS = 8


class Content:
    """A pair weighs (its number of documents × the summed root salience of its sentences) ** `consensus`."""

    def __init__(self, sentences: Sequence[Sentence], salience: np.ndarray, language: str, settings: Settings) -> None:
        self.told_again = settings.told_again
        self.pairs = count_terms([_word_pairs(each.text, language) for each in sentences], {}).sign()
        lengths = np.array([count_words(each.text) for each in sentences])
        quoted = 1 - np.array([count_words(without_quotations(each.text)) for each in sentences]) / lengths
        documents = np.array([each.document for each in sentences])
        spread = sum(self.pairs[documents == each].sum(axis=0) > 0 for each in np.unique(documents))
        emphasis = np.sqrt(salience) * (1 + (settings.quotation - 1) * quoted.clip(0))
        self.worth = (emphasis @ self.pairs * spread) ** settings.consensus

        # A few words that many sentences share do not make a good sentence.
        densities = self.pairs @ self.worth / np.maximum(lengths, min(_FEWEST_WORDS, lengths.mean()))
        self.worth /= max(np.sort(densities)[-_GOOD_SENTENCES:].mean() * lengths.mean(), 1e-12)

    def gains(self, told: Sequence[int]) -> np.ndarray:
        worth, starts = self.worth.copy(), self.pairs.indptr
        for index in told:
            worth[self.pairs.indices[starts[index] : starts[index + 1]]] *= self.told_again
        return self.pairs @ worth


def _word_pairs(text: str, language: str) -> list[str]:
    stems = [stem(word, language) or word.casefold() for word in words(text)]
    return [" ".join(pair) for pair in pairwise(stems)] or stems
