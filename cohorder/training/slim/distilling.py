"""Trains a slim orderer's encoder to answer as the whole one does. The rest of the network stays as it is."""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor
from torch.nn import functional

from cohorder.ordering.neural.inputs import Batch
from cohorder.ordering.neural.network import Network, other_sentences

_WARM_UP_STEPS = 30
_STEP_WEIGHT = 3.0  # makes that term about as large as the others


def distil(slim: Network, whole: Network, batches: Iterable[Batch], *, steps: int, rate: float) -> Iterator[float]:
    """Yields each step's loss."""
    learned = [each for each in slim.eval().encoder.parameters() if each.requires_grad]
    optimiser = torch.optim.Adam(learned, rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
    )
    for _, batch in zip(range(steps), batches, strict=False):
        optimiser.zero_grad()
        loss = _loss(slim, whole, batch)
        torch.autograd.backward(loss, inputs=learned)
        torch.nn.utils.clip_grad_norm_(learned, 1.0)
        optimiser.step()
        schedule.step()
        yield loss.item()


def _loss(slim: Network, whole: Network, batch: Batch) -> Tensor:
    """How far apart the two are on each token and sentence, on which comes first, and on which comes next."""
    with torch.no_grad():
        their_tokens, their_sentences = whole.encoder(batch)
        theirs = whole.read(batch, their_tokens, their_sentences)
        their_steps = whole.pointer.steps(theirs)
    tokens, sentences = slim.encoder(batch)
    ours = slim.read(batch, tokens, sentences)
    assert ours.precedence is not None and theirs.precedence is not None
    real, pairs = batch.tokens.real, other_sentences(batch.present)
    divergences = (their_steps.exp() * (their_steps - slim.pointer.steps(ours))).sum(dim=2)
    return (
        _unexplained(tokens[real], their_tokens[real])
        + _unexplained(sentences, their_sentences)
        + functional.mse_loss(torch.asinh(ours.precedence[pairs]), torch.asinh(theirs.precedence[pairs]))
        + _STEP_WEIGHT * divergences[functional.pad(batch.present, (1, 0), value=True)].mean()
    )


def _unexplained(ours: Tensor, theirs: Tensor) -> Tensor:
    return functional.mse_loss(ours, theirs) / theirs.var(dim=0).mean()
