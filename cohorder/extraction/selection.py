"""Fills a budget from a reviewed shortlist: plans each part of it, and makes up what the plans leave wanting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cohorder.draft import Risk
from cohorder.extraction.budget import Budget
from cohorder.extraction.currency import Currency
from cohorder.extraction.planning import best_plan
from cohorder.extraction.repetition import Said
from cohorder.extraction.risks import Risks
from cohorder.extraction.worth import Brief, Worth


@dataclass(frozen=True)
class Part:
    """Candidates that the editor read together. `plan` holds the members that are taken, as indices into `indices`."""

    indices: list[int]
    risks: Risks
    currency: Currency | None = None
    plan: list[int] = field(default_factory=list)

    def told_before(self, member: int) -> list[int]:
        """The plan up to where a late addition belongs: after its predecessor in the source, or else at the end."""
        has_predecessor = self.risks.follows[member] and member - 1 in self.plan
        return self.plan[: self.plan.index(member - 1) + 1] if has_predecessor else self.plan


class Selection:
    """`chosen` has the plan's order, and each sentence's likely fault. Its indices, and the ties', are candidates'."""

    def __init__(self, brief: Brief, parts: Sequence[Part], budget: Budget) -> None:
        self.brief, self.parts, self.budget, self.settings = brief, parts, budget, brief.settings
        self.chosen: dict[int, Risk | None] = {}
        self._said = Said(brief.candidates)
        self._room = budget.amount

    def fill(self) -> None:
        costs = [np.array([self.budget.cost(each) for each in part.risks.sentences]) for part in self.parts]
        for number, part in enumerate(self.parts):
            share = costs[number].sum() / sum(each.sum() for each in costs[number:])
            self._plan(part, costs[number], round(share * self._room))
        # Sources too short to choose from are better told with a doubt than not at all.
        if not self.budget.in_words or self._room > self.budget.amount / 3:
            self._make_up()
        for part in self.parts:
            for member in part.plan:
                if part.currency and part.currency.misleads(member, part.plan):
                    self.chosen[part.indices[member]] = Risk("outdated")

    def bonds(self) -> list[tuple[int, int]]:
        return [
            (part.indices[first], part.indices[second])
            for part in self.parts
            for first, second in part.risks.bonds(part.plan, self.settings.least_bond)
        ]

    def prerequisites(self) -> list[tuple[int, int]]:
        return [
            (part.indices[first], part.indices[second])
            for part in self.parts
            for first, second in part.risks.prerequisites(part.plan, self.settings.least_prerequisite)
        ]

    def _plan(self, part: Part, costs: np.ndarray, room: int) -> None:
        worth = Worth(self.brief, part.indices, part.risks, part.currency, opens=not self.chosen)
        is_said = np.array([self._said.has_the_words_of(index) for index in part.indices])
        for member in best_plan(lambda told: np.where(is_said, -np.inf, worth.after(told)), costs, room, self.settings):
            self._take(part, member, part.plan)

    def _make_up(self) -> None:
        """The last resorts: a sentence that takes something as known; then, only to reach a number of sentences or to
        say anything at all, one that is stranded or out of date, and a look-alike with a detail of its own.
        """
        waiting = [(part, member) for part in self.parts for member in range(len(part.indices))]
        news = [each for each in waiting if each[0].risks.review.junk[each[1]] <= self.settings.most_junk]
        # Sources that seem to hold nothing but junk still get a summary, unless the rest is known.
        waiting = news if news or self.brief.candidates.corpus.known else waiting
        waiting.sort(key=lambda each: -self.brief.salience[each[0].indices[each[1]]])
        faults = (self._is_stranded, self._is_outdated, self._repeats)
        self._take_all(waiting, lambda part, member: not any(has_fault(part, member) for has_fault in faults))
        if not (self.budget.in_words and self.chosen):
            self._take_all(waiting, lambda part, member: not self._repeats(part, member))
        if not self.budget.in_words:
            self._take_all(waiting, lambda part, member: self._said.lacks_a_detail_of(part.indices[member]))

    def _take_all(self, waiting: Sequence[tuple[Part, int]], is_acceptable: Callable[[Part, int], bool]) -> None:
        """Goes round again while any is taken, since that may be the sentence that another was waiting for."""
        taken = -1
        while taken < len(self.chosen):
            taken = len(self.chosen)
            for part, member in waiting:
                if self._fits(part, member) and is_acceptable(part, member):
                    self._take(part, member, part.told_before(member))

    def _is_stranded(self, part: Part, member: int) -> bool:
        return part.risks.after(part.told_before(member)).stranded[member] > self.settings.most_stranded

    def _is_outdated(self, part: Part, member: int) -> bool:
        return bool(part.currency and part.currency.misleads(member, part.plan, self.settings.most_outdated))

    def _fits(self, part: Part, member: int) -> bool:
        return part.indices[member] not in self.chosen and self.budget.cost(part.risks.sentences[member]) <= self._room

    def _repeats(self, part: Part, member: int) -> bool:
        chance = part.risks.same[member, part.plan].max(initial=0)
        return chance > self.settings.most_repeat or self._said.has_the_words_of(part.indices[member])

    def _take(self, part: Part, member: int, told: Sequence[int]) -> None:
        """`told` is the start of the part's plan, after which the sentence goes."""
        self.chosen[part.indices[member]] = part.risks.likely(member, told)
        part.plan.insert(len(told), member)
        self._room -= self.budget.cost(part.risks.sentences[member])
        self._said.add(part.indices[member])
