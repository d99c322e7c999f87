"""A cluster's sentence labels, carried over to our own sentences, and the faults that they show in a summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cohorder.characters import plain
from cohorder.document import Sentence
from cohorder.errors import CohorderError
from cohorder.reading.jsonl import Row

FAULTS = ("junk", "stranded", "unintroduced", "repeat")


@dataclass(frozen=True)
class Referent:
    what: str
    introduced_by: frozenset[int]
    assumed_by: frozenset[int]


@dataclass(frozen=True)
class Labels:
    """Numbers point into `documents` and `texts`, the labelled sentences. corpora/README.md defines each label."""

    documents: tuple[int, ...]
    texts: tuple[str, ...]
    junk: frozenset[int]
    leans: frozenset[int]
    referents: tuple[Referent, ...]
    same: tuple[frozenset[int], ...]
    opens: frozenset[int] | None = None
    key: frozenset[int] | None = None

    @classmethod
    def of(cls, row: Row) -> "Labels":
        try:
            spans = row["sentences"]
            return cls(
                tuple(document for document, _, _ in spans),
                tuple(row["documents"][document]["text"][start:end] for document, start, end in spans),
                frozenset(row["junk"]),
                frozenset(row["leans"]),
                tuple(
                    Referent(each["what"], frozenset(each["introduced_by"]), frozenset(each["assumed_by"]))
                    for each in row["referents"]
                ),
                tuple(map(frozenset, row["same"])),
                **{name: frozenset(row[name]) for name in ("opens", "key") if name in row},
            )
        except (LookupError, TypeError, ValueError):
            raise CohorderError(
                'A labelled row needs "sentences", each as [document, start, end], and the lists "junk", "leans", '
                '"referents" and "same".'
            ) from None

    def parts_of(self, sentence: Sentence) -> list[int]:
        """The labelled sentences that ours holds half or more of; or else the one that it is mostly from.

        The two may be split and spaced differently, so only letters and digits are compared.
        """
        letters, owners = self._letters.get(sentence.document or 0, ("", np.zeros(0, int)))
        wanted = _letters_of(sentence.text)
        start = letters.find(wanted) if wanted else -1
        if start < 0:
            return []
        parts, shares = np.unique(owners[start : start + len(wanted)], return_counts=True)
        mostly_held = parts[2 * shares >= np.bincount(owners)[parts]]
        return mostly_held.tolist() or [int(parts[shares.argmax()])]

    def faults(self, summary: Sequence[Sentence]) -> list[str | None]:
        """Each sentence's first fault among `FAULTS`, if it has one. A sentence outside the labels counts as junk."""
        found: list[str | None] = []
        told: list[int] = []
        for parts in map(self.parts_of, summary):
            found.append(self._fault(parts, told))
            told += parts
        return found

    def _fault(self, parts: list[int], told: list[int]) -> str | None:
        if self.junk.issuperset(parts):
            return "junk"
        if parts[0] in self.leans and not (told and told[-1] == parts[0] - 1):
            return "stranded"
        for referent in self.referents:
            if referent.assumed_by.intersection(parts) and referent.introduced_by.isdisjoint(told + parts):
                return "unintroduced"
        is_repeat = any(group.intersection(parts) and group.intersection(told) for group in self.same)
        return "repeat" if is_repeat else None

    @cached_property
    def _letters(self) -> dict[int, tuple[str, np.ndarray]]:
        """For each document, its labelled letters, and the sentence that each belongs to."""
        found = {}
        for document in set(self.documents):
            numbers = np.flatnonzero(np.array(self.documents) == document)
            pieces = [_letters_of(self.texts[number]) for number in numbers]
            found[document] = "".join(pieces), np.repeat(numbers, [len(piece) for piece in pieces])
        return found


def _letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, plain(text))).casefold()
