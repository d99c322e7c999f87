"""What summarize, digest, order and score return. `to_dict()` gives the JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

# Under the first, a text's flow is poor and a step's is weak. From the second, a text with no fault is good.
POOR, GOOD = 0.5, 0.7


@dataclass(frozen=True)
class TextSentence:
    text: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class SourcedSentence(TextSentence):
    """`support` is the chance that the sources tell its main claim. The rest is of that source, if one is found."""

    source: str | None
    start: int | None
    end: int | None
    support: float
    url: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Time:
    """Words such as "today", by their offsets in the sentence. `date` is ISO; `shown` is for a reader."""

    text: str
    start: int
    end: int
    date: str
    shown: str = field(default="", repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "start": self.start, "end": self.end, "date": self.date}


@dataclass(frozen=True)
class SummarySentence:
    """`date`, `title`, `url` and `metadata` are its source's. `speaker` is who said it, in a transcript."""

    text: str
    source: str
    start: int
    end: int
    salience: float
    date: str | None = None
    title: str | None = None
    url: str | None = None
    page: int | None = None
    section: str | None = None
    speaker: str | None = None
    first_person: bool = False
    times: tuple[Time, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"times": [time.to_dict() for time in self.times]}


@dataclass(frozen=True)
class Transition:
    """The step that leads to `sentence`, counted from 0. `causes` says in plain words why it is weak, if it is."""

    entity_overlap: float
    cosine: float
    similarity: float
    flow: float | None
    shared_names: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    sentence: int = 1

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"shared_names": list(self.shared_names), "causes": list(self.causes)}


@dataclass(frozen=True)
class Opening:
    """How well the first sentence opens a text."""

    flow: float
    causes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scores:
    """`metrics` holds each further metric that was asked for."""

    coherence: float | None
    flow: float | None
    metrics: Mapping[str, float | None] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, float | None]:
        return {"coherence": self.coherence, "flow": self.flow, **self.metrics}


@dataclass(frozen=True)
class Fault:
    """What is wrong with a sentence, counted from 0. The message counts from 1, and ends with a remedy."""

    sentence: int
    kind: str
    message: str


@dataclass(frozen=True)
class Excerpt:
    """A sentence's source, and the text on either side of it there."""

    source: str
    title: str | None
    date: str | None
    before: str
    text: str
    after: str


@dataclass(frozen=True)
class Score:
    """`chains` lists, for each name or noun that several sentences share, the sentences that have it.

    With sources, `excerpts` has each sentence's support, or None.
    """

    source: str | None
    coherence: float | None
    flow: float | None
    sentences: tuple[TextSentence, ...]
    transitions: tuple[Transition, ...]
    signature: str
    language: str
    opening: Opening | None = None
    metrics: Mapping[str, float | None] = field(default_factory=dict, hash=False)
    chains: Mapping[str, tuple[int, ...]] = field(default_factory=dict, hash=False, repr=False)
    explained: bool = field(default=False, repr=False)
    faults: tuple[Fault, ...] = ()
    excerpts: tuple[Excerpt | None, ...] = field(default=(), repr=False)

    @property
    def scores(self) -> Scores:
        return Scores(self.coherence, self.flow, self.metrics)

    @property
    def band(self) -> str | None:
        if self.flow is None:
            return None
        return "poor" if self.flow < POOR else "fair" if self.flow < GOOD or self.faults else "good"

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            **self.scores.to_dict(),
            "band": self.band,
            "faults": [asdict(fault) for fault in self.faults],
            "sentences": [asdict(sentence) for sentence in self.sentences],
            "transitions": [transition.to_dict() for transition in self.transitions],
            "opening": self.opening and {"flow": self.opening.flow, "causes": list(self.opening.causes)},
            "signature": self.signature,
        }


@dataclass(frozen=True)
class FeatureChange:
    """One feature of the genetic orderer's fitness, from 0 to 1, before and after the search.

    `from_network` is true where its value is the graph orderer's opinion, as it is for several without sources.
    """

    name: str
    weight: float
    before: float
    after: float
    from_network: bool = False


