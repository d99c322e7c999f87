"""spaCy's English pipeline, which is on neither PyPI nor the hub."""

import importlib.util
import shutil
import subprocess
import zipfile
from pathlib import Path

from cohorder.errors import ResourceError
from cohorder.reporting import progress
from cohorder.resources.locations import cache_home, sha256, staging, unreachable

PACKAGE = "en_core_web_sm"
VERSION = "3.8.0"
RELEASE = f"{PACKAGE}-{VERSION}"
WHEEL_URL = f"https://github.com/explosion/spacy-models/releases/download/{RELEASE}/{RELEASE}-py3-none-any.whl"
WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
_FETCH_SECONDS = 300
_MANIFEST = "sha256.txt"


def english_pipeline(*, verify: bool = False) -> Path:
    """An installed copy, else the cache, filled from conda-forge or from the makers' wheel."""
    installed = importlib.util.find_spec(PACKAGE)
    if installed and installed.origin:
        for config in Path(installed.origin).parent.glob(f"{PACKAGE}-*/config.cfg"):
            return config.parent
    folder = cache_home() / "spacy" / RELEASE
    if _is_whole(folder, verify):
        return folder
    with staging(folder) as scratch:
        if not _is_whole(folder, verify):
            with progress(f"Downloading {PACKAGE}", None):
                fetched = _from_conda(scratch / "conda") or _from_wheel(scratch / "wheel")
            (fetched / _MANIFEST).write_text(_digests(fetched))
            shutil.rmtree(folder, ignore_errors=True)
            fetched.rename(folder)
    return folder


def _is_whole(folder: Path, verify: bool) -> bool:
    manifest = folder / _MANIFEST
    return manifest.is_file() and (not verify or manifest.read_text() == _digests(folder))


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
    import requests

    scratch.mkdir()
    wheel = scratch / "model.whl"
    try:
        response = requests.get(WHEEL_URL, timeout=_FETCH_SECONDS)
        response.raise_for_status()
    except requests.RequestException as error:
        raise unreachable(f"spaCy's {PACKAGE}") from error
    wheel.write_bytes(response.content)
    if sha256(wheel) != WHEEL_SHA256:
        raise ResourceError(f"The download of {PACKAGE} is damaged. Run `cohorder download` to try again.")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)
    return scratch / PACKAGE / RELEASE
