"""Stretches of the calendar, and the words that may name one."""

import calendar
import datetime
from dataclasses import dataclass

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True)
class Period:
    """`unit` is day, weekend, week, month or year."""

    first: datetime.date
    last: datetime.date
    unit: str

    @property
    def iso(self) -> str | None:
        """The smallest day, month or year that holds it all."""
        lengths = {"day": (10,), "year": (4,)}.get(self.unit, (7, 4))
        first, last = self.first.isoformat(), self.last.isoformat()
        return next((first[:length] for length in lengths if first[:length] == last[:length]), None)

    def spelled(self, language: str) -> str:
        """For a reader. Only English gets month names."""
        if self.unit in ("week", "weekend"):
            first, last = spelled_day(self.first, language), spelled_day(self.last, language)
            return f"{self.unit} of {first}" if language == "en" else f"{first} – {last}"
        if language != "en" or self.unit == "year":
            return self.iso or ""
        day = spelled_day(self.first, language)
        return day if self.unit == "day" else day.partition(" ")[2]


@dataclass(frozen=True)
class Mention:
    """Words that may name a time. They mean `past` or `future`, which are equal where the tense makes no difference.

    kind: day (today), weekday, date (July 4), month (July), weekend, period (last week) or ago.
    """

    start: int
    end: int
    kind: str
    past: Period
    future: Period


def spelled_day(day: datetime.date, language: str) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}" if language == "en" else day.isoformat()


def shifted(today: datetime.date, unit: str, steps: int) -> Period:
    """The period that is `steps` after the one that holds `today`. A week starts on Monday, and holds its weekend."""
    if unit == "year":
        return Period(datetime.date(today.year + steps, 1, 1), datetime.date(today.year + steps, 12, 31), unit)
    if unit == "month":
        year, month = divmod(12 * today.year + today.month - 1 + steps, 12)
        first = datetime.date(year, month + 1, 1)
        return Period(first, first.replace(day=calendar.monthrange(year, month + 1)[1]), unit)
    if unit == "day":
        day = today + datetime.timedelta(steps)
        return Period(day, day, unit)
    monday = today + datetime.timedelta(7 * steps - today.weekday())
    return Period(monday + datetime.timedelta(5 if unit == "weekend" else 0), monday + datetime.timedelta(6), unit)