@dataclass(frozen=True)
class Report:
    """The detail behind a result, for explanations and pages.

    It counts the sentences of `after`, which has no headings.
    `origins[k]` is the k-th one's index in `before`, or None if it was not there; `turns[k]`, its index in the result.
    `bonded` has those that depend on the sentence before them, as far as their sources show.
    """

    before: Score
    after: Score
    origins: tuple[int | None, ...]
    excerpts: tuple[Excerpt | None, ...]
    fitness: tuple[FeatureChange, ...] = ()
    bonded: frozenset[int] = frozenset()
    turns: tuple[int, ...] | None = None

    def explanation(self) -> dict[str, Any]:
        if not self.after.explained:
            return {}
        after = self.after.to_dict()
        if self.turns:
            after["transitions"] = [each | {"sentence": self.turns[each["sentence"]]} for each in after["transitions"]]
        fitness = {"fitness": [asdict(change) for change in self.fitness]} if self.fitness else {}
        return {"transitions": after["transitions"], "opening": after["opening"], **fitness}


@dataclass(frozen=True)
class Ordering:
    """`text` is Markdown if the input was, and otherwise one sentence a line.

    confidence: the mean probability that two sentences are the right way round; None if no network was asked.
    doubtful_changes: in how many parts of the text the new order was not clearly better than the input's.
    markdown: the result with its headings, lists and paragraphs; None if the input had none.
    """

    text: str
    order: str
    permutation: list[int] = field(hash=False)
    sentences: tuple[TextSentence, ...]
    scores: Scores
    scores_before: Scores
    signature: str
    report: Report = field(repr=False)
    confidence: float | None = None
    unsure: bool = False
    doubtful_changes: int = 0
    markdown: str | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return _shared_fields(self, permutation=list(self.permutation)) | {
            "confidence": self.confidence,
            "unsure": self.unsure,
            "doubtful_changes": self.doubtful_changes,
        }


@dataclass(frozen=True)
class Doubt:
    """A fault that a summary's sentence, counted from 0, is likely to have."""

    sentence: int
    kind: str
    message: str


@dataclass(frozen=True)
class Coverage:
    """How many of the documents that were read a summary draws on, and the first and last of their dates."""

    used: int
    read: int
    first_date: str | None
    last_date: str | None


@dataclass(frozen=True)
class Summary:
    """With `cite`, `citations` lists the sources in the order of their numbers.

    `doubts` is None for the baseline extractors, which look for no faults. `title` is one of the sources'.
    runs_for_days: the sources span more than two days. mixed: they tell several stories.
    nothing_new: there are no sentences, because all were known or outside the dates asked for.
    """

    text: str
    order: str
    sentences: tuple[SummarySentence, ...]
    scores: Scores
    scores_before: Scores
    signature: str
    report: Report = field(repr=False)
    citations: tuple[str, ...] = ()
    coverage: Coverage | None = None
    doubts: tuple[Doubt, ...] | None = None
    title: str | None = None
    timeline: bool = False
    runs_for_days: bool = False
    mixed: bool = False
    nothing_new: bool = False

    def to_dict(self) -> dict[str, Any]:
        return _shared_fields(self, **({"citations": list(self.citations)} if self.citations else {})) | {
            "coverage": self.coverage and asdict(self.coverage),
            "doubts": None if self.doubts is None else [asdict(doubt) for doubt in self.doubts],
            "title": self.title,
            "mixed": self.mixed,
            "nothing_new": self.nothing_new,
        }


@dataclass(frozen=True)
class Story:
    """`sources` names all its documents, of which `copies` only repeat another."""

    title: str
    sources: tuple[str, ...]
    first_date: str | None
    last_date: str | None
    summary: Summary
    copies: int = 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "sources": list(self.sources),
            "from": self.first_date,
            "to": self.last_date,
            "copies": self.copies,
            "summary": self.summary.to_dict(),
        }


@dataclass(frozen=True)
class Digest:
    """The largest story comes first; or, with `each`, every document is a story, in the order given."""

    stories: tuple[Story, ...]
    each: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join(f"{story.title}\n{story.summary.text}".rstrip() for story in self.stories)

    @property
    def sentences(self) -> tuple[SummarySentence, ...]:
        return tuple(sentence for story in self.stories for sentence in story.summary.sentences)

    @property
    def nothing_new(self) -> bool:
        return all(story.summary.nothing_new for story in self.stories)

    def to_dict(self) -> dict[str, Any]:
        return {"stories": [story.to_dict() for story in self.stories]}


def _shared_fields(result: Ordering | Summary, **own: Any) -> dict[str, Any]:
    return {
        "text": result.text,
        "order": result.order,
        **own,
        "sentences": [sentence.to_dict() for sentence in result.sentences],
        "scores": result.scores.to_dict(),
        "scores_before": result.scores_before.to_dict(),
        **result.report.explanation(),
        "signature": result.signature,
    }
