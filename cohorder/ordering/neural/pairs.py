"""Features of ordered sentence pairs: our addition to the paper's network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.ordering.neural.inputs import Batch, count_by, mean_by

_MATCH_WIDTH = 16


class PairEncoder(nn.Module):
    """Compares two sentences as wholes, and by how each uses the tokens that they share.

    The second is what tells "a ferry" then "the ferry", or a full name then a surname, from the reverse.
    """

    def __init__(self, *, token_width: int, width: int, pair_width: int) -> None:
        super().__init__()
        self.usage = nn.Linear(token_width, 4 * _MATCH_WIDTH)
        self.sides = nn.Linear(2 * width, 4 * pair_width)
        self.compare = nn.Linear(pair_width + 3 * _MATCH_WIDTH, pair_width)
        self.refine = nn.Linear(pair_width, pair_width)
        self.norm = nn.LayerNorm(pair_width)

    def forward(self, token_states: Tensor, sentences: Tensor, batch: Batch) -> Tensor:
        """`sentences` is (paragraphs, longest, 2 width); the result (paragraphs, first, second, pair_width)."""
        first, second, left, right = self.sides(sentences).chunk(4, dim=2)
        product = left[:, :, None] * right[:, None]
        compared = self.compare(torch.cat([product, self._matches(token_states, batch).to(product.dtype)], dim=3))
        hidden = functional.gelu(first[:, :, None] + second[:, None] + compared)
        return self.norm(hidden + functional.gelu(self.refine(hidden)))

    def _matches(self, token_states: Tensor, batch: Batch) -> Tensor:
        shape = (len(batch.sizes), batch.longest, batch.shared_count)
        cells = shape[0] * shape[1] * shape[2]
        # Padding and unshared tokens land in column 0, which is dropped.
        cell = functional.pad(batch.slots, (0, 1))[batch.tokens.owners] * batch.shared_count + batch.shared
        usage = mean_by(self.usage(token_states).float(), cell, cells).view(*shape, -1)[:, :, 1:]
        present = count_by(cell, cells).clamp(max=1).view(*shape, 1)[:, :, 1:].expand(-1, -1, -1, _MATCH_WIDTH)
        left, right, in_first, in_second = usage.chunk(4, dim=3)
        firsts = torch.cat([left, in_first, present], dim=3)
        seconds = torch.cat([right, present, in_second], dim=3)
        return torch.asinh(torch.einsum("pftw,pstw->pfsw", firsts, seconds).float() / 2)
