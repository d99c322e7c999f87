"""The commands as tasks on rows, which `batch`, `serve` and the functions for many texts share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cohorder.document import Corpus
from cohorder.errors import CohorderError, ResourceError
from cohorder.options import Options
from cohorder.pipeline.inbox import corpus_of, within_dates
from cohorder.pipeline.order import order_texts
from cohorder.pipeline.score import score_texts
from cohorder.pipeline.summarize import summarize_corpora
from cohorder.pipeline.texts import Text, make_text
from cohorder.reading.formats.rows import row_input
from cohorder.reading.jsonl import Row
from cohorder.reading.sources import make_corpus, row_sources

# torch reports a failed device, and a failed allocation, as a RuntimeError.
_NOT_THE_ROWS_FAULT = (ResourceError, MemoryError, OSError, RuntimeError, ImportError)

Run = Callable[[Any, Options], Sequence[Any]]


class Task(NamedTuple):
    """`prepare` reads one row; `run` gives a result for each of many that were read."""

    prepare: Callable[[Row, Options], Any]
    run: Run


def row_text(row: Row, options: Options, corpus: Corpus | None = None) -> Text:
    """`corpus` serves a row with no documents of its own."""
    if row.get("documents"):
        corpus = make_corpus(row_sources(row, options), options.language)
    return make_text(row_input(row), options, corpus=corpus)


def attempt(prepare: Callable[..., Any], *given: Any) -> Any:
    """What `prepare` makes of a row, or the `CohorderError` that says why it cannot."""
    try:
        return prepare(*given)
    except Exception as error:
        return _as_row_error(error)


def outcomes(run: Run, prepared: Sequence[Any], options: Options) -> list[Any]:
    """A result or a `CohorderError` for each. What is an error already stays one."""
    results = iter(_isolating(run, [each for each in prepared if not isinstance(each, CohorderError)], options))
    return [each if isinstance(each, CohorderError) else next(results) for each in prepared]


def _as_row_error(error: Exception) -> CohorderError:
    """One strange row must not end a run; but what failed in the machine is raised, so that a rerun does the row."""
    if isinstance(error, _NOT_THE_ROWS_FAULT) and not isinstance(error, RecursionError):
        raise error
    if isinstance(error, CohorderError):
        return error
    unexpected = CohorderError(f"Unexpected {error!r}")
    unexpected.__cause__ = error
    return unexpected


def _isolating(run: Run, inputs: list[Any], options: Options) -> list[Any]:
    """Results for all inputs together; if that fails, halves are tried until the bad rows stand alone."""
    try:
        return list(run(inputs, options))
    except Exception as error:
        failure = _as_row_error(error)
    if len(inputs) == 1:
        return [failure]
    middle = len(inputs) // 2
    return _isolating(run, inputs[:middle], options) + _isolating(run, inputs[middle:], options)


def _corpus_to_summarize(row: Row, options: Options) -> Corpus:
    return corpus_of(within_dates(row_sources(row, options), options), (), options.language)


TASKS = {
    "summarize": Task(_corpus_to_summarize, summarize_corpora),
    "order": Task(row_text, order_texts),
    "score": Task(row_text, score_texts),
}
