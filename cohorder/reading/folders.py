"""The files in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from cohorder.reporting import notice

_HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def files_in(folder: Path) -> Iterator[Path]:
    """By name, to any depth and through links, with each folder visited once."""
    return _walk(folder, set())


def _walk(folder: Path, visited: set[str]) -> Iterator[Path]:
    if not is_new(folder, visited):
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        notice(f"Skipped: cannot list {folder}: {error.strerror}.")
        return
    for path in (folder / name for name in names if not name.startswith(_HIDDEN_PREFIXES)):
        yield from _walk(path, visited) if os.path.isdir(path) else [path]


def is_new(path: Path, seen: set[str]) -> bool:
    real = os.path.realpath(path)
    was_seen = real in seen
    seen.add(real)
    return not was_seen
