"""Paths, folders and documents as one corpus."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cohorder import limits
from cohorder.characters import has_words
from cohorder.document import Corpus, Document, Sentence
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.files import STANDARD_INPUT, read_file, to_documents
from cohorder.reading.formats.rows import row_contents
from cohorder.reading.front import finish
from cohorder.reading.jsonl import Row
from cohorder.reading.language import main_language
from cohorder.reading.sentences import split_document
from cohorder.reporting import notice, progress

Source = str | os.PathLike[str] | Document
Sources = Source | Iterable[Source]

# Text, but not prose. Such a file is read only when its own path is given.
_NOT_ARTICLES = {
    ".css", ".js", ".json", ".csv", ".tsv", ".svg", ".py", ".sh", ".yaml", ".yml", ".toml", ".ini", ".log", ".lock",
    ".state", ".map", ".url", ".ipynb", ".bib", ".xml",
}  # fmt: skip
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read_documents(sources: Sources, options: Options) -> list[Document]:
    listed = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str | bytes) else [sources]
    if not listed:
        raise CohorderError("No documents were given.")
    documents: list[Document] = []
    seen: set[str] = set()
    total = 0
    for source in listed:
        for document in _read_source(source, options, seen):
            total += len(document.text)
            if total > limits.TOTAL_CHARACTERS:
                raise limits.exceeded("The input", limits.TOTAL_CHARACTERS, "characters")
            documents.append(document if document.name else replace(document, name=f"document {len(documents) + 1}"))
    return documents


def read_corpus(sources: Sources, options: Options) -> Corpus:
    return make_corpus(read_documents(sources, options), options.language)


def row_documents(row: Row, options: Options) -> list[Document]:
    """The documents of a batch or evaluation row."""
    return to_documents(row_contents(row), "document", options, numbered=True)


def make_corpus(documents: Sequence[Document], language: str | None) -> Corpus:
    """Splits documents that `read_documents` returned."""
    if not any(has_words(document.text) for document in documents):
        raise CohorderError("The documents have no sentences: they hold no words.")
    limits.check_size([document.text for document in documents], "The input")
    language = language or main_language(documents)
    sentences: list[Sentence] = []
    for number, document in enumerate(documents):
        sentences += split_document(document.text, language, number, document.headings)
    return Corpus(tuple(documents), tuple(sentences), language)


def _read_source(source: object, options: Options, seen: set[str]) -> Iterator[Document]:
    if isinstance(source, Document):
        limits.check_size([source.text], source.name or "A document")
        yield finish(source, options.date_order)
        return
    if not isinstance(source, str | os.PathLike):
        raise CohorderError(f"A source must be a path or a Document, not {type(source).__name__}.")
    path = Path(source)
    if (
        isinstance(source, str)
        and not os.path.lexists(source)
        and (not source or source.count(" ") > 5 or "\n" in source)
    ):
        raise CohorderError(f"There is no file {source[:40]!r}. To pass text from Python, use Document(text=...).")
    if path != STANDARD_INPUT and os.path.isdir(path):
        yield from _read_folder(path, options, seen)
    elif _is_new(path, seen):
        yield from read_file(path, options)


def _read_folder(folder: Path, options: Options, seen: set[str]) -> Iterator[Document]:
    files = list(_walk(folder, set()))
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
                documents = read_file(path, options) if _is_new(path, seen) else []
            except CohorderError as error:
                notice(f"Skipped: {error}")
                continue
            found = True
            yield from documents
    if not found:
        raise CohorderError(f"{folder} has no readable documents." if files else f"The folder {folder} is empty.")


def _walk(folder: Path, visited: set[str]) -> Iterator[Path]:
    """Files by name, through links, with each folder visited once."""
    if not _is_new(folder, visited):
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        notice(f"Skipped: cannot list {folder}: {error.strerror}.")
        return
    for path in (folder / name for name in names if not name.startswith(_HIDDEN_PREFIXES)):
        yield from _walk(path, visited) if os.path.isdir(path) else [path]


def _is_new(path: Path, seen: set[str]) -> bool:
    real = os.path.realpath(path)
    is_new = real not in seen
    seen.add(real)
    return is_new
