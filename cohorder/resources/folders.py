"""Finds model folders and reads their config."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from cohorder.errors import ResourceError
from cohorder.resources.locations import sha256, shipped, stamp

FORMAT_VERSION = 1
SHIPPED_ORDERERS = ("base", "small", "large", "multilingual")


def orderer_folder(name: str) -> Path:
    if name in SHIPPED_ORDERERS:
        return shipped(name)
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise ResourceError(
            f"There is no model {name!r}. Use {', '.join(SHIPPED_ORDERERS)}, or a folder that `cohorder train` wrote."
        )
    return folder.resolve()


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads((folder / "config.json").read_text(encoding="utf-8-sig"))
        is_newer = config["format_version"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, error) from error
    if is_newer:
        raise ResourceError(f"The model in {folder} was saved by a newer cohorder. Upgrade cohorder to use it.")
    return config


def damaged(folder: Path, cause: Exception) -> ResourceError:
    if isinstance(cause, FileNotFoundError):
        reason = f"{Path(cause.filename).name if cause.filename else 'model.safetensors'} is missing"
    else:
        reason = f"it has no {cause}" if isinstance(cause, KeyError) else str(cause).partition("\n")[0]
    return ResourceError(f"The model in {folder} is damaged: {reason}.\nCopy, train or install it again.")


def fingerprint(folder: Path) -> str:
    """A short hash of a model's weights, for signatures."""
    try:
        return file_fingerprint(folder / "model.safetensors")
    except OSError as error:
        raise damaged(folder, error) from error


def file_fingerprint(path: Path) -> str:
    return _short_hash(path, stamp(path))


@cache
def _short_hash(path: Path, stamped: str) -> str:
    return sha256(path)[:8]


def network_folder(folder: Path) -> Path:
    """Where a model's weights are: `large` adds settings to `base` and has none of its own."""
    builds_on = read_config(folder).get("builds_on")
    return shipped(builds_on) if builds_on in SHIPPED_ORDERERS else folder
