"""Documents and the sentences cut from them."""

import datetime
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from cohorder.errors import CohorderError

SentenceKind = Literal["prose", "heading", "bullet"]
_LONGEST_SINGLE_EVENT_DAYS = 2


@dataclass(frozen=True)
class Document:
    """One article. `date` may be given as a date, a datetime or an ISO string.

    `headings` are the lines of `text` that its file marked as headings or captions.
    `pages` has the offset in `text` at which each page of a PDF starts.
    `metadata` is the caller's own, and comes back with each sentence that is drawn from the document.
    """

    text: str
    name: str = ""
    date: datetime.date | None = None
    title: str | None = None
    headings: frozenset[str] = field(default=frozenset(), repr=False)
    url: str | None = None
    pages: tuple[int, ...] = field(default=(), repr=False)
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise CohorderError(f"A document's text must be a string, not {type(self.text).__name__}.")
        object.__setattr__(self, "name", "" if self.name is None else str(self.name))
        object.__setattr__(self, "title", str(self.title) if self.title else None)
        object.__setattr__(self, "url", str(self.url).strip() if self.url else None)
        if not isinstance(self.metadata, Mapping | None):
            raise CohorderError(f"A document's metadata must be a mapping, not {type(self.metadata).__name__}.")
        object.__setattr__(self, "metadata", dict(self.metadata or {}))
        if self.date is not None:
            object.__setattr__(self, "date", _as_date(self.date))

    def page_at(self, offset: int) -> int | None:
        """Counted from 1, as a PDF viewer does."""
        return bisect_right(self.pages, offset) or None


def run_for_days(documents: Iterable[Document]) -> bool:
    """Whether the documents span so long that a word such as "today" needs its date."""
    dates = [each.date for each in documents if each.date]
    return bool(dates) and (max(dates) - min(dates)).days > _LONGEST_SINGLE_EVENT_DAYS


def _as_date(value: object) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(value).strip()).date()
    except ValueError:
        raise CohorderError(f"Cannot read the date {value!r}. Write it as YYYY-MM-DD.") from None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence and where it stands in its source. `document` is None for one whose source is unknown.

    `text` is as the models read it. `given` is the caller's own string, where that must come back unchanged.
    """

    text: str
    document: int | None = None
    position: int = 0
    start: int = 0
    end: int = 0
    paragraph: int = 0
    kind: SentenceKind = "prose"
    given: str | None = field(default=None, repr=False)

    @property
    def shown(self) -> str:
        return self.text if self.given is None else self.given

    def follows(self, other: "Sentence") -> bool:
        """Whether `other` stands directly before this sentence in their source."""
        return self.document is not None and self.document == other.document and self.position == other.position + 1


@dataclass(frozen=True)
class Corpus:
    """Normalised documents with all their sentences, in source order. The reader has seen the `known` sentences."""

    documents: tuple[Document, ...]
    sentences: tuple[Sentence, ...]
    language: str
    known: tuple[str, ...] = ()

    @cached_property
    def runs_for_days(self) -> bool:
        return run_for_days(self.documents)

    def date_of(self, sentence: Sentence) -> datetime.date | None:
        return None if sentence.document is None else self.documents[sentence.document].date

    def chronology(self, sentence: Sentence) -> tuple[datetime.date, int, int]:
        """A sort key: by date, with undated documents last, then as the sources have it."""
        return self.date_of(sentence) or datetime.date.max, sentence.document or 0, sentence.position

    def place(self, sentence: Sentence) -> int:
        """A sentence's position, counted from its document's first sentence that is no title or date line."""
        return max(0, sentence.position - self._lead_positions.get(sentence.document, 0))

    @cached_property
    def _lead_positions(self) -> dict[int | None, int]:
        return {each.document: each.position for each in reversed(self.sentences) if each.kind != "heading"}
