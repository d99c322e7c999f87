"""Which parts of a text may change places, and the text once they have."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Piece:
    """A stretch that moves whole, unless it is pinned: its `characters` in the Markdown, and its `sentences`."""

    characters: range
    sentences: range
    is_pinned: bool = False


@dataclass(frozen=True)
class Paragraph:
    """A piece for each sentence, or for several that emphasis or a link holds together.

    `is_pinned` is for the paragraph as a whole, such as one that introduces a list.
    """

    pieces: tuple[Piece, ...]
    is_pinned: bool

    def whole(self) -> Piece:
        first, last = self.pieces[0], self.pieces[-1]
        characters = range(first.characters.start, last.characters.stop)
        return Piece(characters, range(first.sentences.start, last.sentences.stop), self.is_pinned)


# Stands among a section's paragraphs for a list, table, quotation or code, which no prose may cross.
BARRIER = Paragraph((Piece(range(0), range(0), is_pinned=True),), is_pinned=True)

# Pieces that may take each other's places, and such pieces with their new order.
Group = tuple[Piece, ...]
Move = tuple[Group, Sequence[int]]


@dataclass(frozen=True)
class Layout:
    """`markdown` is the input itself if `is_given`, and otherwise was made from it. `lists` are those with bullets."""

    markdown: str
    is_given: bool
    sections: Sequence[Sequence[Paragraph]]
    lists: Sequence[Group]

    def groups(self, unit: str) -> list[Group]:
        rows = [row for section in self.sections for row in _rows(section, unit)]
        if unit != "paragraph":
            rows += self.lists
        stretches = [tuple(pieces) for row in rows for is_pinned, pieces in groupby(row, _is_pinned) if not is_pinned]
        return [stretch for stretch in stretches if len(stretch) > 1]

    def rewritten(self, moves: Iterable[Move]) -> str:
        spans = [([piece.characters for piece in group], order) for group, order in moves]
        return "".join(_rearranged(list(self.markdown), spans))


def permutation(count: int, moves: Iterable[Move]) -> list[int]:
    """The new order of all the text's sentences."""
    return _rearranged(list(range(count)), [([piece.sentences for piece in group], order) for group, order in moves])


def _rows(section: Sequence[Paragraph], unit: str) -> Iterator[Sequence[Piece]]:
    wholes = [paragraph.whole() for paragraph in section]
    if unit == "paragraph" or all(len(whole.sentences) <= 1 for whole in wholes):
        yield wholes
    elif unit == "sentence":
        yield [piece for paragraph in section for piece in paragraph.pieces]
    else:
        yield from (paragraph.pieces for paragraph in section)


def _is_pinned(piece: Piece) -> bool:
    return piece.is_pinned


def _rearranged(items: list[Item], moves: Sequence[tuple[Sequence[range], Sequence[int]]]) -> list[Item]:
    """Whatever lies between two spans stays between the spans that take their places."""
    # A move keeps its stretch's length, so doing nested lists first leaves the outer ones' offsets true.
    for spans, order in sorted(moves, key=lambda move: move[0][-1].stop - move[0][0].start):
        stretch: list[Item] = []
        end = spans[0].start
        for slot, index in zip(spans, order, strict=True):
            stretch += items[end : slot.start] + items[spans[index].start : spans[index].stop]
            end = slot.stop
        items[spans[0].start : end] = stretch
    return items
