"""Finds the English words that may name a time, with what they would mean in each tense."""

import datetime
import re
from contextlib import suppress

from cohorder.analysis.times.periods import MONTHS, WEEKDAYS, Mention, Period, shifted

_DAYS = {
    "the day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "this morning": 0,
    "this afternoon": 0, "this evening": 0, "the day after tomorrow": 2, "tomorrow": 1,
}  # fmt: skip
_COUNTS = (
    "a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
)  # fmt: skip
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1}
_WHICH = r"(?i:this past|this coming|last|this|next)"
_MONTH = rf"(?:(?:{'|'.join(MONTHS)})\b|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b(?![.,:]\d|%)"
_WEEKDAY = "|".join(WEEKDAYS)
_DATE = rf"(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH})"
_YEAR = rf"(?:,? (?:of |in )?(?:(?P<stated>\d{{4}}\b)|(?P<year>{_WHICH}) year\b))?"
_MENTION = re.compile(
    rf"(?<![\w@#/])(?<![Ee]very )(?<![Ee]ach )(?:(?P<day>(?i:{'|'.join(_DAYS)}))\b"
    rf"|(?:(?:(?:{_WEEKDAY}),? \(?(?:the )?)?(?P<date>{_DATE})"
    rf"|(?:(?P<which_month>{_WHICH}) )?(?P<month>{'|'.join(MONTHS)})\b(?! \d\d?\b)){_YEAR}"
    rf"|(?:(?P<which_day>{_WHICH}) )?(?P<weekday>{_WEEKDAY})\b"
    rf"|(?P<weekend>(?P<which_weekend>{_WHICH}|the) weekend)\b"
    rf"|(?P<period>(?P<which>{_WHICH}) (?P<unit>week|month|year))\b"
    rf"|(?<![-.,])(?P<ago>(?P<count>\d\d?|(?i:{'|'.join(_COUNTS)})) (?P<units>day|week|month|year)s? ago)\b)"
)
_KINDS = ("day", "date", "month", "weekday", "weekend", "period", "ago")


def english_mentions(text: str, today: datetime.date) -> list[Mention]:
    found = []
    for match in _MENTION.finditer(text):
        kind = next(kind for kind in _KINDS if match[kind])
        with suppress(ValueError, OverflowError):  # 31 June; the calendar's end
            if not match["stated"]:
                found.append(Mention(match.start(), match.end(), kind, *_readings(kind, match, today)))
    return found


def _readings(kind: str, match: re.Match[str], today: datetime.date) -> tuple[Period, Period]:
    if kind == "weekday":
        steps = WEEKDAYS.index(match["weekday"]) - today.weekday()
        return _nearest([shifted(today, "day", steps + days) for days in (-7, 0, 7)], today, match["which_day"])
    if kind == "weekend":
        return _nearest([shifted(today, "weekend", steps) for steps in (-1, 0, 1)], today, match["which_weekend"])
    if kind in ("date", "month"):
        years = [_STEPS[match["year"].lower()]] if match["year"] else [-1, 0, 1]
        return _nearest([_in_year(match[kind], today.year + steps) for steps in years], today, match["which_month"])
    if kind == "day":
        period = shifted(today, "day", _DAYS[match["day"].casefold()])
    elif kind == "period":
        period = shifted(today, match["unit"], _STEPS[match["which"].casefold()])
    else:
        count = match["count"].casefold()
        period = shifted(today, match["units"], -(int(count) if count.isdigit() else max(1, _COUNTS.index(count))))
    return period, period


def _nearest(periods: list[Period], today: datetime.date, which: str | None) -> tuple[Period, Period]:
    """The latest that has begun and the first that has not ended; "last" and "next" leave only one."""
    direction = _STEPS.get((which or "").casefold(), 0)
    if direction < 0:
        periods = [each for each in periods if each.last < today][-1:] or periods
    elif direction > 0:
        periods = [each for each in periods if each.first > today][:1] or periods
    begun = [each for each in periods if each.first <= today] or periods[:1]
    unfinished = [each for each in periods if each.last >= today] or periods[-1:]
    return begun[-1], unfinished[0]


def _in_year(words: str, year: int) -> Period:
    month = next(number for number, name in enumerate(MONTHS, 1) if name[:3] in words)
    day = re.search(r"\d+", words)
    return shifted(datetime.date(year, month, int(day[0]) if day else 1), "day" if day else "month", 0)
