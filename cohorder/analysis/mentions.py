"""Whether documents mention a name or a figure, in any of the forms that a careful writer might give it."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import floor, log10

from cohorder.analysis.figures import figures
from cohorder.analysis.particulars import Particular, name_words
from cohorder.analysis.words import stem
from cohorder.document import Document

_CAPITALISED = re.compile(r"[A-Z]\w+(?: (?:(?:of|and|for|the) )*[A-Z]\w+)+")
_SHORTEST_ROOT = 4
# Those of plurals, and of the English words for a country and its people.
_ENDINGS = ("s", "a", "e", "i", "n", "o", "y", "an", "ia", "ns", "ans", "ese", "ian", "ic", "ish", "ians")
# The share by which a round figure may be off: bare, and after a word such as "about".
_ROUNDING, _HEDGED_ROUNDING = 0.03, 0.15


class Mentions:
    def __init__(self, documents: Sequence[Document], language: str) -> None:
        self.language = language
        dates = [f"{each.date:%A %B} {each.date.day}, {each.date.year}" for each in documents if each.date]
        self._texts = [*(each.text for each in documents), *(each.title or "" for each in documents), *dates]

    def __contains__(self, particular: Particular) -> bool:
        if particular.kind != "name":
            return any(_is_figure_of(particular, value) for value in self._values)
        acronyms = _acronyms(particular.text) & self._initials
        return _initials(particular.words) in self._acronyms or all(map(self._has_word, {*particular.words} - acronyms))

    def _has_word(self, word: str) -> bool:
        if stem(word, self.language) in self._stems or not stem(word, self.language):
            return True
        return any(_is_form_of(word, other) for other in self._words.get(word[:_SHORTEST_ROOT], ()))

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        """By their first letters."""
        found: dict[str, set[str]] = {}
        for word in name_words(" ".join({word for text in self._texts for word in text.split()})):
            found.setdefault(word[:_SHORTEST_ROOT], set()).add(word)
        return found

    @cached_property
    def _stems(self) -> set[str]:
        return {stem(word, self.language) for alike in self._words.values() for word in alike}

    @cached_property
    def _acronyms(self) -> set[str]:
        return _acronyms("\n".join(self._texts))

    @cached_property
    def _initials(self) -> set[str]:
        """Of the names that are given in full."""
        names = set(_CAPITALISED.findall("\n".join(self._texts)))
        whole = [[word.lower() for word in name.split() if word[0].isupper()] for name in names]
        return {_initials(words[first:]) for words in whole for first in range(len(words) - 1)}

    @cached_property
    def _values(self) -> set[float]:
        return {figure.value for text in self._texts for figure in figures(text, self.language)}


def stands_for(mine: Particular, theirs: Particular) -> bool:
    if (mine.kind == "name") != (theirs.kind == "name"):
        return False
    if mine.kind != "name":
        return _is_figure_of(mine, theirs.value)
    is_short_form = _initials(mine.words) in theirs.words or _initials(theirs.words) in mine.words
    return is_short_form or any(_is_form_of(word, other) for word in mine.words for other in theirs.words)


def _is_figure_of(figure: Particular, value: float) -> bool:
    """Whether the figure is this value, or this value rounded."""
    if figure.value == value or figure.kind == "date" or min(figure.value, value) <= 0:
        return figure.value == value
    digits = f"{figure.value:.9e}".partition("e")[0].replace(".", "").rstrip("0")
    last_place = 10.0 ** (floor(log10(figure.value)) - len(digits) + 1)
    return abs(figure.value - value) < min(last_place, value * (_HEDGED_ROUNDING if figure.is_hedged else _ROUNDING))


def _acronyms(text: str) -> set[str]:
    return set(name_words(" ".join(re.findall(r"\b(?:[A-Z]\.?){2,6}(?![a-z])", text))))


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words) if len(words) > 1 else ""


def _is_form_of(word: str, other: str) -> bool:
    """As "Syrian" is of "Syria", and "Italian" of "Italy"; but not "Austria" of "Australia"."""
    return not _roots(word).isdisjoint(_roots(other))


@lru_cache(maxsize=50_000)
def _roots(word: str) -> set[str]:
    roots = {word.removesuffix(ending) for ending in _ENDINGS}
    return {word} | {root for root in roots if len(root) >= _SHORTEST_ROOT}
