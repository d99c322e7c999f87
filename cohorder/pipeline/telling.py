"""A summary as a reader sees it: each sentence with its date, its speaker and its source."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from cohorder.analysis.times.periods import spelled_day
from cohorder.results import Summary, SummarySentence

# "On Monday's vote" and "Monday night" take their date after the whole phrase.
_REST_OF_PHRASE = re.compile(r"['’]s\b| (?:morning|afternoon|evening|night)\b(?:['’]s\b)?|-\w+")
_LONGEST_NAME, _LONGEST_SECTION = 60, 40
_SHORT_SOURCE_CHARACTERS = 10_000


@dataclass(frozen=True)
class Told:
    """`pieces` alternates the sentence's own words with the dates that follow them; `date` and `voice` go before.

    `source` counts from 1, and `where` is a page or a section of it.
    """

    date: str
    voice: str
    pieces: tuple[tuple[str, str], ...]
    source: int
    where: str

    @property
    def words(self) -> str:
        told = "".join(f"{own} [{date}]" if date else own for own, date in self.pieces)
        return f"{self.voice}: {told}" if self.voice else told

    @property
    def citation(self) -> str:
        return f"[{self.source}, {self.where}]" if self.where else f"[{self.source}]"


def told_sentences(summary: Summary, *, dates: bool, numbered: bool) -> list[Told]:
    """A `numbered` sentence has its source named already, so it need not say who "we" are."""
    sentences, language = summary.sentences, summary.report.after.language
    sources = list(dict.fromkeys(each.source for each in sentences))
    # A digest's story of one article has its date in its heading.
    has_labels = dates and (summary.timeline or not summary.coverage or summary.coverage.read > 1)
    return [
        Told(
            spelled_date(each.date, language) if has_labels else "",
            _voice(each, names_source=len(sources) > 1 and not numbered),
            _pieces(each) if dates else ((each.text, ""),),
            sources.index(each.source) + 1,
            _place(each, sentences),
        )
        for each in sentences
    ]


def summary_text(summary: Summary, *, for_reader: bool) -> str:
    """One sentence a line. A program gets them unchanged, unless it asked for more."""
    is_cited = bool(summary.citations)
    if not (for_reader or is_cited or summary.timeline):
        return "\n".join(each.text for each in summary.sentences)
    dates = summary.timeline or (for_reader and summary.runs_for_days)
    return "\n".join(
        f"{each.date + ': ' if each.date else ''}{each.words}{' ' + each.citation if is_cited else ''}"
        for each in told_sentences(summary, dates=dates, numbered=is_cited)
    )


def spelled_date(date: str | None, language: str) -> str:
    return spelled_day(datetime.date.fromisoformat(date), language) if date else "Undated"


def source_name(sentence: SummarySentence) -> str:
    return sentence.title or PurePath(sentence.source).name or sentence.source


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0].rstrip(',;:')}…"


def lacks_voice(summary: Summary) -> bool:
    """Whether a sentence is unclear without its speaker or its source."""
    return any(each.voice for each in told_sentences(summary, dates=False, numbered=False))


def _voice(sentence: SummarySentence, *, names_source: bool) -> str:
    if sentence.speaker:
        is_labelled = re.match(
            rf"[^:]{{0,12}}(?::\d\d\W*){{0,2}}{re.escape(sentence.speaker)}.{{0,55}}?:", sentence.text
        )
        return "" if is_labelled else sentence.speaker
    return f"From “{shortened(source_name(sentence), _LONGEST_NAME)}”" if sentence.first_person and names_source else ""


def _pieces(sentence: SummarySentence) -> tuple[tuple[str, str], ...]:
    pieces, start = [], 0
    for time in sentence.times:
        rest = _REST_OF_PHRASE.match(sentence.text, time.end)
        end = rest.end() if rest else time.end
        if time.shown and end > start:
            pieces.append((sentence.text[start:end], time.shown))
            start = end
    return (*pieces, (sentence.text[start:], ""))


def _place(sentence: SummarySentence, sentences: Sequence[SummarySentence]) -> str:
    """A page or a section, where the summary draws on more of the source than its start."""
    own = [each for each in sentences if each.source == sentence.source]
    if any(each.page and each.page > 1 for each in own):
        return f"p. {sentence.page}"
    is_spread = len({each.section for each in own} - {None}) > 1 or sentence.start > _SHORT_SOURCE_CHARACTERS
    return f"§ {shortened(sentence.section, _LONGEST_SECTION)}" if sentence.section and is_spread else ""
