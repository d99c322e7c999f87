"""Fetching everything ahead of time."""

from collections.abc import Sequence
from pathlib import Path

from cohorder.errors import require_choice
from cohorder.resources.hub import HUB_MODELS, encoder_folder
from cohorder.resources.spacy_model import english_pipeline

# What each name needs. The orderers' own weights come with the package.
_NEEDS = {
    "base": ("spacy", "minilm"),
    "small": ("spacy", "minilm"),
    "large": ("spacy", "minilm", "albert"),
    "flow": ("spacy", "minilm", "albert"),
    "spacy": ("spacy",),
    **{name: (name,) for name in HUB_MODELS},
}


def fetch(names: Sequence[str]) -> list[tuple[str, int, Path]]:
    """Each resource's name, size in bytes and folder. Damaged ones are fetched again."""
    for name in names:
        require_choice("model", name, _NEEDS)
    fetched = []
    for need in dict.fromkeys(need for name in names or _NEEDS for need in _NEEDS[name]):
        folder = english_pipeline() if need == "spacy" else encoder_folder(need, verify=True)
        fetched.append((need, sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()), folder))
    return fetched
