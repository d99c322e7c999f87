"""The public functions. Their keywords mirror the command line's options; `keywords` lists them."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar, Unpack, overload

from cohorder.document import Document, Sentence
from cohorder.keywords import (
    OrderKeywords,
    ReadKeywords,
    ScoreKeywords,
    SummarizeKeywords,
    settings_of,
    summary_settings,
)
from cohorder.results import Digest, Ordering, Score, Summary

if TYPE_CHECKING:
    from cohorder.reading.sources import Sources

Measure = TypeVar("Measure", bound=Callable[[Sequence[Sentence]], float])


def read(sources: "Sources", **options: Unpack[ReadKeywords]) -> list[Document]:
    """The documents in files and folders, with the normalised text that a summary's offsets point into."""
    from cohorder.reading.sources import read_documents

    return read_documents(sources, settings_of(options, ReadKeywords, "read"))


@overload
def summarize(
    sources: "Sources", *, known: "Sources | None" = None, each: Literal[True], **options: Unpack[SummarizeKeywords]
) -> Digest: ...
@overload
def summarize(
    sources: "Sources",
    *,
    known: "Sources | None" = None,
    each: Literal[False] = False,
    **options: Unpack[SummarizeKeywords],
) -> Summary: ...
def summarize(
    sources: "Sources", *, known: "Sources | None" = None, each: bool = False, **options: Unpack[SummarizeKeywords]
) -> Summary | Digest:
    """One summary of paths and `Document`s: `summarize(Path("docs"), order="neural", words=250)`.

    `known` is what the reader has seen. With `each`, the result is a `Digest` with a story for every document.
    """
    from cohorder.pipeline.digest import digest_sources
    from cohorder.pipeline.summarize import summarize_sources

    settings = summary_settings(options, each, "summarize")
    return digest_sources(sources, known, settings) if each else summarize_sources(sources, known, settings)


def digest(
    sources: "Sources", *, known: "Sources | None" = None, each: bool = False, **options: Unpack[SummarizeKeywords]
) -> Digest:
    """The stories among mixed documents, the largest first, each with a summary of 100 words unless told otherwise."""
    from cohorder.pipeline.digest import digest_sources, for_stories

    return digest_sources(sources, known, for_stories(summary_settings(options, each, "digest")))


def order(
    sentences: str | Iterable[str], sources: "Sources | None" = None, **options: Unpack[OrderKeywords]
) -> Ordering:
    """Reorders a list of sentences, kept as they are, or one string, whose structure is kept."""
    from cohorder.pipeline.order import order_texts
    from cohorder.pipeline.texts import make_text
    from cohorder.reading.sources import read_corpus

    settings = settings_of(options, OrderKeywords, "order")
    corpus = read_corpus(sources, settings) if sources else None
    return order_texts([make_text(sentences, settings, corpus=corpus)], settings)[0]


def score(sentences: str | Iterable[str], sources: "Sources | None" = None, **options: Unpack[ScoreKeywords]) -> Score:
    """Scores a list of sentences, kept as they are, or one string, which is split first.

    With `sources`, it also finds each sentence's support, and the names and figures that they lack.
    """
    from cohorder.pipeline.score import score_texts
    from cohorder.pipeline.texts import make_text
    from cohorder.reading.sources import read_corpus

    settings = settings_of(options, ScoreKeywords, "score")
    corpus = None if sources is None else read_corpus(sources, settings)
    return score_texts([make_text(sentences, settings, corpus=corpus)], settings)[0]


def fitness_feature(name: str, *, sign: int = 1, weight: float = 1.0) -> Callable[[Measure], Measure]:
    """Registers a function of an order's sentences, worth from 0 to 1, for use in `fitness={name: ...}`.

    `sign` and `weight` apply where `fitness` maps the name to None.
    """
    from cohorder.ordering.genetic.registry import register

    def decorate(measure: Measure) -> Measure:
        register(name, measure, sign, weight)
        return measure

    return decorate
