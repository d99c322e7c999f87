"""One file, or standard input, as documents."""

import re
import sys
from pathlib import Path
from typing import BinaryIO

from cohorder import limits
from cohorder.characters import has_words
from cohorder.document import Document
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.decoding import decode
from cohorder.reading.formats import Content
from cohorder.reading.formats.rows import row_contents
from cohorder.reading.front import finish
from cohorder.reading.jsonl import read_rows, require_file

STANDARD_INPUT = Path("-")
_JSON_LINES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
_HTML = (".html", ".htm", ".xhtml")
_OTHER_WORD_PROCESSORS = (".doc", ".rtf", ".odt", ".pages")
_OPENS_AS_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)
_OPENS_AS_DUC = re.compile(r"\s*<DOC\b[^<>]*>\s*<", re.I)


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_file(path: Path, options: Options) -> list[Document]:
    name = display_name(path)
    contents = _contents(path, name, options.encoding)
    # Before normalising, so that a refusal is quick.
    limits.check_size([block for content in contents for block in content.blocks], name)
    documents = to_documents(contents, name, options, numbered=is_json_lines(path))
    if not any(has_words(document.text) for document in documents):
        raise no_text(name, "".join(document.text for document in documents))
    return documents


def read_content(path: Path, options: Options) -> Content:
    """A file that holds one text."""
    name = display_name(path)
    contents = _contents(path, name, options.encoding)
    if len(contents) > 1:
        raise CohorderError(f"{name} holds {len(contents):,} texts. Use `cohorder batch` to treat each on its own.")
    content = contents[0] if contents else Content()
    limits.check_size(content.blocks, name, limits.TEXT_CHARACTERS)
    return content


def read_lines(path: Path, options: Options) -> list[str]:
    """Each line that is not blank, as it is."""
    text = decode(_read_bytes(path), display_name(path), options.encoding)
    if not has_words(text):
        raise no_text(display_name(path), text)
    return split_lines(text)


def split_lines(text: str) -> list[str]:
    return [line for line in re.split(r"\r\n?|\n", text) if line.strip()]


def to_documents(contents: list[Content], name: str, options: Options, *, numbered: bool) -> list[Document]:
    documents = []
    for number, content in enumerate(contents, 1):
        own_name = content.name or (f"{name}#{number}" if numbered else name)
        document = Document("\n\n".join(content.blocks), own_name, None, content.title, frozenset(content.headings))
        documents.append(
            finish(document, options.date_order, stated_date=content.stated_date, saved_date=content.saved_date)
        )
    return documents


def no_text(name: str, text: str) -> CohorderError:
    return CohorderError(
        f"{name} has no sentences: it holds no words." if text.strip() else f"{name} is empty: it has no text."
    )


def is_json_lines(path: Path) -> bool:
    return path.name.lower().endswith(_JSON_LINES)


def _contents(path: Path, name: str, encoding: str | None) -> list[Content]:
    if is_json_lines(path):
        rows = read_rows(path, row_contents, encoding, most_characters=limits.TOTAL_CHARACTERS)
        return [content for contents in rows for content in contents]
    data, suffix = _read_bytes(path), path.suffix.lower()
    if suffix in _OTHER_WORD_PROCESSORS or data.startswith(b"{\\rtf"):
        raise CohorderError(f"{name} is in a format that cohorder does not read. Save it as DOCX, PDF or text.")
    if data and (suffix in (".pdf", ".docx") or data.startswith(b"%PDF-")):
        return [_binary_content(data, name, is_docx=suffix == ".docx")]
    if suffix in _HTML:
        from charset_normalizer.utils import any_specified_encoding

        declared = any_specified_encoding(data)
        # Browsers read pages that say Latin-1 as Windows-1252.
        text = decode(data, name, encoding, declared=None if declared in ("latin_1", "ascii", "utf_8") else declared)
    else:
        text = decode(data, name, encoding)
    return _text_contents(text, name, suffix)


def _text_contents(text: str, name: str, suffix: str) -> list[Content]:
    is_html = suffix in _HTML or _OPENS_AS_HTML.match(text[:500])
    if is_html or suffix in _MARKDOWN:
        limits.check_size([text], name, limits.MARKUP_CHARACTERS)
    if is_html:
        from cohorder.reading.formats.html import read_html

        return [read_html(text)]
    if suffix in _MARKDOWN:
        from cohorder.reading.formats.markdown import read_markdown

        return [read_markdown(text)]
    if _OPENS_AS_DUC.match(text[:500]):
        from cohorder.reading.formats.duc import read_duc

        return read_duc(text)
    return [Content([text], written=text)]


def _binary_content(data: bytes, name: str, *, is_docx: bool) -> Content:
    if is_docx:
        from cohorder.reading.formats.word import read_docx as read
    else:
        from cohorder.reading.formats.pdf import read_pdf as read
    try:
        return read(data, name)
    except CohorderError:
        raise
    except Exception as error:  # a damaged file fails anywhere in the format's library
        raise CohorderError(f"{name} is damaged, or is not a {'DOCX' if is_docx else 'PDF'} file.") from error


def _read_bytes(path: Path) -> bytes:
    try:
        if path == STANDARD_INPUT:
            if sys.stdin is None:
                raise CohorderError("Standard input is closed.")
            return _bounded(sys.stdin.buffer, path)
        if not _is_shell_pipe(path):
            require_file(path)
            if path.stat().st_size > limits.FILE_BYTES:
                raise limits.exceeded(str(path), limits.FILE_BYTES, "bytes")
        with path.open("rb") as file:
            return _bounded(file, path)
    except OSError as error:
        raise CohorderError(f"Cannot read {display_name(path)}: {error.strerror}.") from error


def _is_shell_pipe(path: Path) -> bool:
    """`<(command)` and /dev/stdin already have a writer, unlike a named pipe, which could wait for ever."""
    return str(path).startswith(("/dev/fd/", "/proc/self/fd/", "/dev/stdin"))


def _bounded(file: BinaryIO, path: Path) -> bytes:
    data = file.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise limits.exceeded(display_name(path), limits.FILE_BYTES, "bytes")
    return data
