"""Sentence encoders. Each gives token states, (tokens, token_width), and sentence vectors, (sentences, width)."""

import torch
from torch import Tensor, nn

from cohorder.analysis.transformer.layers import Layer, Transformer
from cohorder.architecture import Architecture
from cohorder.ordering.neural.inputs import TOKEN_FLAGS, Batch


class TransformerEncoder(nn.Module):
    def __init__(self, *, transformer: Transformer, architecture: Architecture) -> None:
        super().__init__()
        self.transformer = transformer
        self.token_width = self.word_width = transformer.shape.width
        self.frozen_layers = min(architecture.frozen_layers, transformer.shape.layers - 1)
        self.flags = nn.Embedding(TOKEN_FLAGS, self.token_width)
        nn.init.zeros_(self.flags.weight)
        self.pool = nn.Sequential(nn.Linear(2 * self.token_width, architecture.width), nn.LayerNorm(architecture.width))
        transformer.requires_grad_(False)
        transformer.layers[self.frozen_layers :].requires_grad_(True)
        if architecture.encoder_neurons:
            sizes = {"heads": architecture.encoder_heads, "inner": architecture.encoder_neurons}
            transformer.layers = nn.ModuleList(Layer(shape=transformer.shape, **sizes) for _ in transformer.layers)

    def word_vectors(self, ids: Tensor) -> Tensor:
        vectors = self.transformer.word_vectors(ids).float()
        return nn.functional.layer_norm(vectors, vectors.shape[1:])

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        states = self.transformer.embed(batch.tokens)
        if states.is_cpu and torch.is_autocast_enabled("cpu"):  # saves two casts at every residual sum
            states = states.bfloat16()
        for depth, layer in enumerate(self.transformer.stack()):
            if depth == self.frozen_layers:
                states = states + self.flags(batch.flags).to(states.dtype)
            states = layer(states, batch.tokens)
        states = states.float()
        return states, self.pool(torch.cat([states[batch.tokens.starts], batch.tokens.mean(states)], dim=1))


class BiLstmEncoder(nn.Module):
    """Equations 1-2. The two directions run apart on padded rows, which a CPU does far faster than packed ones."""

    def __init__(self, *, word_table: Tensor, architecture: Architecture) -> None:
        super().__init__()
        self.token_width = self.word_width = word_table.shape[1]
        self.words = nn.Embedding.from_pretrained(word_table, freeze=False)
        self.dropout = nn.Dropout(architecture.dropout)
        self.rightward = nn.LSTM(self.word_width, architecture.width // 2)
        self.leftward = nn.LSTM(self.word_width, architecture.width // 2)

    def word_vectors(self, ids: Tensor) -> Tensor:
        return self.words(ids)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        tokens = batch.tokens
        words = self.dropout(self.words(tokens.ids))
        by_length = tokens.lengths.argsort()
        ends = []
        for rows in by_length.chunk(2):
            starts, last = tokens.starts[rows], tokens.lengths[rows] - 1
            steps = torch.minimum(torch.arange(int(last.max()) + 1, device=last.device)[:, None], last)
            columns = torch.arange(len(rows), device=last.device)
            forth = self.rightward(nn.functional.embedding(starts + steps, words))[0][last, columns]
            back = self.leftward(nn.functional.embedding(starts + last - steps, words))[0][last, columns]
            ends.append(torch.cat([forth, back], dim=1))
        return words, torch.cat(ends)[by_length.argsort()].float()
