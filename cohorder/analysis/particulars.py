"""The names and figures in a sentence, which a source can be searched for."""

import unicodedata
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Literal

import regex

from cohorder.analysis.figures import figures
from cohorder.analysis.words import stem, word_spans

# Dotted initials, such as "U.S.", are one word.
_NAME_WORD = regex.compile(r"\p{L}(?:\.\p{L}\b)+\.?|\p{L}[\p{L}\p{M}]*")
_BEFORE_A_START = regex.compile(r"(?:^|[\"“‘`(\[:.!?—]|\s')\W*$")
_HEDGE = regex.compile(r"(?i)\b(?:about|around|some|roughly|nearly|almost|over|under|than|least|approximately) \W?$")
_NEARBY_WORDS = 4


@dataclass(frozen=True)
class Particular:
    """`words` are a name's, folded. `nearby` weighs the stems on either side: the nearer, the heavier."""

    kind: Literal["name", "figure", "date"]
    text: str
    span: tuple[int, int]
    nearby: dict[str, float]
    words: tuple[str, ...] = ()
    value: float = 0
    is_hedged: bool = False

    def company(self, other: "Particular") -> float:
        """How alike the words around the two are."""
        return sum(min(weight, other.nearby.get(word, 0)) for word, weight in self.nearby.items())


def particulars(text: str, language: str, names: Set[str] | None = None) -> list[Particular]:
    """`names` are the parser's, which tell whether a sentence's first word is one, and find those in lower case.

    Without them, every word with a capital may be one.
    """
    stems = [(start, root) for start, end in word_spans(text) if (root := stem(text[start:end], language))]

    def nearby(start: int, end: int) -> dict[str, float]:
        sides = [root for at, root in stems if at < start][::-1], [root for at, root in stems if at >= end]
        ranks = range(_NEARBY_WORDS, 0, -1)
        return {side[rank - 1]: 1 / rank for rank in ranks for side in sides if rank <= len(side)}

    found = [
        Particular("name", text[start:end], (start, end), nearby(start, end), words=name_words(text[start:end]))
        for start, end in _names(text, language, names)
    ]
    for figure in figures(text, language):
        start, end = figure.span
        kind: Literal["figure", "date"] = "date" if figure.is_date else "figure"
        is_hedged = bool(_HEDGE.search(text, 0, start))
        found.append(Particular(kind, text[start:end], figure.span, nearby(start, end), (), figure.value, is_hedged))
    return sorted(found, key=lambda each: each.span)


def name_words(text: str) -> tuple[str, ...]:
    """Without case, accents or dots."""
    return tuple(
        regex.sub(r"[\p{Mn}.]", "", unicodedata.normalize("NFKD", word)).casefold() for word in _NAME_WORD.findall(text)
    )


def _names(text: str, language: str, names: Set[str] | None) -> Iterator[tuple[int, int]]:
    parsed = {word for name in names or () for word in name_words(name)}
    has_capitals = any(map(str.isupper, text[1:])) and not text.isupper() and language != "de"
    run: tuple[int, int] | None = None
    for match in _NAME_WORD.finditer(text):
        word, is_parsed = match[0], name_words(match[0])[0] in parsed
        if names is None:
            is_name = word[0].isupper()
        elif has_capitals:
            is_name = word[0].isupper() and (is_parsed or not _BEFORE_A_START.search(text, 0, match.start()))
        else:
            is_name = is_parsed
        is_title = len(word) < 3 and word.istitle() and text.startswith(".", match.end())
        if is_title or not (is_name and stem(word, language)):
            continue
        if run and text[run[1] : match.start()] not in (" ", "-"):
            yield run
            run = None
        run = (run[0] if run else match.start(), match.end())
    if run:
        yield run
