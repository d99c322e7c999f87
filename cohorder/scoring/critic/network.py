"""The critic's networks. Each is small and learned from few texts, so several are averaged."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.relations import STATE_WIDTH
from cohorder.scoring.critic.inputs import ANY_LANGUAGE, ENGLISH, Inputs

# What a sentence can be. It is one of these at most.
VERDICTS = ("sound", "junk", "stranded", "unintroduced", "repeat", "loop", "garbled")
_HIDDEN, _CONTEXT = 64, 16


class Head(nn.Module):
    """A perceptron over a sentence's first `signals`, and over ALBERT's states if `states`.

    With `context` it also hears how the text's other sentences read: in careful prose, a doubtful one is seldom wrong.
    """

    def __init__(self, *, signals: int, outputs: int, states: bool = False, context: bool = False) -> None:
        super().__init__()
        self.scale = nn.BatchNorm1d(signals, affine=False)
        self.signals, self.direct = nn.Linear(signals, _HIDDEN), nn.Linear(signals, outputs)
        self.output = nn.Sequential(nn.Dropout(0.2), nn.Linear(_HIDDEN, outputs))
        self.states = self.impression = None
        if states:
            scale = nn.BatchNorm1d(STATE_WIDTH, affine=False)
            self.states = nn.Sequential(scale, nn.Dropout(0.6), nn.Linear(STATE_WIDTH, _HIDDEN))
        if context:
            self.impression, self.context = nn.Linear(_HIDDEN, _CONTEXT), nn.Linear(_CONTEXT, outputs)

    def forward(self, inputs: Inputs) -> Tensor:
        """(sentences, outputs), as logits."""
        signals = self.scale(inputs.signals[:, : self.scale.num_features])
        hidden = self.signals(signals)
        if self.states:
            hidden = hidden + 0.3 * self.states(inputs.states.float())
        hidden = functional.gelu(hidden)
        logits = self.output(hidden) + self.direct(signals)
        if not self.impression:
            return logits
        impressions = functional.gelu(self.impression(hidden))
        others = sum_by(impressions, inputs.owners)[inputs.owners] - impressions
        return logits + self.context(others / (torch.bincount(inputs.owners)[inputs.owners, None] + 1))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.flow = nn.ModuleList(Head(signals=ENGLISH, outputs=1, states=True) for _ in range(6))
        self.faults = nn.ModuleList(
            Head(signals=ENGLISH, outputs=len(VERDICTS), states=states, context=True) for states in (False, True) * 2
        )
        self.foreign_faults = nn.ModuleList(
            Head(signals=ANY_LANGUAGE, outputs=len(VERDICTS), context=True) for _ in range(2)
        )

    def ratings(self, inputs: Inputs) -> Tensor:
        """(sentences): a reader's rating of each, from 0 for the worst to 1."""
        return torch.stack([head(inputs)[:, 0].sigmoid() for head in self.flow]).mean(dim=0)

    def verdicts(self, inputs: Inputs) -> Tensor:
        """(sentences, VERDICTS), as chances."""
        heads = self.faults if inputs.signals.shape[1] == ENGLISH else self.foreign_faults
        return torch.stack([head(inputs).softmax(dim=1) for head in heads]).mean(dim=0)


def whole_flows(flows: Tensor, owners: Tensor) -> Tensor:
    """(sentences) to (texts). Readers rate a text as the geometric mean of its sentences' ratings from 1 to 5."""
    ratings = (sum_by((1 + 4 * flows).log(), owners) / torch.bincount(owners)).exp()
    return (ratings - 1) / 4


def sum_by(values: Tensor, owners: Tensor) -> Tensor:
    return values.new_zeros(int(owners.max()) + 1, *values.shape[1:]).index_add(0, owners, values)
