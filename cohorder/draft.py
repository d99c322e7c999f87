"""Sentences on their way to being ordered, with the ties that every order must keep."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from cohorder.document import Corpus, Sentence

Ties = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Risk:
    """A fault that is likelier than not. It concerns the `word` that is taken as known, or the sentence `repeated`."""

    kind: str
    word: str | None = None
    repeated: Sentence | None = None


@dataclass(frozen=True, eq=False)
class Draft:
    """What an extractor gives, and what an orderer takes.

    corpus: the sentences' sources, if known. salience: each one's, if known.
    bonds: pairs of which the second must directly follow the first. opening: a sentence that must come first.
    prerequisites: pairs of which the first introduces something that the second takes as known, so comes before it.
    costs, budget: for an orderer that also selects, each sentence's size and the most that they may add up to.
    risks: the sentences that have a likely fault; None where nobody looked.
    """

    sentences: tuple[Sentence, ...]
    corpus: Corpus | None = None
    salience: tuple[float, ...] | None = None
    bonds: Ties = ()
    opening: int | None = None
    costs: tuple[int, ...] | None = None
    budget: int | None = None
    prerequisites: Ties = ()
    risks: Mapping[Sentence, Risk] | None = None

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    @property
    def has_sources(self) -> bool:
        return any(sentence.document is not None for sentence in self.sentences)

    def at(self, indices: Sequence[int]) -> list[Sentence]:
        return [self.sentences[index] for index in indices]

    def runs(self) -> list[list[int]]:
        """The runs of bonded sentences, each of which moves as one."""
        following = {first: second for first, second in self.bonds if second != self.opening}
        followers = set(following.values())
        runs = [[index] for index in range(len(self.sentences)) if index not in followers]
        for run in runs:
            while run[-1] in following:
                run.append(following[run[-1]])
        return runs

    def constrained(self, order: Sequence[int]) -> list[int]:
        """`order`, with the opening in front, and each run gathered and held back until after its prerequisites."""
        priority = {index: (index != self.opening, turn) for turn, index in enumerate(order)}
        runs = sorted((run for run in self.runs() if run[0] in priority), key=lambda run: priority[run[0]])
        run_of = {index: number for number, run in enumerate(runs) for index in run}
        waits_for: dict[int, set[int]] = defaultdict(set)
        for first, second in self.prerequisites:
            if {first, second} <= run_of.keys() and run_of[first] != run_of[second]:
                waits_for[run_of[second]].add(run_of[first])
        if self.opening is not None:
            waits_for.pop(0, None)

        told: dict[int, None] = {}
        waiting = list(range(len(runs)))
        while waiting:
            # Prerequisites that form a circle cannot all be kept, so the first run goes anyway.
            ready = next((number for number in waiting if waits_for[number] <= told.keys()), waiting[0])
            waiting.remove(ready)
            told[ready] = None
        return [index for number in told for index in runs[number]]

    def within_budget(self, runs: Sequence[list[int]]) -> list[int]:
        """As much of each run in turn as fits, once it has its prerequisites; failing any, the first that fits.

        A run waits rather than drops out, or a search could shorten a summary by putting runs too early.
        """
        costs, room = self.costs, self.budget
        if costs is None or room is None:
            return [index for run in runs for index in run]
        taken: list[int] = []
        waiting = [(run, {first for first, second in self.prerequisites if second in run} - set(run)) for run in runs]
        while ready := next((each for each in waiting if each[1].issubset(taken)), None):
            waiting.remove(ready)
            for index in ready[0]:
                if costs[index] > room:
                    break
                taken.append(index)
                room -= costs[index]
        return taken or [index for run in runs for index in run if costs[index] <= room][:1]

    def most_held(self) -> int:
        """The largest number of the sentences that fit the budget."""
        if self.costs is None or self.budget is None:
            return len(self.sentences)
        return int((np.cumsum(sorted(self.costs)) <= self.budget).sum())

    def out_of_turn(self) -> np.ndarray:
        """(first, second): 1 where that order would put a sentence before its prerequisite."""
        table = np.zeros((len(self.sentences), len(self.sentences)))
        for first, second in self.prerequisites:
            table[second, first] = 1
        return table

    def rearranged(self, order: Sequence[int]) -> "Draft":
        """The sentences in `order`, which may leave some out, with the ties among them."""
        turns = {index: turn for turn, index in enumerate(order)}

        def renumbered(ties: Ties) -> Ties:
            return tuple(sorted((turns[a], turns[b]) for a, b in ties if a in turns and b in turns))

        return replace(
            self,
            sentences=tuple(self.at(order)),
            salience=self.salience and tuple(self.salience[index] for index in order),
            costs=self.costs and tuple(self.costs[index] for index in order),
            bonds=renumbered(self.bonds),
            prerequisites=renumbered(self.prerequisites),
            opening=None if self.opening is None else turns.get(self.opening),
        )

    def canonical_order(self) -> list[int]:
        """An order that depends on the sentences alone. A search starts from it, so the input's order cannot leak."""

        def key(index: int) -> tuple[bytes, int, int]:
            sentence = self.sentences[index]
            return sha256(sentence.text.encode()).digest(), sentence.document or 0, sentence.position

        return sorted(range(len(self.sentences)), key=key)
