"""What every orderer is given, and what it must do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Protocol

import numpy as np

from cohorder.document import Corpus, Sentence


@dataclass(frozen=True, eq=False)
class Draft:
    """Sentences to be ordered.

    corpus: their sources, if known. salience: each one's, if known.
    bonds: pairs of which the second must directly follow the first. opening: a sentence that must come first.
    prerequisites: pairs of which the first introduces something that the second takes as known, so comes before it.
    costs, budget: for an orderer that also selects, each sentence's size and the most that they may add up to.
    """

    sentences: tuple[Sentence, ...]
    corpus: Corpus | None = None
    salience: tuple[float, ...] | None = None
    bonds: tuple[tuple[int, int], ...] = ()
    opening: int | None = None
    costs: tuple[int, ...] | None = None
    budget: int | None = None
    prerequisites: tuple[tuple[int, int], ...] = ()

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    def chains(self) -> list[list[int]]:
        """The runs of bonded sentences, each of which moves as one."""
        following = {first: second for first, second in self.bonds if second != self.opening}
        followers = set(following.values())
        chains = [[index] for index in range(len(self.sentences)) if index not in followers]
        for chain in chains:
            while chain[-1] in following:
                chain.append(following[chain[-1]])
        return chains

    def constrained(self, order: Sequence[int]) -> list[int]:
        """`order`, with the opening in front, and each chain gathered and held back until after its prerequisites."""
        ranks = {index: (index != self.opening, place) for place, index in enumerate(order)}
        chains = sorted((chain for chain in self.chains() if chain[0] in ranks), key=lambda chain: ranks[chain[0]])
        chain_of = {index: number for number, chain in enumerate(chains) for index in chain}
        waits_for: dict[int, set[int]] = defaultdict(set)
        for first, second in self.prerequisites:
            if {first, second} <= chain_of.keys() and chain_of[first] != chain_of[second]:
                waits_for[chain_of[second]].add(chain_of[first])
        if self.opening is not None:
            waits_for.pop(0, None)

        told: dict[int, None] = {}
        waiting = list(range(len(chains)))
        while waiting:
            # Prerequisites that run in a circle cannot all be kept, so the first chain goes anyway.
            ready = next((number for number in waiting if waits_for[number] <= told.keys()), waiting[0])
            waiting.remove(ready)
            told[ready] = None
        return [index for number in told for index in chains[number]]

    def within_budget(self, chains: Sequence[list[int]]) -> list[int]:
        """The sentences of each chain in turn that fits and has its prerequisites; failing any, the first that fits."""
        costs, room = self.costs, self.budget
        if costs is None or room is None:
            return [index for chain in chains for index in chain]
        taken: list[int] = []
        for chain in chains:
            needed = {first for first, second in self.prerequisites if second in chain}
            if (cost := sum(costs[index] for index in chain)) <= room and needed.issubset(taken + chain):
                taken += chain
                room -= cost
        return taken or [index for chain in chains for index in chain if costs[index] <= room][:1]

    def out_of_turn(self) -> np.ndarray:
        """(first, second): 1 where that order would put a sentence before its prerequisite."""
        table = np.zeros((len(self.sentences), len(self.sentences)))
        for first, second in self.prerequisites:
            table[second, first] = 1
        return table

    def rearranged(self, order: Sequence[int]) -> "Draft":
        places = {index: place for place, index in enumerate(order)}
        return replace(
            self,
            sentences=tuple(self.sentences[index] for index in order),
            salience=self.salience and tuple(self.salience[index] for index in order),
            costs=self.costs and tuple(self.costs[index] for index in order),
            bonds=tuple(sorted((places[first], places[second]) for first, second in self.bonds)),
            prerequisites=tuple(sorted((places[first], places[second]) for first, second in self.prerequisites)),
            opening=None if self.opening is None else places[self.opening],
        )

    def canonical_order(self) -> list[int]:
        """An order that depends on the sentences alone. A search starts from it, so the input's order cannot leak."""

        def key(index: int) -> tuple[bytes, int, int]:
            sentence = self.sentences[index]
            return sha256(sentence.text.encode()).digest(), sentence.document or 0, sentence.position

        return sorted(range(len(self.sentences)), key=key)


class Orderer(Protocol):
    def order(self, drafts: Sequence[Draft]) -> list[list[int]]:
        """For each draft, its sentences' indices in their new order, true to its ties and its opening."""
        ...
