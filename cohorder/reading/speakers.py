"""Who is speaking: the labels of a transcript's turns, and prose in the first person."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

import regex

from cohorder.characters import without_quotations

_STAMP = r"[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?"
_WORD = r"(?:\p{Lu}[\w.'’-]*|\d{1,2})"
_LABEL = regex.compile(
    rf"^(?:{_STAMP} )?(?P<name>\p{{Lu}}[\w.'’-]*(?:,? (?:(?:de|van|von|of) )?{_WORD}){{0,5}})"
    rf"(?: \([^()\n]{{1,40}}\))?(?: {_STAMP})?:(?: |$)",
    regex.MULTILINE,
)
_LEAST_SHARE_LABELLED = 0.25
_FIRST_PERSON = {
    "en": r"(?<!War |Part |Phase |Act |Title |Type )I(?=['’]| [a-z])|[Ww]e|[Oo]urs?|[Mm]y|me|us",
    "de": r"(?i:ich|wir|uns|unser\w*|mein(?:e[mnrs]?)?)",
    "es": r"(?i:yo|nosotr[oa]s|nuestr[oa]s?)",
    "fr": r"(?i:je|j(?=['’])|nous|notre|nos)",
    "it": r"(?i:io|noi|nostr[oaie])",
    "nl": r"(?i:ik|wij|we|ons|onze)",
    "pt": r"(?i:eu|nós|noss[oa]s?)",
}


class Turn(NamedTuple):
    start: int
    speaker: str


def turns(text: str) -> list[Turn]:
    """Empty unless the text is a transcript. Labels such as "Costs:" and "Update:" do not take turns as people do."""
    found = [Turn(match.start(), match["name"]) for match in _LABEL.finditer(text)]
    uses = Counter(turn.speaker for turn in found)
    paragraphs = text.count("\n\n") + 1
    if len(uses) < 2 or len(found) < _LEAST_SHARE_LABELLED * paragraphs:
        return []
    is_all_speech = len(found) >= paragraphs - 1 and is_first_person(text, "en")
    return found if max(uses.values()) > 1 or is_all_speech else []


def turn_at(found: list[Turn], offset: int) -> Turn | None:
    number = bisect_right(found, offset, key=lambda turn: turn.start)
    return found[number - 1] if number else None


def is_first_person(text: str, language: str) -> bool:
    """Whether the writer speaks of themselves, outside any quotation."""
    words = _FIRST_PERSON.get(language)
    return bool(words and regex.search(rf"\b(?:{words})\b", without_quotations(text)))
