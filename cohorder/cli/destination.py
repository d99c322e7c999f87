"""Where a command's result goes, and the files that it must not replace."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from cohorder import atomic
from cohorder.errors import CohorderError
from cohorder.streams import send, standard_output

_SUFFIX_FORMATS = {".json": "json", ".jsonl": "json", ".md": "markdown", ".html": "html", ".htm": "html"}
_STANDARD_STREAM = Path("-")
_OPEN_ALREADY = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def choose_format(name: str | None, output: Path | None, default: str = "text") -> str:
    """Without --format, the file's ending decides."""
    return name or _SUFFIX_FORMATS.get(output.suffix.lower() if output else "", default)


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuses, before any work, a file that cannot or must not be written."""
    if output is None or not _is_file(output):
        return
    if output.is_dir():
        raise CohorderError(f"Cannot write {output}: it is a folder. Give -o a file's name.")
    if not output.parent.is_dir():
        raise CohorderError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    # Replacing a file needs no right to write to it, so that is checked here.
    if output.exists() and not (os.access(output, os.W_OK) and output.stat().st_mode & 0o222):
        raise CohorderError(f"Cannot write {output}: it is read-only.")
    if is_among(output, inputs):
        raise CohorderError(f"Cannot write {output}: it is one of the inputs. Choose another -o, or delete it first.")


def is_among(output: Path | None, inputs: Iterable[Path]) -> bool:
    if output is None or not _is_file(output) or not output.is_file():
        return False
    return any(os.path.samestat(output.stat(), each) for each in _files(inputs))


def check_rewrite(path: Path, encoding: str | None, rewritten: str) -> None:
    """A file may take its own new order if every character and paragraph is still there."""
    from cohorder.reading.decoding import decode

    def inventory(text: str) -> tuple[Counter[str], int]:
        gaps = "".join("x" if line.strip() else " " for line in text.splitlines())
        return Counter("".join(text.split())), len(gaps.split())

    try:
        original = decode(path.read_bytes(), str(path), encoding)
    except CohorderError:  # a DOCX or a PDF
        original = ""
    if inventory(original) != inventory(rewritten):
        raise CohorderError(f"Writing over {path} would lose some of its text or layout. Choose another -o.")


def deliver(text: str, output: Path | None) -> None:
    if output is None or output == _STANDARD_STREAM:
        send(text, standard_output())
        return
    try:
        if _is_file(output):
            atomic.write_text(output, text)
        else:  # appended, as opening it afresh would empty a log
            with output.open("a", encoding="utf-8", newline="\n") as stream:
                send(text, stream)
    except OSError as error:
        raise CohorderError(f"Cannot write {output}: {error.strerror}.") from error


def is_pipe(output: Path) -> bool:
    """Or a device, such as /dev/null."""
    return not _is_file(output) or output.is_fifo() or output.is_char_device()


def is_terminal(output: Path | None) -> bool:
    return output in (None, _STANDARD_STREAM) and sys.stdout is not None and sys.stdout.isatty()


def _is_file(output: Path) -> bool:
    return output != _STANDARD_STREAM and not str(output).startswith(_OPEN_ALREADY)


def _files(inputs: Iterable[Path]) -> Iterator[os.stat_result]:
    from cohorder.reading.folders import files_in

    for path in inputs:
        for file in files_in(path) if path != _STANDARD_STREAM and os.path.isdir(path) else [path]:
            with suppress(OSError, ValueError, AttributeError):  # reading will say what is wrong with it
                found = os.fstat(sys.stdin.fileno()) if file == _STANDARD_STREAM else file.stat()
                if stat.S_ISREG(found.st_mode):
                    yield found
