"""Fills a budget with salient sentences that add something and can be understood where they will stand."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.dependence import People
from cohorder.extraction.budget import Budget
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.repetition import Said

_UNINTRODUCED, _WEAK = 0.6, 0.3
# Shares of a word budget: the last is not spent on a fragment, and the very last not on an aside.
_LAST_WORDS, _VERY_LAST_WORDS = 0.3, 0.14
_ASIDE = 0.5
_SAME_SOURCE = 1.0
_LONGEST_CHAIN = 3
_SHORTLIST = 150
_MOST_FRUITLESS_SHORTLISTS = 20


@dataclass
class _Facts:
    """Worked out only for sentences that come into question."""

    cost: int
    leans: bool
    completion: int | None
    is_weak: bool
    introduced: set[str]
    assumed: set[str]


class Selection:
    """A unit is a sentence with the neighbours that it cannot do without; the best that fits is taken in turn."""

    def __init__(self, candidates: Candidates, salience: np.ndarray, budget: Budget, analyser: Analyser) -> None:
        self.candidates, self.salience, self.budget, self.analyser = candidates, salience, budget, analyser
        self.ranked: list[int] = np.argsort(-salience, kind="stable").tolist()
        self.people = People(candidates.sentences[index].text for index in self.ranked[: 20 * _SHORTLIST])
        self.said = Said(candidates, analyser)
        self.chosen: dict[int, None] = {}
        self.room = budget.amount
        self.taken_from: Counter[int | None] = Counter()
        self.paraphrases: set[int] = set()
        self.introduced: set[str] = set()
        self.facts: dict[int, _Facts] = {}

    def run(self) -> list[int]:
        fruitless = 0
        for first in range(0, len(self.ranked), _SHORTLIST):
            room = self.room
            while self.room and self._take_best(self.ranked[first : first + _SHORTLIST]):
                pass
            fruitless += self.room == room
            if not self.room or self._is_within(_VERY_LAST_WORDS) or fruitless == _MOST_FRUITLESS_SHORTLISTS:
                break
        if not (self.budget.in_words and self.chosen):
            self._make_up_the_number()
        return list(self.chosen)

    def bonds(self) -> list[tuple[int, int]]:
        """Chosen pairs of which the second must directly follow the first."""
        return [
            (index - 1, index)
            for index in self.chosen
            if self._facts(index).leans and self.candidates.predecessor(index) in self.chosen
        ]

    def _is_within(self, share: float) -> bool:
        return self.budget.in_words and self.room < share * self.budget.amount

    def _take_best(self, shortlist: list[int]) -> bool:
        """Whether anything changed."""
        units = [unit for index in shortlist if (unit := self._unit(index))]
        fitting = [unit for unit in units if sum(self._facts(index).cost for index in unit) <= self.room]
        if len(fitting) < len(units) and self._is_within(_LAST_WORDS):
            fitting = [unit for unit in fitting if not any(self._facts(index).is_weak for index in unit)]
            if self._is_within(_VERY_LAST_WORDS):
                floor = _ASIDE * np.median(self.salience[list(self.chosen)])
                fitting = [unit for unit in fitting if self.salience[unit].max() >= floor]
        if not fitting:
            return False
        best = max(fitting, key=self._worth)
        if not self._demote_fragments(best):
            self.paraphrases.update(filter(self.said.has_the_meaning_of, best))
            for index in best if self.paraphrases.isdisjoint(best) else ():
                self._take(index)
        return True

    def _make_up_the_number(self) -> None:
        """The last resorts: a sentence whose neighbour is missing, then a look-alike with a detail of its own."""
        for is_acceptable in (self._is_new, self.said.lacks_a_detail_of):
            for index in self.ranked:
                fits = self.room and self.budget.cost(self.candidates.sentences[index]) <= self.room
                if fits and is_acceptable(index):
                    self._take(index)

    def _is_new(self, index: int) -> bool:
        return index not in self.paraphrases and not self.said.has_the_words_of(index)

    def _unit(self, index: int) -> list[int] | None:
        if not self._is_new(index):
            return None
        unit = [index]
        while self._facts(unit[0]).leans and (before := self.candidates.predecessor(unit[0])) not in self.chosen:
            if before is None or len(unit) == _LONGEST_CHAIN:
                return None
            unit.insert(0, before)
        while (rest := self._facts(unit[-1]).completion) is not None and rest not in self.chosen:
            unit.append(rest)
        return unit if all(map(self._is_new, unit)) else None

    def _worth(self, unit: list[int]) -> float:
        known = set(self.introduced)
        total = 0.0
        for index in unit:
            facts = self._facts(index)
            worth = self.salience[index] * (1 - self.said.closeness[index])
            total += worth * (_WEAK if facts.is_weak else 1) * (1 if facts.assumed <= known else _UNINTRODUCED)
            known |= facts.introduced
        # Of several reports on one story, each usually has news of its own.
        return (
            total / len(unit) / (1 + _SAME_SOURCE * self.taken_from[self.candidates.sentences[unit[0]].document]) ** 0.5
        )

    def _demote_fragments(self, unit: list[int]) -> bool:
        """A caption without a verb looks like prose until parsed, which only a sentence about to be taken is."""
        unchecked = [index for index in unit if not self._facts(index).is_weak]
        parses = self.analyser.nouns([self.candidates.sentences[index].text for index in unchecked])
        for index, parse in zip(unchecked, parses, strict=True):
            self._facts(index).is_weak = parse.lacks_verb
        return any(parse.lacks_verb for parse in parses)

    def _take(self, index: int) -> None:
        self.chosen[index] = None
        self.room -= self._facts(index).cost
        self.introduced |= self._facts(index).introduced
        self.taken_from[self.candidates.sentences[index].document] += 1
        self.said.add(index)

    def _facts(self, index: int) -> _Facts:
        if index not in self.facts:
            candidates, sentence = self.candidates, self.candidates.sentences[index]
            self.facts[index] = _Facts(
                cost=self.budget.cost(sentence),
                leans=candidates.leans(index),
                completion=candidates.completion(index),
                is_weak=candidates.is_weak(index),
                introduced=self.people.introduced(sentence.text),
                assumed=self.people.assumed(sentence.text),
            )
        return self.facts[index]
