"""Passes messages between an extract's sentences, then scores every pair."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from cohorder.ordering.sources.signals import Reading, Signals
from cohorder.resources.folders import damaged, read_config

_IMPOSSIBLE = -1e4


class Verdict(NamedTuple):
    """A batch of `Reading`."""

    precedence: Tensor
    steps: Tensor


class SourceNetwork(nn.Module):
    """`of_sentences` and `of_pairs` name the signals that it reads."""

    def __init__(self, *, of_sentences: Sequence[str], of_pairs: Sequence[str], width: int, dropout: float = 0) -> None:
        super().__init__()
        self.of_sentences, self.of_pairs, self.width = list(of_sentences), list(of_pairs), width
        self.scale_sentences = nn.BatchNorm1d(len(of_sentences), affine=False)
        self.scale_pairs = nn.BatchNorm1d(len(of_pairs), affine=False)
        self.embed_sentence = nn.Linear(len(of_sentences), width)
        self.embed_pair = nn.Linear(2 * len(of_pairs), width)
        self.sides = nn.ModuleList(nn.Linear(width, 2 * width) for _ in range(2))
        self.attention = nn.Linear(width, 1)
        self.update = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(dropout)
        self.judge_pair = nn.Linear(width + 2 * len(of_pairs), 2)
        self.judge_sentence = nn.Linear(width, 2)

    def tensors(self, signals: Signals) -> tuple[Tensor, Tensor]:
        """(sentences, signals) and (first, second, signals)."""
        sentences = np.stack([signals.of_sentences[name] for name in self.of_sentences], axis=-1, dtype=np.float32)
        pairs = np.stack([signals.of_pairs[name] for name in self.of_pairs], axis=-1, dtype=np.float32)
        return torch.from_numpy(sentences), torch.from_numpy(pairs)

    def forward(self, sentences: Tensor, pairs: Tensor) -> Verdict:
        """A batch of `tensors`, from extracts of one length."""
        itself = torch.eye(sentences.shape[1], dtype=torch.bool)
        sentences = self.scale_sentences(sentences.flatten(0, 1)).view_as(sentences)
        pairs = self.scale_pairs((pairs * ~itself[..., None]).flatten(0, 2)).view_as(pairs)
        pairs = torch.cat([pairs, pairs.transpose(1, 2)], dim=3)
        states, edges = self.embed_sentence(sentences), self.embed_pair(pairs)

        messages = self._pair_states(self.sides[0], states, edges)
        shares = self.attention(messages).masked_fill(itself[..., None], _IMPOSSIBLE).softmax(dim=2)
        heard = torch.cat([(shares * messages).sum(dim=2), messages.mean(dim=2)], dim=2)
        states = states + self.update(self.dropout(heard))

        hidden = self._pair_states(self.sides[1], states, edges)
        lead, link = self.judge_pair(torch.cat([self.dropout(hidden), pairs], dim=3)).unbind(dim=3)
        earliness, opening = self.judge_sentence(self.dropout(states)).unbind(dim=2)
        lead = lead + earliness[:, :, None]
        steps = torch.cat([opening[:, None], link.masked_fill(itself, _IMPOSSIBLE)], dim=1)
        return Verdict(lead - lead.transpose(1, 2), steps.log_softmax(dim=2))

    def _pair_states(self, sides: nn.Module, states: Tensor, edges: Tensor) -> Tensor:
        first, second = sides(states).chunk(2, dim=2)
        return functional.gelu(first[:, :, None] + second[:, None] + edges)

    @torch.no_grad()
    def judge(self, signals: Signals) -> Reading:
        precedence, steps = self(*(table[None] for table in self.tensors(signals)))
        return Reading(precedence[0].double().numpy(), steps[0].double().numpy())


@cache
def load_source_network(folder: Path) -> SourceNetwork:
    """It is so small that it always runs on the CPU."""
    try:
        with torch.random.fork_rng(devices=[]):
            network = SourceNetwork(**read_config(folder)["design"])
        network.load_state_dict(load_file(folder / "model.safetensors"))
    except (OSError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    return network.eval()
