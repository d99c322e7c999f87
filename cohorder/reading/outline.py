"""The sections of a corpus's documents, and who speaks in them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cohorder.characters import count_words
from cohorder.document import Corpus, Document, Sentence
from cohorder.reading.blocks import ends_sentence
from cohorder.reading.dates import could_be_date_line
from cohorder.reading.sentences import is_surely_heading
from cohorder.reading.speakers import Turn, turn_at, turns

_NUMBERED = re.compile(r"(?P<chapter>\d{1,2}|[IVX]{1,4}(?=\.))(?P<rest>(?:\.\d{1,2}){0,3})\.? (?=[^\W\d])")
CAPTION = re.compile(r"(?:Table|Fig(?:ure|\.)|Algorithm|Listing|Equation) ?\d+[.:]", re.I)
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff]|Q\d")
_NO_HEADING = re.compile(r"[@=_]|://|:$")
_LONGEST_HEADING = 12
_TOP_CHARACTERS = 300
_LARGEST_STEP = 2


class Section(NamedTuple):
    """`start` is its heading's offset. `chapter` is its number's first part, if it has a number."""

    start: int
    heading: str
    chapter: str | None


class Outline:
    """Works each document out when it is first asked about."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._sentences = {number: list(own) for number, own in groupby(corpus.sentences, lambda each: each.document)}
        self._sections: dict[int, list[Section]] = {}
        self._turns: dict[int, list[Turn]] = {}

    def sections(self, document: int) -> list[Section]:
        if document not in self._sections:
            is_alone = len(self.corpus.documents) == 1
            sentences = self._sentences.get(document, [])
            self._sections[document] = _sections(self.corpus.documents[document], sentences, is_alone)
        return self._sections[document]

    def section(self, sentence: Sentence) -> Section | None:
        sections = self.sections(sentence.document or 0)
        number = bisect_right(sections, sentence.start, key=lambda each: each.start)
        return sections[number - 1] if number else None

    def turn(self, sentence: Sentence) -> Turn | None:
        document = sentence.document or 0
        if document not in self._turns:
            self._turns[document] = turns(self.corpus.documents[document].text)
        return turn_at(self._turns[document], sentence.start)


def _sections(document: Document, sentences: Sequence[Sentence], is_alone: bool) -> list[Section]:
    """Headings that the file marks, or that are numbered. Any short line will do only in a lone text with no others."""
    lines = [each for each in _lines_of_their_own(document, sentences) if _could_name_a_section(*each, document)]
    numbered = _counting_up(lines)
    found = [(start, line) for start, line in lines if start in numbered or line in document.headings]
    if numbered:  # "Abstract" and "References" have no number; between numbered ones, a short line is a figure's label
        around = [(start, line) for start, line in lines if not min(numbered) < start < max(numbered)]
        found += [(start, line) for start, line in around if _is_bare_heading(line) and count_words(line) == 1]
    elif is_alone and not found:
        found = [(start, line) for start, line in lines if _is_bare_heading(line)]
    return [Section(start, line, numbered.get(start)) for start, line in sorted(set(found))]


def _could_name_a_section(start: int, line: str, document: Document) -> bool:
    """Not a piece of the title, a date line, a caption, a lead-in, an address or a piece of a formula."""
    is_front = start < _TOP_CHARACTERS and (line in (document.title or "") or could_be_date_line(line))
    return bool(_WORD.search(line)) and not (
        is_front or line == document.title or CAPTION.match(line) or _NO_HEADING.search(line)
    )


def _lines_of_their_own(document: Document, sentences: Sequence[Sentence]) -> list[tuple[int, str]]:
    """Whole lines that are no prose, with any number that the splitter took for a bullet."""
    lines = {}
    for sentence in sentences:
        if sentence.kind != "prose" or count_words(sentence.text) == 1:
            start = document.text.rfind("\n", 0, sentence.start) + 1
            line = document.text[start : start + 200].partition("\n")[0]
            if line in document.headings or (not ends_sentence(line) and count_words(line) <= _LONGEST_HEADING):
                lines[start] = line
    return list(lines.items())


def _counting_up(lines: Sequence[tuple[int, str]]) -> dict[int, str]:
    """The chapter of each line whose number carries on from the last. A list's items stand too close to count."""
    chapters: dict[int, str] = {}
    last, last_end = 0, -1_000
    for start, line in lines:
        match = _NUMBERED.match(line)
        if not match or line[match.end()].islower():
            continue
        number = int(match["chapter"]) if match["chapter"].isdigit() else last + 1
        is_next = last < number <= last + _LARGEST_STEP and start - last_end > 40
        if is_next or (match["rest"] and number == last):
            chapters[start], last, last_end = match["chapter"], number, start + len(line)
    return chapters if len(chapters) > 1 else {}


def _is_bare_heading(line: str) -> bool:
    return line[0].isalpha() and not line[0].islower() and not re.search(r"[\d:,]", line) and is_surely_heading(line)
