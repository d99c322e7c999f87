"""spaCy's English pipeline, which is on neither PyPI nor the hub."""

import importlib.util
import shutil
import subprocess
import zipfile
from pathlib import Path

from cohorder.reporting import progress
from cohorder.resources.fetching import fetch_file
from cohorder.resources.locations import cache_home, sha256, staging

PACKAGE = "en_core_web_sm"
VERSION = "3.8.0"
RELEASE = f"{PACKAGE}-{VERSION}"
WHEEL_URL = f"https://github.com/explosion/spacy-models/releases/download/{RELEASE}/{RELEASE}-py3-none-any.whl"
WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
_FETCH_SECONDS = 300
_MANIFEST = "sha256.txt"


def installed_copy(package: str) -> Path | None:
    """The folder, named with its version, of a pipeline that was installed as a package."""
    spec = importlib.util.find_spec(package)
    configs = Path(spec.origin).parent.glob(f"{package}-*/config.cfg") if spec and spec.origin else iter(())
    return next((config.parent for config in configs), None)


def english_pipeline() -> Path:
    """An installed copy, else the cache, filled from conda-forge or from the makers' wheel."""
    if installed := installed_copy(PACKAGE):
        return installed
    folder = cache_home() / "spacy" / RELEASE
    if _is_whole(folder):
        return folder
    with staging(folder) as scratch:
        if not _is_whole(folder):
            with progress(f"Downloading {PACKAGE}", None):
                fetched = _from_conda(scratch / "conda") or _from_wheel(scratch / "wheel")
            (fetched / _MANIFEST).write_text(_digests(fetched))
            shutil.rmtree(folder, ignore_errors=True)
            fetched.rename(folder)
    return folder


def _is_whole(folder: Path) -> bool:
    """It is small enough to hash on every load."""
    manifest = folder / _MANIFEST
    return manifest.is_file() and manifest.read_text() == _digests(folder)


def _digests(folder: Path) -> str:
    return "\n".join(sha256(file) for file in sorted(folder.rglob("*")) if file.is_file() and file.name != _MANIFEST)


def _from_conda(prefix: Path) -> Path | None:
    client = shutil.which("micromamba") or shutil.which("mamba")
    if client is None:
        return None
    command = [client, "create", "-y", "-p", str(prefix), "--no-deps", "--override-channels"]
    command += ["-c", "conda-forge", f"spacy-model-{PACKAGE}={VERSION}"]
    try:
        subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=_FETCH_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return None
    found = next(prefix.rglob(f"{RELEASE}/config.cfg"), None)
    # Copied, because conda links files to its own package cache.
    return found and Path(shutil.copytree(found.parent, prefix.with_name("copy")))


def _from_wheel(scratch: Path) -> Path:
    scratch.mkdir()
    wheel = scratch / "model.whl"
    fetch_file(WHEEL_URL, wheel, WHEEL_SHA256, f"spaCy's {PACKAGE}", lambda size: None)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)
    return scratch / PACKAGE / RELEASE
