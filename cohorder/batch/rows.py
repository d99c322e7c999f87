"""The work on one chunk of rows. It is the same wherever it runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cohorder.batch.executors import Chunk
from cohorder.document import Corpus
from cohorder.errors import CohorderError, ResourceError
from cohorder.options import Options
from cohorder.output.json import json_line
from cohorder.pipeline.inbox import corpus_of, within_dates
from cohorder.pipeline.order import order_texts
from cohorder.pipeline.score import score_texts
from cohorder.pipeline.summarize import summarize_corpora
from cohorder.pipeline.texts import Text, make_text
from cohorder.reading.formats.rows import row_input
from cohorder.reading.jsonl import Row, parse_row
from cohorder.reading.sources import make_corpus, row_documents
from cohorder.reporting import Collector, reporting_to

# torch reports a failed device, and a failed allocation, as a RuntimeError.
_NOT_THE_ROWS_FAULT = (ResourceError, MemoryError, OSError, RuntimeError, ImportError)


@dataclass(frozen=True)
class Done:
    lines: list[str]
    failed: list[bool]
    notices: list[str]


def process(task: str, options: Options, chunk: Chunk) -> Done:
    """One output line for each numbered input line."""
    prepare, run = _TASKS[task]
    identities: list[Any] = []
    outcomes: list[Any] = []
    with reporting_to(collector := Collector()):
        for number, line in chunk:
            identities.append(number)
            try:
                row = parse_row(line)
                identities[-1] = _identity(row, number)
                outcomes.append(prepare(row, options))
            except Exception as error:
                outcomes.append(CohorderError(f"Line {number}: {_as_row_error(error)}"))
        results = iter(_isolating(run, [each for each in outcomes if not isinstance(each, CohorderError)], options))
    outcomes = [each if isinstance(each, CohorderError) else next(results) for each in outcomes]
    failed = [isinstance(each, CohorderError) for each in outcomes]
    rows = [
        {"id": identity} | ({"error": str(outcome)} if is_error else outcome.to_dict())
        for identity, outcome, is_error in zip(identities, outcomes, failed, strict=True)
    ]
    return Done(list(map(json_line, rows)), failed, list(collector.notices))


def _isolating(run: Callable[[Any, Options], Sequence[Any]], inputs: list[Any], options: Options) -> list[Any]:
    """Results for all inputs together; if that fails, halves are tried until the bad rows stand alone."""
    try:
        return list(run(inputs, options))
    except Exception as error:
        failure = _as_row_error(error)
    if len(inputs) == 1:
        return [failure]
    middle = len(inputs) // 2
    return _isolating(run, inputs[:middle], options) + _isolating(run, inputs[middle:], options)


def _as_row_error(error: Exception) -> CohorderError:
    """One strange row must not end a run; but what failed in the machine is raised, so that a rerun does the row."""
    if isinstance(error, _NOT_THE_ROWS_FAULT) and not isinstance(error, RecursionError):
        raise error
    return error if isinstance(error, CohorderError) else CohorderError(f"Unexpected {error!r}")


def _identity(row: Row, number: int) -> Any:
    try:
        json_line({"id": row.get("id")})
    except ValueError:
        raise CohorderError('The "id" is a number too large to write. Put it in quotes.') from None
    return row.get("id", number)


def _corpus(row: Row, options: Options) -> Corpus:
    return make_corpus(row_documents(row, options), options.language)


def _corpus_to_summarize(row: Row, options: Options) -> Corpus:
    documents = row_documents(row, options)
    return corpus_of(within_dates(documents, options), (), options.language) if documents else _corpus(row, options)


def _text(row: Row, options: Options) -> Text:
    return make_text(row_input(row), options, corpus=_corpus(row, options) if row.get("documents") else None)


_TASKS: dict[str, tuple[Callable[[Row, Options], Any], Callable[[Any, Options], Sequence[Any]]]] = {
    "summarize": (_corpus_to_summarize, summarize_corpora),
    "order": (_text, order_texts),
    "score": (_text, score_texts),
}
