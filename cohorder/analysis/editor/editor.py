"""Loads an editor, and has it review sentences."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from cohorder.analysis.editor.inputs import Inputs, prepare, without_context
from cohorder.analysis.editor.network import Design, Network
from cohorder.analysis.review import Review
from cohorder.analysis.transformer.pretrained import load_tokenizer
from cohorder.document import Sentence
from cohorder.resources.folders import damaged, read_config


class Editor:
    def __init__(self, network: Network, device: torch.device) -> None:
        self.network, self.device = network.eval().to(device), device
        self.tokenizer = load_tokenizer(network.design.encoder)

    def review(self, sentences: Sequence[Sentence], shortlist: Sequence[int], language: str) -> Review:
        """`sentences` are whole documents in source order; only those in `shortlist` go through the network."""
        return self._review(prepare(sentences, shortlist, language, self.tokenizer, self.device))

    def review_alone(self, texts: Sequence[str], language: str) -> Review:
        """Of a summary's sentences, with no sources."""
        sentences = [Sentence(text, turn) for turn, text in enumerate(texts)]
        inputs = prepare(sentences, range(len(texts)), language, self.tokenizer, self.device)
        return self._review(without_context(inputs))

    @torch.no_grad()
    def _review(self, inputs: Inputs) -> Review:
        logits = self.network(inputs, self.network.frozen_states(inputs))
        others = 1 - np.eye(len(inputs.words))
        referents = [
            [words[column].text if column < len(words) else "" for column in columns]
            for words, columns in zip(inputs.words, logits.referents.tolist(), strict=True)
        ]
        return Review(
            junk=_chances(logits.junk),
            leans=_chances(logits.leans),
            opens=_chances(logits.opens),
            key=_chances(logits.key),
            same=_chances(logits.same) * others,
            referents=referents,
            assumes=_chances(logits.assumes),
            introduces=_chances(logits.introduces) * others[:, None],
            states=logits.states.cpu().numpy(),
        )


@cache
def load_editor(folder: Path, device: torch.device) -> Editor:
    return Editor(load_network(folder), device)


def load_network(folder: Path) -> Network:
    config = read_config(folder)
    try:
        with torch.random.fork_rng(devices=[]):
            network = Network(Design(config["encoder"], config["frozen_layers"]))
        learned = load_file(folder / "model.safetensors")
        network.load_state_dict(network.state_dict() | {name: learned[name] for name in network.learned_weights()})
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    return network


def _chances(logits: Tensor) -> np.ndarray:
    # Rounded, so that the last bits of a sum, which vary with the machine, seldom change a summary.
    return logits.sigmoid().cpu().numpy().astype(np.float64).round(4)
