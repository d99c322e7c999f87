"""Fills a small network with the weights of a folder in models/."""

from collections.abc import Callable
from typing import TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from cohorder.resources.folders import damaged
from cohorder.resources.locations import shipped

Network = TypeVar("Network", bound=torch.nn.Module)


def load_shipped(name: str, build: Callable[[], Network]) -> Network:
    folder = shipped(name)
    with torch.random.fork_rng(devices=[]):  # building draws random weights, and the caller's state must not move
        network = build()
    try:
        network.load_state_dict(load_file(folder / "model.safetensors"))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    return network.eval()
