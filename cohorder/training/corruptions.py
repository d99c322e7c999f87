"""Labelled sentence pairs made by damaging real text."""

import random
from collections.abc import Sequence

from cohorder.analysis.relations import Pair, Relation

Texts = Sequence[Sequence[str]]

_SHARES = {
    Relation.NEXT: 0.30, Relation.SWAPPED: 0.19, Relation.LATER: 0.21, Relation.EARLIER: 0.21, Relation.INTRUDER: 0.09,
}  # fmt: skip
_SENTENCES_USED = 12


def related_pairs(texts: Texts, count: int, chance: random.Random) -> list[tuple[Pair, Relation]]:
    examples: list[tuple[Pair, Relation]] = []
    for relation in chance.choices(list(_SHARES), list(_SHARES.values()), k=count):
        text = chance.choice(texts)[:_SENTENCES_USED]
        adjacent = relation in (Relation.NEXT, Relation.SWAPPED)
        gap = 1 if adjacent else chance.randint(2, min(len(text) - 1, 7))
        start = chance.randrange(len(text) - gap)
        first, second = text[start], text[start + gap]
        if relation in (Relation.SWAPPED, Relation.EARLIER):
            first, second = second, first
        if relation is Relation.INTRUDER:
            second = chance.choice(chance.choice(texts))
        examples.append(((first, second), relation))
    return examples


def openings(texts: Texts, count: int, chance: random.Random) -> list[tuple[Pair, bool]]:
    drawn = [(chance.choice(texts)[:_SENTENCES_USED], number % 2 == 0) for number in range(count)]
    return [((None, text[0] if is_opening else chance.choice(text[1:])), is_opening) for text, is_opening in drawn]
