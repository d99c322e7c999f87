"""Where the cache and the shipped models live."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

from cohorder.errors import ResourceError


def cache_home() -> Path:
    return Path(os.environ.get("COHORDER_HOME") or platformdirs.user_cache_dir("cohorder")).expanduser()


def shipped(name: str) -> Path:
    """A folder of models/, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "models"
    return (installed if installed.is_dir() else package.parent / "models") / name


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> str:
    """Changes whenever the file is written to."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Lock a cache folder against other processes, and yield a scratch folder beside it."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            yield Path(scratch)
    except OSError as error:
        raise ResourceError(
            f"Cannot write to the cache at {folder.parent}: {error.strerror or error}. "
            "Set COHORDER_HOME to a folder that has room and that you can write to."
        ) from error
