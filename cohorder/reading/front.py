"""A document's final form: normalised text, with the title and date that its top or its name gives."""

from dataclasses import replace
from pathlib import PurePath

from cohorder.characters import count_words, plain
from cohorder.document import Document
from cohorder.reading.blocks import BULLET, ends_sentence, normalise
from cohorder.reading.dates import DateReader, could_be_date_line

_TOP_LINES = 5
_LONGEST_TITLE = 25


def finish(
    document: Document, date_order: str | None = None, *, stated_date: str = "", saved_date: str = ""
) -> Document:
    """The date is the first of: the document's own, `stated_date`, a date line, the name's, `saved_date`."""
    dates = DateReader(document.name, document.text, date_order)
    # The date line is set apart first, or unwrapping could join it to the title above it.
    lines = document.text.replace("\r\n", "\n").replace("\r", "\n").split("\n", 4 * _TOP_LINES)
    filled = [index for index, line in enumerate(lines[: 4 * _TOP_LINES]) if line.strip()][:_TOP_LINES]
    dated = next((index for index in filled if _is_date_line(lines, index, dates)), None)
    date_line = "" if dated is None else plain(lines[dated])
    if dated is not None:
        lines[dated] = f"\n{lines[dated]}\n"
    text = normalise("\n".join(lines))

    headings = {normalise(heading) for heading in document.headings} | {date_line}
    first, *rest = text.split("\n\n", 2)
    title = document.title and plain(document.title)
    if rest and first != date_line and count_words(first) <= _LONGEST_TITLE and not BULLET.match(first):
        stands_above_date = rest[0] == date_line and len(rest) > 1
        is_unpunctuated = not ends_sentence(first) and not first.endswith((":", ","))
        if first in headings or first == title or stands_above_date or is_unpunctuated:
            headings.add(first)
            title = title or first

    candidates = (
        lambda: document.date,
        lambda: stated_date and dates.stated(stated_date),
        lambda: date_line and dates.in_line(date_line),
        lambda: dates.in_value(PurePath(document.name).name),
        lambda: saved_date and dates.in_value(saved_date),
    )
    date = next((found for candidate in candidates if (found := candidate())), None)  # type: ignore[no-untyped-call]
    return replace(document, text=text, title=title, date=date, headings=frozenset(headings - {""}))


def _is_date_line(lines: list[str], index: int, dates: DateReader) -> bool:
    line = plain(lines[index][:200])
    ends_wrapped_sentence = index > 0 and ends_sentence(line) and lines[index - 1].rstrip()[-3:] in (" on", " of")
    return could_be_date_line(line) and not ends_wrapped_sentence and dates.is_date_line(line)
