"""The documents that a summary is asked of: those of the right dates, with what the reader knows."""

from collections.abc import Sequence
from dataclasses import replace

from cohorder.document import Corpus, Document
from cohorder.errors import CohorderError, OptionError
from cohorder.options import Options
from cohorder.reading.known import read_known
from cohorder.reading.sources import Sources, make_corpus, read_documents
from cohorder.reporting import counted, notice


def read_inbox(sources: Sources, known: Sources | None, options: Options) -> tuple[list[Document], tuple[str, ...]]:
    """The documents, and the sentences that the reader has seen."""
    seen = read_seen(known, options)
    return within_dates(read_documents(sources, options), options), seen


def read_seen(known: Sources | None, options: Options) -> tuple[str, ...]:
    if known and options.extractor.startswith("sumy"):
        raise OptionError(f"--known works with the lexrank, mrmr and lead extractors, not {options.extractor}.")
    return read_known(known, options) if known else ()


def within_dates(documents: Sequence[Document], options: Options) -> list[Document]:
    if not options.since and not options.until:
        return list(documents)
    undated = [each.name for each in documents if not each.date]
    if len(undated) == len(documents):
        raise CohorderError("--since and --until need dates, and no document has one. Put dates in the files' names.")
    if undated:
        names = ", ".join(undated[:3]) + (" and more" if len(undated) > 3 else "")
        notice(f"Left out {counted(len(undated), 'document')} with no date: {names}.")
    first, last = options.since or "0", options.until or "9999-12-31"
    return [each for each in documents if each.date and first <= each.date.isoformat() <= last]


def corpus_of(documents: Sequence[Document], known: tuple[str, ...], language: str | None) -> Corpus:
    if not documents:
        return Corpus((), (), language or "en")
    return replace(make_corpus(documents, language), known=known)
