"""What the editor is told beside the words themselves: their shape, and where they stand in the sources.

A feature is either of `shape`, known from the sentence alone, or of `context`, which training sometimes hides.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from cohorder.analysis.vectors import TermSpace, count_terms, unit_rows
from cohorder.analysis.words import stem, word_spans
from cohorder.characters import closes_earlier_quotation, leaves_quotation_open, without_quotations
from cohorder.document import Sentence

WORD_SHAPE, WORD_CONTEXT, SENTENCE_SHAPE, SENTENCE_CONTEXT, STANDING, PAIR = 6, 6, 6, 8, 7, 14
_LOOK_BACK = 40
_FARTHEST_PLACE = 30


@dataclass(frozen=True)
class Word:
    """`key` is the stem, or a stop word itself."""

    text: str
    start: int
    end: int
    key: str
    is_content: bool


def split_words(text: str, language: str) -> list[Word]:
    found = []
    for start, end in word_spans(text):
        word = text[start:end]
        root = stem(word, language)
        found.append(Word(word, start, end, root or word.casefold(), bool(root)))
    return found


class Features:
    """Of `sentences`, which are whole documents in source order, describes those whose indices are in `shortlist`."""

    def __init__(self, sentences: Sequence[Sentence], shortlist: Sequence[int], language: str) -> None:
        self.sentences, self.shortlist, self.language = sentences, shortlist, language
        self.words = cache(lambda index: split_words(sentences[index].text, language))
        self.keys = cache(lambda index: {word.key for word in self.words(index)})
        self.documents = np.array([sentences[index].document or 0 for index in shortlist])
        self.places = np.array([min(len(self._earlier(index)), _FARTHEST_PLACE) for index in shortlist])
        self.space = TermSpace.of([sentences[index].text for index in shortlist], language)
        self.cosines = (self.space.vectors @ self.space.vectors.T).toarray() * (1 - np.eye(len(shortlist)))

        self._spread = Counter(key for index in shortlist for key in self.keys(index))
        self._documents_with: dict[str, set[int | None]] = defaultdict(set)
        self._ends_a_name: set[str] = set()
        for index in shortlist:
            for key in self.keys(index):
                self._documents_with[key].add(sentences[index].document)
            self._ends_a_name |= {b.key for a, b in pairwise(self.words(index)) if _continues_name(a, b)}

    def of_words(self, index: int) -> np.ndarray:
        """(words, WORD_SHAPE + WORD_CONTEXT)."""
        sentence, words, earlier = self.sentences[index], self.words(index), self._earlier(index)
        seen = set().union(*map(self.keys, earlier))
        just_seen = self.keys(earlier[-1]) if earlier else set()
        in_lead = set().union(*map(self.keys, earlier[:2]))
        unquoted, has_case = without_quotations(sentence.text), self._has_case(index)
        rows = [
            (
                has_case and word.text[0].isupper(),
                has_case and len(word.text) > 1 and word.text.isupper(),
                not word.text.isupper() and any(map(str.isupper, word.text[1:])),
                word.text[0].isdigit(),
                word.is_content,
                unquoted[word.start] == " ",
                word.is_content and word.key in seen,
                word.is_content and word.key in just_seen,
                word.is_content and word.key in in_lead,
                word.is_content and len(self._documents_with[word.key]) > 1,
                word.is_content * min(1, math.log(self._spread[word.key]) / 3),
                word.is_content and word.text[0].isupper() and word.key in self._ends_a_name,
            )
            for word in words
        ]
        return np.array(rows, np.float32).reshape(len(words), WORD_SHAPE + WORD_CONTEXT)

    def of_sentences(self) -> np.ndarray:
        """(sentences, SENTENCE_SHAPE + SENTENCE_CONTEXT)."""
        rows = []
        in_own_document = (self.cosines * (self.documents[:, None] == self.documents[None])).max(axis=1)
        for index, place, likeness in zip(self.shortlist, self.places, in_own_document, strict=True):
            sentence, words, earlier = self.sentences[index], self.words(index), self._earlier(index)
            in_paragraph = [each for each in earlier if self.sentences[each].paragraph == sentence.paragraph]
            pairs = [(first.key, second.key) for first, second in pairwise(words)]
            shape = (
                min(1, (len(pairs) - len(set(pairs))) / 4),
                math.log1p(len(words)) / 3,
                self._has_case(index) * sum(word.text[0].isupper() for word in words) / max(1, len(words)),
                leaves_quotation_open(sentence.text),
                closes_earlier_quotation(sentence.text),
                sentence.text.count("(") != sentence.text.count(")"),
            )
            context = (
                1,  # tells context from its absence
                math.log1p(place) / 3,
                place == 0,
                place == 1,
                likeness**2,  # a caption or a teaser often echoes its article
                bool(in_paragraph),
                leaves_quotation_open(" ".join(self.sentences[each].text for each in in_paragraph)),
                bool(earlier) and self.sentences[earlier[-1]].text.endswith(":"),
            )
            rows.append(shape + context)
        return np.array(rows, np.float32)

    def standing(self) -> np.ndarray:
        """(sentences, STANDING): how much each has in common with its own document, with the others, and with leads."""
        own = self.documents[:, None] == self.documents[None]
        columns = [np.full(len(own), own.all())]
        for among in (own, ~own, np.broadcast_to(self.places < 3, own.shape)):
            cosines = self.cosines * among
            means = cosines.sum(axis=1) / np.maximum(among.sum(axis=1), 1)
            columns += [means / (means.mean() + 0.01), 2 * cosines.max(axis=1)]
        return np.stack(columns, axis=1).astype(np.float32)

    def of_pairs(self) -> np.ndarray:
        """(sentences, others, PAIR)."""
        indices = np.array(self.shortlist)
        together = self.documents[:, None] == self.documents[None]
        ahead = indices[:, None] - indices[None]
        places = np.log1p(self.places) / 3
        words = [self.words(index) for index in self.shortlist]
        terms = [[word.key for word in row if word.is_content] for row in words]
        figures = [[word.key for word in row if word.text[0].isdigit()] for row in words]
        names = [[word.key for word in row if word.is_content and word.text[0].isupper()] for row in words]
        neighbours = [[f"{a.key} {b.key}" for a, b in pairwise(row)] for row in words]
        weighted = self.space.vectors**2 @ self.space.counts.sign().T
        tables = [
            2 * self.cosines,
            self.cosines / (self.cosines.max(axis=1, keepdims=True) + 0.05),
            2 * weighted.toarray(),
            2 * _cosines(neighbours),
            np.log1p(_shared(terms)) / 2,
            np.log1p(_shared(figures)),
            np.log1p(_shared(names)),
            _cosines(names),
            together,
            together & (ahead > 0),
            together & (ahead == 1),
            together * np.log1p(np.minimum(np.abs(ahead), _FARTHEST_PLACE)) / 3,
            np.broadcast_to(places[:, None], ahead.shape),
            np.broadcast_to(places[None], ahead.shape),
        ]
        return np.stack(tables, axis=2).astype(np.float32)

    def _earlier(self, index: int) -> list[int]:
        document = self.sentences[index].document
        return [each for each in range(max(0, index - _LOOK_BACK), index) if self.sentences[each].document == document]

    def _has_case(self, index: int) -> bool:
        """Capitals mark a headline or a name, except in a text that has nothing else."""
        document = self.sentences[index].document
        nearby = self.sentences[max(0, index - 3) : index + 4]
        return not all(each.text.isupper() for each in nearby if each.document == document)


def _continues_name(first: Word, second: Word) -> bool:
    return first.is_content and first.end + 1 == second.start and first.text[0].isupper() and second.text[0].isupper()


def _shared(rows: Sequence[Sequence[str]]) -> np.ndarray:
    present = count_terms(rows, {}).sign()
    return (present @ present.T).toarray()


def _cosines(rows: Sequence[Sequence[str]]) -> np.ndarray:
    vectors = unit_rows(count_terms(rows, {}))
    return (vectors @ vectors.T).toarray()
