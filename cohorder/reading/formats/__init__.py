"""One reader a file format. Each is imported only when a file needs it."""

import re
from dataclasses import dataclass, field
from typing import Any

from cohorder.characters import count_words
from cohorder.reading.blocks import ends_sentence

_FIGURES = re.compile(r"[-−–+]?\d[\d,–\- ]*")
_REFERENCE = re.compile(r"\[[^\[\]]{1,20}\]|[*†‡]+")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_FEWEST_WORDS = 6


@dataclass
class Content:
    """What a format's reader found. `saved_date` is when the file was made, a weaker sign than `stated_date`.

    `written` is the whole of a text or Markdown file, as it was. `pages` is the same text as `blocks`, by page.
    """

    blocks: list[str] = field(default_factory=list)
    headings: set[str] = field(default_factory=set)
    title: str | None = None
    stated_date: str = ""
    saved_date: str = ""
    name: str | None = None
    written: str | None = None
    is_markdown: bool = False
    url: str | None = None
    pages: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)

    def add(self, text: str, *, heading: bool = False, bullet: bool = False, numbered: bool = False) -> None:
        block = " ".join(text.split())
        if not block:
            return
        if heading:
            self.headings.add(block)
        elif numbered:
            block = f"{self._next_number()}. {block}"
        elif bullet:
            block = f"- {block}"
        self.blocks.append(block)

    def _next_number(self) -> int:
        """Two digits at most, as more would be read as a year or a figure."""
        last = re.match(r"(\d\d?)\. ", self.blocks[-1]) if self.blocks else None
        return int(last[1]) % 99 + 1 if last else 1


def is_prose(text: str) -> bool:
    """As against a datum, a label or code."""
    return ends_sentence(text.strip()) and count_words(text) >= _FEWEST_WORDS


def raised(before: str, text: str) -> str:
    """Superscript `text` as plain text: 10⁴, never 104. A reference mark after punctuation is dropped."""
    mark = text.strip()
    is_figure = bool(_FIGURES.fullmatch(mark))
    if _REFERENCE.fullmatch(mark) or (is_figure and before.endswith((*".,;:!?”’", '"'))):
        return " " * text.endswith(" ")
    return text.translate(_SUPERSCRIPTS) if is_figure else text
