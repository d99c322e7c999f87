"""What every orderer is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Protocol

from cohorder.document import Corpus, Sentence


@dataclass(frozen=True, eq=False)
class Draft:
    """Sentences to be ordered.

    corpus: their sources, if known. salience: each one's, if known.
    bonds: pairs of which the second must directly follow the first. opening: a sentence that must come first.
    costs, budget: for an orderer that also selects, each sentence's size and the most that they may add up to.
    """

    sentences: tuple[Sentence, ...]
    corpus: Corpus | None = None
    salience: tuple[float, ...] | None = None
    bonds: tuple[tuple[int, int], ...] = ()
    opening: int | None = None
    costs: tuple[int, ...] | None = None
    budget: int | None = None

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
        """`order`, with each chain gathered where its first sentence stands and the opening in front."""
        chains = {chain[0]: chain for chain in self.chains()}
        heads = sorted((index for index in order if index in chains), key=lambda index: index != self.opening)
        return [index for head in heads for index in chains[head]]

    def within_budget(self, chains: Sequence[list[int]]) -> list[int]:
        """The sentences of each chain in turn that still fits; failing any, the first sentence that does."""
        costs, room = self.costs, self.budget
        if costs is None or room is None:
            return [index for chain in chains for index in chain]
        taken: list[int] = []
        for chain in chains:
            if (cost := sum(costs[index] for index in chain)) <= room:
                taken += chain
                room -= cost
        return taken or [index for chain in chains for index in chain if costs[index] <= room][:1]

    def rearranged(self, order: Sequence[int]) -> "Draft":
        places = {index: place for place, index in enumerate(order)}
        return replace(
            self,
            sentences=tuple(self.sentences[index] for index in order),
            salience=self.salience and tuple(self.salience[index] for index in order),
            costs=self.costs and tuple(self.costs[index] for index in order),
            bonds=tuple(sorted((places[first], places[second]) for first, second in self.bonds)),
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
        """For each draft, its sentences' indices in their new order, true to its bonds and its opening."""
        ...
