"""Finds the commonest time words of other languages, from dateparser's tables. Nothing here knows a verb's tense."""

import datetime
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache

import regex

from cohorder.analysis.times.periods import WEEKDAYS, Mention, shifted

_RELATIVE = re.compile(r"(in )?([012]) (day|week|month|year)(?: ago)?")
# These also mean "morning", "market" or "the day after tomorrow".
_AMBIGUOUS = {"mañana", "morgen", "pazar", "परसों"}
_UNSPACED = ("zh", "ja", "th")
# Without the tense, only the name of today or yesterday is safe.
_MOST_DAYS_BACK = 1


def foreign_mentions(text: str, today: datetime.date, language: str) -> list[Mention]:
    pattern, meanings = _table(language)
    found = []
    for match in pattern.finditer(text):
        unit, steps = meanings[_folded(match[0])]
        kind = {"weekday": "weekday", "day": "day"}.get(unit, "period")
        if unit == "weekday":
            unit, steps = "day", -((today.weekday() - steps) % 7)
            has_own_date = re.match(r"[ ,(]{1,2}\d", text[match.end() :])
            if steps < -_MOST_DAYS_BACK or has_own_date:
                continue
        with suppress(ValueError, OverflowError):  # the calendar's end
            period = shifted(today, unit, steps)
            found.append(Mention(match.start(), match.end(), kind, period, period))
    return found


@cache
def _table(language: str) -> tuple[regex.Pattern[str], dict[str, tuple[str, int]]]:
    """A pattern, and each phrase's unit with its steps from today; for a weekday, with its number."""
    from dateparser.languages.loader import default_loader

    table = default_loader.get_locale({"no": "nb"}.get(language, language)).info
    senses: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for meaning, phrases in table["relative-type"].items():
        if relative := _RELATIVE.fullmatch(meaning):
            for phrase in phrases:
                senses[_folded(phrase)].add((relative[3], int(relative[2]) * (1 if relative[1] else -1)))
    for number, weekday in enumerate(WEEKDAYS):
        names = [name for name in table[weekday.lower()] if "(" not in name]
        for name in names:
            if len(name) >= max(map(len, names)) - 1:  # the rest are abbreviations
                senses[_folded(name)].add(("weekday", number))
    meanings = {phrase: each.pop() for phrase, each in senses.items() if len(each) == 1 and phrase not in _AMBIGUOUS}
    phrases = "|".join(regex.escape(each).replace("'", "['’]") for each in sorted(meanings, key=len, reverse=True))
    pattern = phrases if language in _UNSPACED else rf"(?<![\w-])(?:{phrases})(?![\w-])"
    return regex.compile(pattern, regex.I | regex.FULLCASE), meanings


def _folded(phrase: str) -> str:
    return phrase.casefold().replace("’", "'")
