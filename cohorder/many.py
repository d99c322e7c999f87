"""The public functions for many texts: lazy, in batches, and in the input's order."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from cohorder.document import Document
from cohorder.errors import CohorderError, OptionError
from cohorder.keywords import OrderKeywords, ScoreKeywords, SummarizeKeywords, settings_of, summary_settings
from cohorder.options import CHUNK_ROWS, Options
from cohorder.results import Ordering, Score, Summary

if TYPE_CHECKING:
    from cohorder.reading.sources import Sources

# A mapping is a row of `cohorder batch`.
Texts = Iterable[str | Iterable[str] | Document | Mapping[str, Any]]
Inboxes = Iterable["Sources | Mapping[str, Any]"]


@overload
def summarize_many(
    inboxes: Inboxes, *, known: "Sources | None" = None, batch_size: int | None = None,
    return_errors: Literal[False] = False, **options: Unpack[SummarizeKeywords],
) -> Iterator[Summary]: ...  # fmt: skip
@overload
def summarize_many(
    inboxes: Inboxes, *, known: "Sources | None" = None, batch_size: int | None = None,
    return_errors: Literal[True], **options: Unpack[SummarizeKeywords],
) -> Iterator[Summary | CohorderError]: ...  # fmt: skip
def summarize_many(
    inboxes: Inboxes,
    *,
    known: "Sources | None" = None,
    batch_size: int | None = None,
    return_errors: bool = False,
    **options: Unpack[SummarizeKeywords],
) -> Iterator[Summary | CohorderError]:
    """A summary of each item, which is what `summarize` takes. With `return_errors`, a bad item gives its error."""
    from cohorder.pipeline.inbox import corpus_of, read_seen, within_dates
    from cohorder.pipeline.summarize import summarize_inboxes
    from cohorder.reading.sources import read_documents, row_sources

    if options.get("each"):
        raise OptionError("each is for `summarize`. Give `summarize_many` one document an item.")
    settings = summary_settings(options, False, "summarize_many")
    seen = read_seen(known, settings)

    def prepare(item: Any) -> object:
        documents = row_sources(dict(item), settings) if isinstance(item, Mapping) else read_documents(item, settings)
        return corpus_of(within_dates(documents, settings), seen, settings.language)

    batches = _batches(inboxes, batch_size, "summarize")
    return _results(batches, prepare, summarize_inboxes, settings, return_errors)


@overload
def order_many(
    texts: Texts, sources: "Sources | None" = None, *, batch_size: int | None = None,
    return_errors: Literal[False] = False, **options: Unpack[OrderKeywords],
) -> Iterator[Ordering]: ...  # fmt: skip
@overload
def order_many(
    texts: Texts, sources: "Sources | None" = None, *, batch_size: int | None = None,
    return_errors: Literal[True], **options: Unpack[OrderKeywords],
) -> Iterator[Ordering | CohorderError]: ...  # fmt: skip
def order_many(
    texts: Texts,
    sources: "Sources | None" = None,
    *,
    batch_size: int | None = None,
    return_errors: bool = False,
    **options: Unpack[OrderKeywords],
) -> Iterator[Ordering | CohorderError]:
    """`order` for each text. `sources` serve all of them; a text with its own is `{"text": ..., "documents": ...}`."""
    settings = settings_of(options, OrderKeywords, "order_many")
    return _for_texts("order", _batches(texts, batch_size, "order"), sources or None, settings, return_errors)


@overload
def score_many(
    texts: Texts, sources: "Sources | None" = None, *, batch_size: int | None = None,
    return_errors: Literal[False] = False, **options: Unpack[ScoreKeywords],
) -> Iterator[Score]: ...  # fmt: skip
@overload
def score_many(
    texts: Texts, sources: "Sources | None" = None, *, batch_size: int | None = None,
    return_errors: Literal[True], **options: Unpack[ScoreKeywords],
) -> Iterator[Score | CohorderError]: ...  # fmt: skip
def score_many(
    texts: Texts,
    sources: "Sources | None" = None,
    *,
    batch_size: int | None = None,
    return_errors: bool = False,
    **options: Unpack[ScoreKeywords],
) -> Iterator[Score | CohorderError]:
    """`score` for each text. `sources` serve all of them; a text with its own is `{"text": ..., "documents": ...}`."""
    settings = settings_of(options, ScoreKeywords, "score_many")
    return _for_texts("score", _batches(texts, batch_size, "score"), sources, settings, return_errors)


def _for_texts(
    task: str, batches: Iterator[list[Any]], sources: "Sources | None", options: Options, return_errors: bool
) -> Iterator[Any]:
    from cohorder.pipeline.rows import TASKS, row_text
    from cohorder.pipeline.texts import make_text
    from cohorder.reading.sources import read_corpus

    corpus = None if sources is None else read_corpus(sources, options)

    def prepare(item: Any) -> object:
        if isinstance(item, Mapping):
            return row_text(dict(item), options, corpus)
        return make_text(item.text if isinstance(item, Document) else item, options, corpus=corpus)

    return _results(batches, prepare, TASKS[task].run, options, return_errors)


def _batches(items: Iterable[Any], size: int | None, task: str) -> Iterator[list[Any]]:
    if isinstance(items, str | bytes | os.PathLike | Mapping) or not isinstance(items, Iterable):
        raise CohorderError(f"`{task}_many` takes many items, such as a list. For one, use `{task}`.")
    if size is not None and (not isinstance(size, int) or size < 1):
        raise OptionError("batch_size must be a whole number, 1 or more.")
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size or CHUNK_ROWS[task])), [])


def _results(
    batches: Iterator[list[Any]],
    prepare: Callable[[Any], object],
    run: Callable[[Any, Options], Any],
    options: Options,
    return_errors: bool,
) -> Iterator[Any]:
    from cohorder.pipeline.rows import attempt, outcomes

    found = (each for batch in batches for each in outcomes(run, [attempt(prepare, item) for item in batch], options))
    for index, outcome in enumerate(found):
        if isinstance(outcome, CohorderError) and not return_errors:
            raise type(outcome)(f"Item {index}: {outcome}") from outcome
        yield outcome
