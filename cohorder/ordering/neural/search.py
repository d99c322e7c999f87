"""Beam search over a batch of paragraphs. Nothing in the loop waits for the device."""

from dataclasses import dataclass

import torch
from torch import Tensor

from cohorder.ordering.neural.pointer import Memory, Pointer, pick_rows


@dataclass(frozen=True)
class Bonuses:
    """Terms added to the pointer's log probability.

    precedence: (paragraphs, first, second), earned when `first` is anywhere before `second`.
    transition: (paragraphs, 1 + previous, next), earned side by side; row 0 is for the opening.
    pointer_weight: (paragraphs), how much the pointer itself counts.
    """

    precedence: Tensor
    transition: Tensor
    pointer_weight: Tensor


def beam_search(pointer: Pointer, memory: Memory, width: int, bonuses: Bonuses | None = None) -> tuple[Tensor, Tensor]:
    """Orders, (paragraphs, beam, steps), and their scores, (paragraphs, beam), best first.

    Each order ends with its paragraph's padding. Beams beyond the number of possible orders score -inf.
    """
    count, longest = memory.present.shape
    device = memory.present.device
    hidden = memory.initial[:, None]
    cell = torch.zeros_like(hidden)
    remaining = memory.present[:, None]
    previous = torch.zeros(count, 1, dtype=torch.long, device=device)
    orders = previous[:, :, None][:, :, :0]
    scores = torch.zeros(count, 1, device=device)
    sentences = torch.arange(longest, device=device)
    for step in range(longest):
        hidden, cell = pointer.advance(memory, previous, hidden, cell)
        gains = pointer.next_sentence(memory, previous, hidden, remaining)
        if bonuses is not None:
            gains = gains * bonuses.pointer_weight[:, None, None] + pick_rows(bonuses.transition, previous)
            gains = gains + remaining.float() @ bonuses.precedence.transpose(1, 2)
        gains = gains.masked_fill(~remaining, -torch.inf)
        padding = torch.where(sentences == step, 0.0, -torch.inf)
        gains = torch.where(memory.present[:, step, None, None], gains, padding)
        candidates = (scores[:, :, None] + gains).flatten(1)
        scores, best = candidates.topk(min(width, scores.shape[1] * (longest - step)), dim=1)
        parent, chosen = best // longest, best % longest
        hidden, cell = pick_rows(hidden, parent), pick_rows(cell, parent)
        remaining = pick_rows(remaining, parent) & (sentences != chosen[:, :, None])
        orders = torch.cat([pick_rows(orders, parent), chosen[:, :, None]], dim=2)
        previous = chosen + 1
    return orders, scores


def pairs_in_order(orders: Tensor) -> Tensor:
    """(..., steps) to (..., first, second): 1 where `first` comes before `second`."""
    turns = orders.argsort(dim=-1)
    return (turns[..., :, None] < turns[..., None, :]).float()
