"""The faults that each sentence would have after some others, and what must come before what to avoid them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cohorder.analysis.review import Review
from cohorder.analysis.words import stem, terms
from cohorder.document import Corpus, Sentence
from cohorder.draft import Risk
from cohorder.extraction.surroundings import junk_in_context

_AS_GOOD = 0.05
DOUBTFUL = 0.5
# Reports of one event are often dated a day apart.
_SAME_NEWS_DAYS = 1
# "The law" of another week's report is often another law. benchmarks/referents.py checks this.
LEAST_TRUST = 0.4


class Chances(NamedTuple):
    """The probability of each kind of fault, for each sentence."""

    junk: np.ndarray
    stranded: np.ndarray
    unintroduced: np.ndarray
    repeat: np.ndarray

    def of_none(self) -> np.ndarray:
        return np.prod(1 - np.array(self), axis=0)


class Risks:
    """`sentences` are those of `review`, in source order. `told` lists, by index, the sentences so far.

    `is_cut` marks those that are stranded wherever they stand. `by_date` says that the order will be by date.
    """

    def __init__(
        self,
        sentences: Sequence[Sentence],
        review: Review,
        corpus: Corpus,
        is_cut: np.ndarray | bool = False,
        *,
        by_date: bool = False,
    ) -> None:
        self.sentences, self.review, self.is_cut = sentences, review, is_cut
        self.junk = junk_in_context(sentences, review, corpus.language)
        self.follows = np.array([at > 0 and each.follows(sentences[at - 1]) for at, each in enumerate(sentences)])
        texts = np.array([each.text.casefold() for each in sentences], dtype=object)
        self.same = np.where(texts[:, None] == texts[None], 1.0, review.same)

        days = np.array([date.toordinal() if (date := corpus.date_of(each)) else np.nan for each in sentences])
        self.days, self.is_later_news = days, days[None] - days[:, None] > _SAME_NEWS_DAYS
        turns = np.nan_to_num(days, nan=np.inf)
        is_later = turns[None] > turns[:, None] if by_date else self.is_later_news
        documents = np.array([each.document for each in sentences])
        is_further_down = np.triu(documents[:, None] == documents[None])
        # Counting on these would tie the summary to an order that runs against its sources.
        self.introduces = review.introduces * ~(is_later | is_further_down)[:, None]
        if self.is_later_news.any():
            trust = _chance_of_one_thing(sentences, review.referents, corpus.language)
            self.introduces *= np.where(self.is_later_news.T[:, None], trust[:, :, None], 1)

    def after(self, told: Sequence[int]) -> Chances:
        is_led = self.follows & (np.arange(len(self.follows)) - 1 == (told[-1] if told else -2))
        return Chances(
            junk=self.junk,
            stranded=np.maximum(self.review.leans * ~is_led, self.is_cut),
            unintroduced=1 - (1 - self._unknown(told)).prod(axis=1),
            repeat=self.same[:, list(told)].max(axis=1, initial=0),
        )

    def likely(self, index: int, told: Sequence[int]) -> Risk | None:
        chances = {kind: each[index] for kind, each in self.after(told)._asdict().items()}
        kind = next((kind for kind, chance in chances.items() if chance > DOUBTFUL), None)
        if kind == "unintroduced":
            return Risk(kind, word=self.review.referents[index][self._unknown(told)[index].argmax()])
        if kind == "repeat":
            return Risk(kind, repeated=self.sentences[max(told, key=self.same[index].__getitem__)])
        return Risk(kind) if kind else None

    def bonds(self, plan: Sequence[int], least: float) -> list[tuple[int, int]]:
        """Neighbours in the plan of which the second must stay directly after the first."""
        return [
            (first, second)
            for first, second in pairwise(plan)
            if second == first + 1 and self.follows[second] and self.review.leans[second] > least
        ]

    def prerequisites(self, plan: Sequence[int], least: float) -> list[tuple[int, int]]:
        """Pairs of which the first introduces something that the second takes as known. The plan keeps them all."""
        pairs: set[tuple[int, int]] = set()
        for turn, index in enumerate(plan[1:], 1):
            for gains in self.review.assumes[index][:, None] * self.introduces[index][:, list(plan[:turn])]:
                if gains.max() > least:
                    pairs.add((plan[np.flatnonzero(gains >= gains.max() - _AS_GOOD)[0]], index))
        return sorted(pairs)

    def _unknown(self, told: Sequence[int]) -> np.ndarray:
        """(sentences, referents): taken as known, and not yet introduced."""
        return self.review.assumes * (1 - self.introduces[:, :, list(told)].max(axis=2, initial=0))


def _chance_of_one_thing(
    sentences: Sequence[Sentence], referents: Sequence[Sequence[str]], language: str
) -> np.ndarray:
    """(sentences, referents): that an older report means the same by it, as by a name or the story's subject."""
    used = {(term, each.document) for each in sentences for term in terms(each.text, language)}
    users, reports = Counter(term for term, _ in used), len({each.document for each in sentences})
    spread = [[1 if word[:1].isupper() else users[stem(word, language)] / reports for word in own] for own in referents]
    return LEAST_TRUST + (1 - LEAST_TRUST) * np.array(spread)
