"""One file, or standard input, as documents."""

import gzip
import io
import re
import sys
import zlib
from dataclasses import replace
from pathlib import Path, PurePath
from typing import BinaryIO

from cohorder import limits
from cohorder.characters import has_words
from cohorder.document import Document
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.decoding import decode, decode_as_declared
from cohorder.reading.formats import Content
from cohorder.reading.formats.rows import row_contents
from cohorder.reading.front import finish
from cohorder.reading.jsonl import read_rows, require_file
from cohorder.reading.pages import page_starts

STANDARD_INPUT = Path("-")
_JSON_LINES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
_HTML = (".html", ".htm", ".xhtml")
_MAIL = (".eml", ".mbox", ".mht", ".mhtml")
_SUBTITLES = (".srt", ".vtt")
_OTHER_WORD_PROCESSORS = (".doc", ".rtf", ".odt", ".pages")
_OPENS_AS_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)
_OPENS_AS_MAIL = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?MIME-Version:", re.I)
_OPENS_AS_SUBTITLES = re.compile(r"\s*(?:WEBVTT\b|\d+\s+\d\d:\d\d:\d\d,\d+ --> )")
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
        text, headings = "\n\n".join(content.blocks), frozenset(content.headings)
        document = Document(text, own_name, None, content.title, headings, content.url, metadata=content.metadata)
        document = finish(document, options.date_order, stated_date=content.stated_date, saved_date=content.saved_date)
        documents.append(replace(document, pages=page_starts(document.text, content.pages)))
    return documents


def no_text(name: str, text: str) -> CohorderError:
    return CohorderError(
        f"{name} has no sentences: it holds no words." if text.strip() else f"{name} is empty: it has no text."
    )


def is_json_lines(path: Path) -> bool:
    return path.name.lower().endswith(_JSON_LINES)


def _contents(path: Path, name: str, encoding: str | None) -> list[Content]:
    if is_json_lines(path):
        rows = read_rows(path, row_contents, encoding, whole=True)
        return [content for contents in rows for content in contents]
    data, suffix = _read_bytes(path), PurePath(path.name.lower().removesuffix(".gz")).suffix
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, path)
    if suffix in _OTHER_WORD_PROCESSORS or data.startswith(b"{\\rtf"):
        raise CohorderError(f"{name} is in a format that cohorder does not read. Save it as DOCX, PDF or text.")
    if data and (suffix in (".pdf", ".docx") or data.startswith(b"%PDF-")):
        return [_binary_content(data, name, is_docx=suffix == ".docx")]
    if suffix in _MAIL or _OPENS_AS_MAIL.match(data[:10_000]):
        from cohorder.reading.formats.mail import read_mail

        return read_mail(data, name, encoding)
    is_page = suffix in _HTML or _OPENS_AS_HTML.match(data[:500].decode("latin-1"))
    return _text_contents((decode_as_declared if is_page else decode)(data, name, encoding), name, suffix)


def _text_contents(text: str, name: str, suffix: str) -> list[Content]:
    if suffix in _HTML or _OPENS_AS_HTML.match(text[:500]):
        from cohorder.reading.formats.html import read_html

        return read_html(text, name)
    if suffix in _MARKDOWN:
        from cohorder.reading.formats.markdown import read_markdown

        limits.check_size([text], name, limits.MARKUP_CHARACTERS)
        return [read_markdown(text)]
    if suffix in _SUBTITLES or _OPENS_AS_SUBTITLES.match(text[:500]):
        from cohorder.reading.formats.subtitles import read_subtitles

        return [read_subtitles(text)]
    if _OPENS_AS_DUC.match(text[:500]):
        from cohorder.reading.formats.duc import read_duc

        return read_duc(text)
    return [Content([text], written=text)]


def _unzipped(data: bytes, path: Path) -> bytes:
    try:
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), path)
    except (OSError, EOFError, zlib.error) as error:
        raise CohorderError(f"{display_name(path)} is damaged, or is not a gzip file.") from error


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
        if not is_shell_pipe(path):
            require_file(path)
            if path.stat().st_size > limits.FILE_BYTES:
                raise limits.exceeded(str(path), limits.FILE_BYTES, "bytes")
        with path.open("rb") as file:
            return _bounded(file, path)
    except OSError as error:
        raise CohorderError(f"Cannot read {display_name(path)}: {error.strerror}.") from error


def is_shell_pipe(path: Path) -> bool:
    """`<(command)` and /dev/stdin already have a writer, unlike a named pipe, which could wait for ever."""
    return str(path).startswith(("/dev/fd/", "/proc/self/fd/", "/dev/stdin"))


def _bounded(file: BinaryIO | gzip.GzipFile, path: Path) -> bytes:
    data = file.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise limits.exceeded(display_name(path), limits.FILE_BYTES, "bytes")
    return data
