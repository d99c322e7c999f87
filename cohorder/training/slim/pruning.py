"""Keeps each layer's most useful heads and neurons, and fits what they write by least squares."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor, nn

from cohorder.analysis.transformer.layers import Layer
from cohorder.ordering.neural.encoders import TransformerEncoder
from cohorder.ordering.neural.inputs import Batch
from cohorder.ordering.neural.storage import Model, transformer_model

_RIDGE = 1e-3


@torch.no_grad()
def pruned(whole: Model, batches: Sequence[Batch], *, heads: int, neurons: int) -> Model:
    """From the lowest layer up, so that each also mends the errors of those below it."""
    slim = transformer_model(replace(whole.architecture, encoder_heads=heads, encoder_neurons=neurons))
    own = slim.network.state_dict()
    same = {name: value for name, value in whole.network.state_dict().items() if value.shape == own[name].shape}
    slim.network.load_state_dict(same, strict=False)
    teacher, student = whole.network.encoder, slim.network.encoder
    assert isinstance(teacher, TransformerEncoder) and isinstance(student, TransformerEncoder)

    theirs = ours = torch.cat([teacher.transformer.embed(each.tokens) for each in batches])
    for depth, (large, small) in enumerate(zip(teacher.transformer.layers, student.transformer.layers, strict=True)):
        assert isinstance(large, Layer) and isinstance(small, Layer)
        if depth == teacher.frozen_layers:
            flags = teacher.flags(torch.cat([each.flags for each in batches]))
            theirs, ours = theirs + flags, ours + flags
        theirs, ours = _prune_layer(large, small, theirs, ours, batches)
    return slim


def _prune_layer(
    large: Layer, small: Layer, theirs: Tensor, ours: Tensor, batches: Sequence[Batch]
) -> tuple[Tensor, Tensor]:
    """Both layers' outputs, from their inputs: (tokens, width)."""

    def mixed(states: Tensor) -> Tensor:
        parts = states.split([len(each.tokens.ids) for each in batches])
        return torch.cat([large.mixed(part, each.tokens) for part, each in zip(parts, batches, strict=True)])

    real, width = torch.cat([each.tokens.real for each in batches]), theirs.shape[1]
    sums, inputs = theirs + large.attended(mixed(theirs)), mixed(ours)
    kept = _refit(small.attended, inputs[real], (sums - ours)[real], width // large.heads)
    _copy_rows(large.query_key_value, small.query_key_value, torch.cat([kept, kept + width, kept + 2 * width]))
    theirs, ours = large.attended_norm(sums), small.attended_norm(ours + small.attended(inputs[:, kept]))

    sums, inputs = theirs + large.contract(large.inner(theirs)), large.inner(ours)
    kept = _refit(small.contract, inputs[real], (sums - ours)[real], 1)
    _copy_rows(large.expand, small.expand, kept)
    return large.output_norm(sums), small.output_norm(ours + small.contract(inputs[:, kept]))


def _refit(small: nn.Linear, inputs: Tensor, targets: Tensor, size: int) -> Tensor:
    """Fits `small` to the `targets` from the best groups of `size` inputs, and returns their columns."""
    centred = inputs - inputs.mean(dim=0)
    covariance = centred.T @ centred / len(inputs)
    covariance += _RIDGE * covariance.diag().median() * torch.eye(len(covariance))
    shared = centred.T @ targets / len(inputs)
    kept = torch.cat(list(islice(_best_first(covariance, shared, size), small.in_features // size)))
    small.weight.copy_(torch.linalg.solve(covariance[kept][:, kept].double(), shared[kept].double()).T)
    small.bias.copy_(targets.mean(dim=0) - small.weight @ inputs.mean(dim=0)[kept])
    return kept


def _best_first(covariance: Tensor, unexplained: Tensor, size: int) -> Iterator[Tensor]:
    """Each group is the one that explains most beside those before it: a pivoted Cholesky factoring."""
    groups = torch.arange(len(covariance)).view(-1, size)
    own, factor = covariance[groups[:, :, None], groups[:, None]], torch.zeros_like(covariance)
    is_left = torch.ones(len(groups), dtype=torch.bool)
    for step in range(len(groups)):
        parts = unexplained.view(len(groups), size, -1)
        best = int((own.inverse() * (parts @ parts.mT)).sum(dim=(1, 2)).where(is_left, -1).argmax())
        chosen, done = groups[best], factor[: step * size]
        yield chosen
        root = torch.linalg.cholesky(own[best]).inverse()
        factor[step * size :][:size] = new = root @ (covariance[chosen] - done[:, chosen].T @ done)
        unexplained = unexplained - new.T @ (root @ unexplained[chosen])
        columns = new.T.reshape(len(groups), size, size)
        is_left[best] = False
        own = (own - columns @ columns.mT).where(is_left[:, None, None], torch.eye(size))


def _copy_rows(large: nn.Linear, small: nn.Linear, rows: Tensor) -> None:
    small.weight.copy_(large.weight[rows])
    small.bias.copy_(large.bias[rows])
