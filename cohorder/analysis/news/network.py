"""The `standing` model: each sentence of a story consults the later, the earlier and the other reports."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.news.reports import Reports
from cohorder.analysis.news.signals import SIGNALS, signals
from cohorder.analysis.weights import load_shipped

QUESTIONS = ("opens", "key", "outcome", "outdated", "recaps", "core")
ENCODERS = ("minilm", "multilingual")

_MEMBERS = 4
_MEANING, _STATE, _HIDDEN, _MESSAGE = 384, 768, 64, 16


class Inputs(NamedTuple):
    """The first three have a row for each sentence. `audiences` is (4, sentences, others): whom each may consult."""

    signals: Tensor
    meanings: Tensor
    states: Tensor
    audiences: Tensor


def prepare(reports: Reports) -> Inputs:
    tables = (signals(reports), reports.meanings, reports.review.states)
    is_later, is_elsewhere = torch.tensor(reports.is_later), torch.tensor(reports.is_elsewhere)
    audiences = torch.stack([is_later, is_later.T, is_elsewhere, is_elsewhere])
    own, meanings, states = (torch.tensor(table, dtype=torch.float32) for table in tables)
    return Inputs(own, meanings, states, audiences)


class Member(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.5)
        self.meaning, self.state = nn.Linear(_MEANING, 16), nn.Linear(_STATE, 32)
        self.alone = nn.Linear(SIGNALS + 16 + 32, _HIDDEN)
        # Three audiences are heard by their likeness to the sentence; the last, mostly by their own weight.
        self.sharpness = nn.Parameter(torch.tensor([8.0, 8.0, 8.0, 2.0]))
        self.weight, self.message = nn.Linear(_HIDDEN, 4), nn.Linear(_HIDDEN, _MESSAGE)
        self.together = nn.Linear(_HIDDEN + 4 * (_MESSAGE + 1), _HIDDEN)
        self.answers = nn.Sequential(nn.Dropout(0.1), nn.Linear(_HIDDEN, len(QUESTIONS)))

    def forward(self, inputs: Inputs) -> Tensor:
        """(sentences, QUESTIONS): logits."""
        read = [self.meaning(self.dropout(4 * inputs.meanings)), self.state(self.dropout(inputs.states))]
        hidden = functional.gelu(self.alone(torch.cat([inputs.signals, *read], dim=1)))

        cosines = inputs.meanings @ inputs.meanings.T
        scores = self.sharpness[:, None, None] * cosines + self.weight(hidden).T[:, None]
        attention = scores.masked_fill(~inputs.audiences, -30).softmax(dim=2) * inputs.audiences
        heard = [*attention @ self.message(hidden), *3 * (attention * cosines).sum(dim=2, keepdim=True)]
        hidden = hidden + functional.gelu(self.together(torch.cat([hidden, *heard], dim=1)))
        # Most answers are no: the offset starts training near that.
        return self.answers(hidden) - 2


class Network(nn.ModuleList):
    """The mean of several members, which are trained apart."""

    def __init__(self) -> None:
        super().__init__(Member() for _ in range(_MEMBERS))

    @torch.no_grad()
    def forward(self, inputs: Inputs) -> Tensor:
        return torch.stack([member(inputs) for member in self]).mean(dim=0)


@cache
def load_network(encoder: str) -> nn.Module:
    """It is so small that it always runs on the CPU."""
    return load_shipped("standing", lambda: nn.ModuleDict({name: Network() for name in ENCODERS}))[encoder]
