"""The post-norm transformer encoder of BERT (Devlin et al. 2019) and ALBERT (Lan et al. 2020)."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from cohorder.analysis.transformer.linear import Linear
from cohorder.analysis.transformer.packing import PackedTokens


@dataclass(frozen=True)
class Shape:
    embedding: int
    width: int
    inner: int
    heads: int
    layers: int
    shares_layers: bool = False
    positions: int = 512
    epsilon: float = 1e-12


class Layer(nn.Module):
    """A slimmed layer has fewer `heads` and `inner` neurons than its shape says."""

    def __init__(self, *, shape: Shape, heads: int | None = None, inner: int | None = None) -> None:
        super().__init__()
        self.heads, inner = heads or shape.heads, inner or shape.inner
        self.gelu = "tanh" if shape.shares_layers else "none"
        mixed_width = self.heads * shape.width // shape.heads
        self.query_key_value = Linear(shape.width, 3 * mixed_width)
        self.attended = Linear(mixed_width, shape.width)
        self.attended_norm = nn.LayerNorm(shape.width, eps=shape.epsilon)
        self.expand = Linear(shape.width, inner)
        self.contract = Linear(inner, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, eps=shape.epsilon)

    def forward(self, states: Tensor, tokens: PackedTokens) -> Tensor:
        """(tokens, width) to (tokens, width)."""
        states = self.attended_norm(states + self.attended(self.mixed(states, tokens)))
        return self.output_norm(states + self.contract(self.inner(states)))

    def inner(self, states: Tensor) -> Tensor:
        return self.expand(states, self.gelu)

    def mixed(self, states: Tensor, tokens: PackedTokens) -> Tensor:
        """What the heads gather, side by side. Each sequence attends only to itself."""
        sizes = [count * length for count, length in tokens.groups]
        parts = zip(self.query_key_value(states).split(sizes), tokens.real.split(sizes), tokens.groups, strict=True)
        attended = []
        for projected, real, (count, length) in parts:
            query, key, value = projected.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            mixed = _attend(query, key, value, real.view(count, 1, 1, length))
            attended.append(mixed.transpose(1, 2).reshape(count * length, -1))
        return torch.cat(attended)


def _attend(query: Tensor, key: Tensor, value: Tensor, real: Tensor) -> Tensor:
    """(sequences, heads, length, head width) throughout."""
    if query.is_cuda:  # cuDNN's kernel plans anew for each shape, and packing makes many
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            return functional.scaled_dot_product_attention(query, key, value, real)
    if not (query.requires_grad and query.is_cpu):
        return functional.scaled_dot_product_attention(query, key, value, real)
    # The fused kernel's backward pass is several times slower on a CPU for short sequences.
    with torch.autocast("cpu", enabled=False):
        scores = (query.float() * query.shape[3] ** -0.5) @ key.float().transpose(2, 3)
        weights = (scores + torch.where(real, 0.0, -torch.inf)).softmax(dim=3)
        return (weights @ value.float()).to(query.dtype)


class Transformer(nn.Module):
    """The word table is a plain attribute: it stays frozen, memory-mapped and out of weights files."""

    def __init__(self, *, shape: Shape, word_table: Tensor) -> None:
        super().__init__()
        self.shape = shape
        self.word_table = word_table
        self.positions = nn.Parameter(torch.empty(shape.positions, shape.embedding))
        self.segments = nn.Parameter(torch.empty(2, shape.embedding))
        self.embedding_norm = nn.LayerNorm(shape.embedding, eps=shape.epsilon)
        self.widen = nn.Linear(shape.embedding, shape.width) if shape.shares_layers else nn.Identity()
        self.layers = nn.ModuleList(Layer(shape=shape) for _ in range(1 if shape.shares_layers else shape.layers))

    def word_vectors(self, ids: Tensor) -> Tensor:
        if self.word_table.device != ids.device:
            self.word_table = self.word_table.to(ids.device)
        return self.word_table[ids].to(self.positions.dtype)

    def embed(self, tokens: PackedTokens, segments: Tensor | None = None) -> Tensor:
        segment = self.segments[0] if segments is None else self.segments[segments]
        summed = self.word_vectors(tokens.ids) + functional.embedding(tokens.positions, self.positions) + segment
        return self.widen(self.embedding_norm(summed))

    def stack(self) -> Iterator[nn.Module]:
        return (self.layers[depth % len(self.layers)] for depth in range(self.shape.layers))

    def forward(self, tokens: PackedTokens, segments: Tensor | None = None) -> Tensor:
        states = self.embed(tokens, segments)
        for layer in self.stack():
            states = layer(states, tokens)
        return states
