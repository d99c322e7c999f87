"""Fills a budget with salient sentences that add something and can be understood where they will stand."""

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.dependence import People
from cohorder.analysis.words import terms
from cohorder.extraction.budget import Budget
from cohorder.extraction.candidates import Candidates

SAME_WORDS = 0.62
SAME_MEANING = 0.82
CONTAINED = 0.8
UNINTRODUCED = 0.6
WEAK = 0.3
_FULL_ENOUGH = 0.14
_FILLER = 0.5
_LONGEST_CHAIN = 3
_SHORTLIST = 150
_LONGEST_COMPARED = 200


class Selection:
    """A unit is a sentence with the neighbours that it cannot do without; the best unit that fits is taken in turn."""

    def __init__(self, candidates: Candidates, salience: np.ndarray, budget: Budget, analyser: Analyser) -> None:
        self.candidates, self.salience, self.budget, self.analyser = candidates, salience, budget, analyser
        self.chosen: dict[int, None] = {}
        self.room = budget.amount
        self.rejected: set[int] = set()
        self.closeness = np.zeros(len(salience))
        self.introduced: set[str] = set()
        self.texts_chosen: set[str] = set()
        self.meanings: list[np.ndarray] = []
        self.facts: dict[int, _Facts] = {}

    def run(self) -> list[int]:
        ranked = np.argsort(-self.salience, kind="stable").tolist()
        sentences = self.candidates.sentences
        self.people = People(sentences[index].text for index in ranked[: 20 * _SHORTLIST])
        for first in range(0, len(ranked), _SHORTLIST):
            shortlist = ranked[first : first + _SHORTLIST]
            while self.room and self._take_best(shortlist):
                pass
            if not self.room or (self.budget.in_words and self.room < _FULL_ENOUGH * self.budget.amount):
                break
        # A number of sentences is a promise, so one that leans on a missing neighbour is the last resort.
        for index in ranked if not (self.budget.in_words and self.chosen) else ():
            if self.room and index not in self.chosen and self._facts(index).cost <= self.room:
                self._try([index])
        return list(self.chosen)

    def bonds(self) -> list[tuple[int, int]]:
        """Chosen pairs of which the second must directly follow the first."""
        return [
            (index - 1, index)
            for index in self.chosen
            if self._facts(index).leans and self.candidates.predecessor(index) in self.chosen
        ]

    def _take_best(self, shortlist: list[int]) -> bool:
        units = [unit for index in shortlist if (unit := self._unit(index))]
        fitting = [unit for unit in units if sum(self._facts(index).cost for index in unit) <= self.room]
        # The last few words are better left unspent than spent on a fragment or an aside.
        if self.budget.in_words and self.chosen and self.room < 0.3 * self.budget.amount and len(fitting) < len(units):
            fitting = [unit for unit in fitting if not any(self._facts(index).is_weak for index in unit)]
        if self.budget.in_words and self.chosen and self.room < _FULL_ENOUGH * self.budget.amount:
            floor = _FILLER * np.median(self.salience[list(self.chosen)])
            fitting = [unit for unit in fitting if self.salience[unit].max() >= floor]
        return any(
            self._demote_fragments(unit) or self._try(unit) for unit in sorted(fitting, key=self._worth, reverse=True)
        )

    def _demote_fragments(self, unit: list[int]) -> bool:
        """Captions without a verb look like prose until parsed, which only a sentence about to be taken is."""
        unchecked = [facts for index in unit if not (facts := self._facts(index)).is_weak]
        for facts, parse in zip(unchecked, self.analyser.nouns([facts.text for facts in unchecked]), strict=True):
            facts.is_weak = parse.lacks_verb
        return any(facts.is_weak for facts in unchecked)

    def _unit(self, index: int) -> list[int] | None:
        if index in self.chosen:
            return None
        unit = [index]
        while self._facts(unit[0]).leans:
            before = self.candidates.predecessor(unit[0])
            if before in self.chosen:
                break
            if before is None or len(unit) == _LONGEST_CHAIN:
                return None
            unit.insert(0, before)
        while (rest := self._facts(unit[-1]).completion) is not None and rest not in self.chosen:
            unit.append(rest)
        return unit if self.rejected.isdisjoint(unit) else None

    def _worth(self, unit: list[int]) -> float:
        known = set(self.introduced)
        total = 0.0
        for index in unit:
            facts = self._facts(index)
            worth = self.salience[index] * (1 - self.closeness[index])
            total += worth * (WEAK if facts.is_weak else 1) * (1 if facts.assumed <= known else UNINTRODUCED)
            known |= facts.introduced
        return total / len(unit)

    def _try(self, unit: list[int]) -> bool:
        if repeated := {index for index in unit if self._repeats(index)}:
            self.rejected |= repeated
            return False
        vectors = self.candidates.space.vectors
        for index in unit:
            facts = self._facts(index)
            if len(self.chosen) < _LONGEST_COMPARED:
                self.meanings.append(self.analyser.meanings([facts.text])[0])
            self.chosen[index] = None
            self.room -= facts.cost
            self.introduced |= facts.introduced
            self.texts_chosen.add(facts.text.casefold())
            self.closeness = np.maximum(self.closeness, np.minimum(vectors @ vectors[[index]].toarray()[0], 1))
        return True

    def _repeats(self, index: int) -> bool:
        facts = self._facts(index)
        if index in self.rejected or facts.text.casefold() in self.texts_chosen or self.closeness[index] > 0.95:
            return True
        if not self.chosen or len(self.chosen) >= _LONGEST_COMPARED:
            return bool(self.closeness[index] > SAME_WORDS)
        alike = np.stack(self.meanings) @ self.analyser.meanings([facts.text])[0]
        for other, meaning in zip(self.chosen, alike, strict=False):
            shared = len(facts.terms & self._facts(other).terms)
            fewer = min(len(facts.terms), len(self._facts(other).terms))
            if meaning > SAME_MEANING or (fewer > 2 and shared >= CONTAINED * fewer):
                return True
        return bool(self.closeness[index] > SAME_WORDS and len(facts.terms) > 3)

    def _facts(self, index: int) -> "_Facts":
        if index not in self.facts:
            self.facts[index] = _Facts(self, index)
        return self.facts[index]


class _Facts:
    """Worked out only for sentences that come into question."""

    def __init__(self, selection: Selection, index: int) -> None:
        candidates = selection.candidates
        self.text = candidates.sentences[index].text
        self.cost = selection.budget.cost(candidates.sentences[index])
        self.leans = candidates.leans(index)
        self.completion = candidates.completion(index)
        self.is_weak = candidates.is_weak(index)
        self.terms = set(terms(self.text, candidates.corpus.language))
        self.introduced = selection.people.introduced(self.text)
        self.assumed = selection.people.assumed(self.text)
