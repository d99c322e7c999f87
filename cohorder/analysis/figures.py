"""The figures in a sentence, with the words around each that say what it counts."""

import re
import unicodedata
from typing import NamedTuple

from cohorder.analysis.times.periods import MONTHS
from cohorder.analysis.words import terms

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_UNITS.split())}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_FIGURE = re.compile(
    rf"(?<![A-Za-z\d.,])(?:(?P<digits>\d{{1,3}}(?:[,. \u202f]\d{{3}})+(?!\d)|\d{{1,15}})(?P<decimals>[.,]\d{{1,9}})?"
    rf"(?P<short>(?:{'|'.join(_SHORT_SCALES)})\b)?"
    rf"|(?P<words>(?:{_TENS.replace(' ', '|')})[- ](?:{'|'.join(_UNITS.split()[1:10])})|{'|'.join(_VALUES)})\b"
    rf"|(?P<vague>(?:{'|'.join(_SCALES)})s\b)|a(?= (?:{'|'.join(_SCALES)})\b))"
    rf"(?P<scales>(?: (?:{'|'.join(_SCALES)})\b){{0,2}})",
    re.I,
)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]}|t?\\.)?" for name in MONTHS)
_AFTER_MONTH, _BEFORE_MONTH = re.compile(rf"\b(?:{_MONTH}) $"), re.compile(rf"(?:st|nd|rd|th)? (?:{_MONTH})\b")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NEARBY_CHARACTERS = 45


class Figure(NamedTuple):
    """`value` is negative for a vague one, such as "hundreds". `about` has the stems of the nearby words."""

    value: float
    is_date: bool
    about: frozenset[str]
    span: tuple[int, int]


def figures(text: str, language: str) -> list[Figure]:
    """Figures in digits, however they are grouped; in English, those in words too."""
    found = []
    for match in _FIGURE.finditer(text):
        # "One" is more often a pronoun.
        is_pronoun = match[0].lower() == "one" and re.match(r" (?:of|another)\b|\W*$", text[match.end() :])
        if match["digits"] or (language == "en" and not is_pronoun):
            before = text[max(0, match.start() - _NEARBY_CHARACTERS) : match.start()]
            after = text[match.end() : match.end() + _NEARBY_CHARACTERS]
            is_date = _YEAR.fullmatch(match[0]) or _AFTER_MONTH.search(before) or _BEFORE_MONTH.match(after)
            about = frozenset(term for term in terms(f"{before} {after}", language) if not term.isdigit())
            found.append(Figure(_value(match), bool(is_date), about, match.span()))
    return found


def amounts(text: str, language: str) -> set[float]:
    """The values of the figures that are no part of a date."""
    return {each.value for each in figures(text, language) if not each.is_date}


def _value(match: re.Match[str]) -> float:
    if match["vague"]:
        return -_SCALES.get(match["vague"].casefold()[:-1], 1)
    value = 1.0
    if match["digits"]:
        value = float(f"{_ascii_digits(match['digits'])}.{_ascii_digits(match['decimals'] or '0')}")
        value *= _SHORT_SCALES.get((match["short"] or "").casefold(), 1)
    elif match["words"]:
        value = sum(_VALUES.get(word, 0) for word in re.split("[- ]", match["words"].casefold()))
    for scale in match["scales"].casefold().split():
        value *= _SCALES.get(scale, 1)
    return round(value, 6)


def _ascii_digits(text: str) -> str:
    return "".join(str(unicodedata.digit(each)) for each in text if each.isdecimal())
