"""The pointer decoder (equations 5-7)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.architecture import Architecture

OUTLOOK_WIDTH = 16
IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Memory:
    """All that the decoder knows of a batch.

    inputs: (paragraphs, 1 + sentences, width); row 0 is the start, before any sentence.
    keys: (paragraphs, sentences, key_width). initial: (paragraphs, width). present: (paragraphs, sentences).
    With pair features, and otherwise None:
    links: (paragraphs, 1 + previous, next, key_width). outlook: (paragraphs, other, candidate, OUTLOOK_WIDTH).
    precedence: (paragraphs, first, second), the log odds that `first` comes anywhere before `second`.
    """

    inputs: Tensor
    keys: Tensor
    initial: Tensor
    present: Tensor
    links: Tensor | None = None
    outlook: Tensor | None = None
    precedence: Tensor | None = None


def pick_rows(table: Tensor, rows: Tensor) -> Tensor:
    """(paragraphs, rows, ...) indexed by (paragraphs, picks)."""
    flat = rows + torch.arange(len(rows), device=rows.device)[:, None] * table.shape[1]
    return table.flatten(0, 1).index_select(0, flat.flatten()).view(*rows.shape, *table.shape[2:])


class Pointer(nn.Module):
    def __init__(self, *, architecture: Architecture, key_width: int) -> None:
        super().__init__()
        self.cell = nn.LSTMCell(architecture.width, architecture.width)
        self.query = nn.Linear(architecture.width, key_width)
        self.score = nn.Linear(key_width, 1, bias=False)
        if architecture.pair_features:
            self.look_ahead = nn.Linear(OUTLOOK_WIDTH, key_width, bias=False)
            self.shortcut = nn.Linear(OUTLOOK_WIDTH, 1, bias=False)

    def advance(self, memory: Memory, previous: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 7 for (paragraphs, hypotheses) at once; `previous` is 1 + the last sentence, or 0."""
        inputs = pick_rows(memory.inputs, previous).flatten(0, 1)
        new_hidden, new_cell = self.cell(inputs, (hidden.flatten(0, 1), cell.flatten(0, 1)))
        return new_hidden.view_as(hidden), new_cell.view_as(cell)

    def next_sentence(self, memory: Memory, previous: Tensor, hidden: Tensor, remaining: Tensor) -> Tensor:
        """Equation 6: log probabilities, (paragraphs, hypotheses, sentences), over the remaining sentences."""
        features = self.query(hidden)[:, :, None] + memory.keys[:, None]
        direct: Tensor | float = 0.0
        if memory.links is not None and memory.outlook is not None:
            shares = remaining / remaining.sum(dim=2, keepdim=True).clamp(min=1)
            outlook = (shares.to(memory.outlook.dtype) @ memory.outlook.flatten(2)).view(*remaining.shape, -1)
            features = features + pick_rows(memory.links, previous) + self.look_ahead(outlook)
            direct = self.shortcut(outlook)
        logits = (self.score(torch.tanh(features)) + direct).squeeze(3).float()
        return functional.log_softmax(logits.masked_fill(~remaining, IMPOSSIBLE), dim=2)

    def steps(self, memory: Memory) -> Tensor:
        """(paragraphs, 1 + previous, next): log probabilities, as if `previous` were the only sentence told so far."""
        count, longest = memory.present.shape
        previous = torch.arange(longest + 1, device=memory.present.device).expand(count, -1)
        hidden = memory.initial[:, None]
        first, cell = self.advance(memory, previous[:, :1], hidden, torch.zeros_like(hidden))
        second, _ = self.advance(memory, previous[:, 1:], first.expand(-1, longest, -1), cell.expand(-1, longest, -1))
        remaining = memory.present[:, None] & (previous[:, :, None] != previous[:, None, 1:])
        return self.next_sentence(memory, previous, torch.cat([first, second], dim=1), remaining)

    def log_likelihood(self, memory: Memory, orders: Tensor) -> Tensor:
        """Equation 5's terms, (paragraphs, steps). Each order ends with its paragraph's padding."""
        previous = functional.pad(orders[:, :-1] + 1, (1, 0))
        hidden = memory.initial[:, None]
        cell = torch.zeros_like(hidden)
        states = []
        for step in previous.split(1, dim=1):
            hidden, cell = self.advance(memory, step, hidden, cell)
            states.append(hidden)
        steps = torch.arange(orders.shape[1], device=orders.device)
        remaining = (orders.argsort(dim=1)[:, None] >= steps[:, None]) & memory.present[:, None]
        choices = self.next_sentence(memory, previous, torch.cat(states, dim=1), remaining)
        return choices.gather(2, orders[:, :, None]).squeeze(2) * memory.present
