"""The model that a run orders with."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch

from cohorder.ordering.neural.rescoring import Rescoring
from cohorder.ordering.neural.storage import Model, load_model
from cohorder.resources.folders import damaged, fingerprint, network_folder, read_config


@dataclass(frozen=True)
class Loaded:
    """`rescoring` is there for a model, such as `large`, that also consults the pair judge."""

    model: Model
    rescoring: Rescoring | None


def load(folder: Path, device: torch.device) -> Loaded:
    # The fingerprint is in the key, so that a folder trained further is read again.
    return _load(folder, fingerprint(network_folder(folder)), device)


@cache
def _load(folder: Path, weights: str, device: torch.device) -> Loaded:
    model = load_model(network_folder(folder))
    model.network.to(device)
    try:
        settings = read_config(folder).get("rescoring")
        return Loaded(model, Rescoring(**settings) if settings else None)
    except TypeError as error:
        raise damaged(folder, error) from error
