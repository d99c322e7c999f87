"""Dates as people write them in metadata, date lines and file names."""

import datetime
import re

from cohorder.reading.blocks import ends_sentence
from cohorder.reading.language import detect_language
from cohorder.reporting import notice

_YEAR = r"(?:1[89]|2[01])\d\d"
_YEAR_FIRST = re.compile(rf"(?<!\d)({_YEAR})(?:[-_./年] ?(\d\d?)[-_./月] ?(\d\d?)|(\d\d)(\d\d))(?!\d)")
_YEAR_LAST = re.compile(rf"(?<![\d.])(\d\d?)([-_./]) ?(\d\d?)\2 ?({_YEAR})(?!\d)")
_HAS_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_LABEL = re.compile(r"^(?:(?:first |last )?(?:published|posted|updated|dated?)(?: on)?:? |[^\d:]{2,20}: )", re.I)
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SPELLED = re.compile(rf"(?<![a-z\d])(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH}),? {_YEAR}", re.I)
_DAY_FIRST = re.compile(rf"(?<!\d)\d\d?(?:\.|er)? (?:de )?[^\s\d]{{3,15}} (?:del? )?{_YEAR}")
_LONGEST_DATE_LINE = 80


def could_be_date_line(line: str) -> bool:
    return len(line) <= _LONGEST_DATE_LINE and bool(_HAS_YEAR.search(line))


class DateReader:
    """Reads the dates of one document. `order` is dmy or mdy where the user has said which."""

    def __init__(self, name: str, text: str, order: str | None) -> None:
        self.name, self.text, self.order = name, text, order

    def in_value(self, value: str) -> datetime.date | None:
        """The date in a metadata field or a file's name."""
        if match := _YEAR_FIRST.search(value):
            return _valid(int(match[1]), int(match[2] or match[4]), int(match[3] or match[5]))
        if match := _YEAR_LAST.search(value):
            return self._day_and_month(match)
        spaced = re.sub(r"[-_]", " ", value)
        if match := _SPELLED.search(spaced):
            return _spelled(match[0], "en")
        match = _DAY_FIRST.search(spaced)
        return _spelled(match[0], detect_language(self.text)) if match else None

    def stated(self, value: str) -> datetime.date | None:
        """Like `in_value`, for a field that is meant to be a date."""
        date = self.in_value(value)
        if date is None and not _YEAR_LAST.search(value):
            notice(f"{self.name}: cannot read the date {value[:40]!r}. Write it as YYYY-MM-DD.")
        return date

    def is_date_line(self, line: str) -> bool:
        """Whether the line is a date, perhaps with a label, a time or a byline, and not prose that mentions one."""
        if not could_be_date_line(line):
            return False
        bare = _LABEL.sub("", line).strip("(). ")
        if match := _YEAR_FIRST.search(bare) or _YEAR_LAST.search(bare) or _SPELLED.search(bare):
            rest = re.findall(r"[^\W\d]+", f"{bare[: match.start()]} {bare[match.end() :]}")
            is_set_apart = not bare[: match.start()].strip() or not re.search(r"[a-z] $", bare[: match.start()])
            labels_only = all(not word.islower() or word in ("at", "am", "pm", "a", "p", "m") for word in rest)
            if labels_only and len(rest) <= 6 and (is_set_apart or len(rest) == 1):
                return True
        language = detect_language(self.text)
        match = _DAY_FIRST.search(bare)
        if language == "en" or not match or ends_sentence(line) or len(bare.split()) > len(match[0].split()) + 4:
            return False
        return _spelled(match[0], language) is not None

    def in_line(self, line: str) -> datetime.date | None:
        return self.in_value(_LABEL.sub("", line).strip("(). "))

    def _day_and_month(self, match: re.Match[str]) -> datetime.date | None:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        readings = {"dmy": _valid(year, second, first), "mdy": _valid(year, first, second)}
        possible = {date for date in readings.values() if date}
        if len(possible) < 2:
            return next(iter(possible), None)
        if self.order is None:
            notice(f"{self.name}: the date {match[0]} is ambiguous and was not used. Give --date-order dmy or mdy.")
            return None
        return readings[self.order]


def _valid(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


def _spelled(text: str, language: str) -> datetime.date | None:
    import dateparser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    parsed = dateparser.parse(text, languages=[{"no": "nb"}.get(language, language)], settings=settings)
    return parsed.date() if parsed else None
