"""The lines of a file or a pipe of any size, plain or gzipped."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cohorder import limits
from cohorder.errors import CohorderError

# Counted from 1, with their endings. Bytes that are not of the encoding are lone surrogates.
Lines = Iterator[tuple[int, str]]

_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def numbered_lines(raw: io.BufferedReader, name: str, encoding: str | None) -> Lines:
    """One that is too long comes cut, a character over the limit."""
    with naming(name):
        stream: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        # Windows PowerShell and Excel write UTF-16.
        encoding = encoding or ("utf-16" if stream.peek(2)[:2] in _UTF_16_MARKS else "utf-8")
        with io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="") as text:
            for number, line in enumerate(iter(lambda: text.readline(limits.ROW_CHARACTERS + 1), ""), 1):
                yield number, line if len(line) > limits.ROW_CHARACTERS else line.lstrip("\ufeff")
                while line and not line.endswith(("\n", "\r")):
                    line = text.readline(limits.ROW_CHARACTERS)


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise CohorderError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from error
