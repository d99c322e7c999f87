"""From a network's reading of a batch, and any other evidence, to one order for each paragraph."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cohorder.ordering.guidance import Guidance
from cohorder.ordering.neural.network import other_sentences
from cohorder.ordering.neural.pointer import Memory, Pointer
from cohorder.ordering.neural.search import Bonuses, beam_search

BEAM = 64
PAIR_WEIGHT = 3.0
_LONG_TEXT, _LONG_TEXT_BEAM = 60, 8


def decode(pointer: Pointer, memory: Memory, guides: Sequence[Guidance]) -> Tensor:
    """Orders, (paragraphs, steps), each ending with its padding."""
    longest = memory.present.shape[1]
    device = memory.present.device

    def column(values: list[float]) -> Tensor:
        return torch.tensor(values, device=device)

    log_odds = padded([guide.precedence for guide in guides], longest, longest, device)
    if memory.precedence is not None:
        log_odds = log_odds + column([guide.network_weight for guide in guides])[:, None, None] * memory.precedence
    # A sentence is in n - 1 pairs but only one pointer step, so the pairs' sum is scaled to match.
    scale = PAIR_WEIGHT * 2 / memory.present.sum(dim=1).clamp(min=2)
    bonuses = Bonuses(
        precedence=scale[:, None, None] * functional.logsigmoid(log_odds) * other_sentences(memory.present),
        transition=padded([guide.transition for guide in guides], longest + 1, longest, device),
        pointer_weight=column([guide.pointer_weight for guide in guides]),
    )
    refund = padded([guide.opening_refund[None] for guide in guides], 1, longest, device)
    bonuses.transition[:, :1] += scale[:, None, None] * refund
    orders, _ = beam_search(pointer, memory, BEAM if longest <= _LONG_TEXT else _LONG_TEXT_BEAM, bonuses)
    return orders[:, 0]


def evidence(pointer: Pointer, memory: Memory, orders: Sequence[Sequence[int]]) -> list[np.ndarray]:
    """For each step of each order, the log of how much likelier the network finds it than a random choice."""
    longest = memory.present.shape[1]
    steps = torch.tensor([[*order, *range(len(order), longest)] for order in orders], device=memory.present.device)
    likelihoods = pointer.log_likelihood(memory, steps).float().cpu().numpy()
    return [
        each[: len(order)] + np.log(np.arange(len(order), 0, -1))
        for each, order in zip(likelihoods, orders, strict=True)
    ]


def padded(tables: Sequence[np.ndarray], rows: int, columns: int, device: torch.device) -> Tensor:
    stacked = np.zeros((len(tables), rows, columns), np.float32)
    for target, table in zip(stacked, tables, strict=True):
        target[: table.shape[0], : table.shape[1]] = table
    return torch.from_numpy(stacked).to(device)
