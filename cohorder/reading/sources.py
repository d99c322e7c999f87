"""Paths, folders and documents as one corpus."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cohorder import limits
from cohorder.characters import has_words
from cohorder.document import Corpus, Document, Sentence
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.files import STANDARD_INPUT, read_file, to_documents
from cohorder.reading.folders import files_in, is_new
from cohorder.reading.formats.rows import row_contents
from cohorder.reading.front import finish
from cohorder.reading.jsonl import Row
from cohorder.reading.language import main_language
from cohorder.reading.sentences import split_document
from cohorder.reporting import notice, progress

Source = str | os.PathLike[str] | Document
Sources = Source | Iterable[Source]
_Found = tuple[Document, Path | None]

# Text, but not prose. Such a file is read only when its own path is given.
_NOT_ARTICLES = {
    ".css", ".js", ".json", ".csv", ".tsv", ".svg", ".py", ".sh", ".yaml", ".yml", ".toml", ".ini", ".log", ".lock",
    ".state", ".map", ".url", ".ipynb", ".bib", ".xml",
}  # fmt: skip


def listed_sources(sources: Sources) -> list[Source]:
    listed = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str | bytes) else [sources]
    for source in listed:
        if not isinstance(source, str | os.PathLike | Document):
            raise CohorderError(f"A source must be a path or a Document, not {type(source).__name__}.")
    return listed


def read_documents(sources: Sources, options: Options) -> list[Document]:
    listed = listed_sources(sources)
    if not listed:
        raise CohorderError("No documents were given.")
    found: list[_Found] = []
    seen: set[str] = set()
    total = 0
    for source in listed:
        for document, file in _read_source(source, options, seen):
            total += len(document.text)
            if total > limits.TOTAL_CHARACTERS:
                raise limits.exceeded("The input", limits.TOTAL_CHARACTERS, "characters")
            found.append((replace(document, name=document.name or f"document {len(found) + 1}"), file))
    return _named_apart(found)


def read_corpus(sources: Sources, options: Options) -> Corpus:
    return make_corpus(read_documents(sources, options), options.language)


def row_documents(row: Row, options: Options) -> list[Document]:
    """The documents of a batch or evaluation row."""
    return _named_apart([(each, None) for each in to_documents(row_contents(row), "document", options, numbered=True)])


def row_sources(row: Row, options: Options) -> list[Document]:
    """As `row_documents`, where there must be some."""
    documents = row_documents(row, options)
    require_words(documents)
    return documents


def make_corpus(documents: Sequence[Document], language: str | None) -> Corpus:
    """Splits documents that `read_documents` returned."""
    require_words(documents)
    limits.check_size([document.text for document in documents], "The input")
    language = language or main_language(documents)
    sentences: list[Sentence] = []
    for number, document in enumerate(documents):
        sentences += split_document(document.text, language, number, document.headings)
    return Corpus(tuple(documents), tuple(sentences), language)


def require_words(documents: Sequence[Document]) -> None:
    if not any(has_words(document.text) for document in documents):
        raise CohorderError("The documents have no sentences: they hold no words.")


def _named_apart(found: Sequence[_Found]) -> list[Document]:
    """A citation must lead to one document, so those that share a name get their file's, or else a number."""
    uses = Counter(document.name for document, _ in found)
    copies: Counter[str] = Counter()
    documents = []
    for document, file in found:
        name = document.name
        if uses[name] > 1:
            name = f"{file}#{name}" if file and str(file) != name else name
            copies[name] += 1
            name = f"{name} ({copies[name]})" if copies[name] > 1 else name
        documents.append(document if name == document.name else replace(document, name=name))
    return documents


def _read_source(source: Source, options: Options, seen: set[str]) -> Iterator[_Found]:
    if isinstance(source, Document):
        limits.check_size([source.text], source.name or "A document")
        yield finish(source, options.date_order), None
        return
    path = Path(source)
    if (
        isinstance(source, str)
        and not os.path.lexists(source)
        and (not source or source.count(" ") > 5 or "\n" in source)
    ):
        raise CohorderError(f"There is no file {source[:40]!r}. To pass text from Python, use Document(text=...).")
    if path != STANDARD_INPUT and os.path.isdir(path):
        yield from _read_folder(path, options, seen)
    elif is_new(path, seen):
        yield from ((document, path) for document in read_file(path, options))


def _read_folder(folder: Path, options: Options, seen: set[str]) -> Iterator[_Found]:
    files = list(files_in(folder))
    sizes = [path.stat().st_size for path in files if path.suffix.lower() == ".txt" and os.path.isfile(path)]
    # A single file that is too large is only skipped.
    if sum(size for size in sizes if size <= limits.TOTAL_CHARACTERS) > limits.FILE_BYTES:
        raise limits.exceeded(f"The text in {folder}", limits.FILE_BYTES, "bytes")
    found = False
    with progress("Reading", len(files), "files") as advance:
        for path in files:
            advance(1)
            try:
                if path.suffix.lower() in _NOT_ARTICLES:
                    raise CohorderError(f"{path} is not an article. Give the file's path to read it as text.")
                documents = read_file(path, options) if is_new(path, seen) else []
            except CohorderError as error:
                notice(f"Skipped: {error}")
                continue
            found = True
            yield from ((document, path) for document in documents)
    if not found:
        raise CohorderError(f"{folder} has no readable documents." if files else f"The folder {folder} is empty.")
