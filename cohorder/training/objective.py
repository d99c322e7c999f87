"""The loss, and the optimisers that lower it."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from cohorder.analysis.transformer.devices import has_bfloat16
from cohorder.ordering.neural.inputs import Batch, prepare
from cohorder.ordering.neural.network import other_sentences
from cohorder.ordering.neural.search import pairs_in_order
from cohorder.ordering.neural.storage import Model
from cohorder.training.analysed import Passage
from cohorder.training.settings import Recipe

_ENCODER_RATE = 1.5e-4
_HEAD_RATE_FACTOR = 5
_WARM_UP = 0.03
_PAIR_LOSS_WEIGHT = 2.0


def shuffled_batch(
    model: Model, passages: Sequence[Passage], chance: random.Random, device: torch.device
) -> tuple[Batch, list[list[int]]]:
    """Shuffled, so that the right order cannot leak through the sentences' numbers; with each sentence's right turn."""
    shuffles = [chance.sample(range(len(each.sentences)), len(each.sentences)) for each in passages]
    shuffled = [each.pick(shuffle) for each, shuffle in zip(passages, shuffles, strict=True)]
    paragraphs = [prepare(each.sentences, each.parses, model.tokenizer, model.architecture) for each in shuffled]
    return Batch(paragraphs, device), shuffles


def loss(model: Model, passages: Sequence[Passage], chance: random.Random, device: torch.device) -> Tensor:
    """The pointer's negative log likelihood, plus a loss on every pair's order where the network scores pairs."""
    batch, shuffles = shuffled_batch(model, passages, chance, device)
    padded = [[*shuffle, *range(len(shuffle), batch.longest)] for shuffle in shuffles]
    orders = torch.tensor(padded, device=device).argsort(dim=1)

    with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        memory = model.network(batch)
        likelihood = model.network.pointer.log_likelihood(memory, orders)
    if model.architecture.encoder == "bilstm":  # the paper sums over a paragraph's steps
        total = -likelihood.sum() / len(passages)
    else:
        total = -likelihood.sum() / batch.present.sum()
    if memory.precedence is None:
        return total
    wrong = functional.binary_cross_entropy_with_logits(memory.precedence, pairs_in_order(orders), reduction="none")
    others = other_sentences(batch.present)
    return total + _PAIR_LOSS_WEIGHT * ((wrong * others).sum(dim=(1, 2)) / others.sum(dim=(1, 2))).mean()


def make_optimiser(model: Model, recipe: Recipe) -> torch.optim.Optimizer:
    weights = model.trained_weights()
    if model.architecture.encoder == "bilstm":
        rate = recipe.learning_rate or 1.0
        return torch.optim.Adadelta(weights.values(), lr=rate, rho=0.95, eps=1e-6, weight_decay=1e-5)
    rate = recipe.learning_rate or (_ENCODER_RATE / 3 if recipe.start_from else _ENCODER_RATE)
    pretrained = [value for name, value in weights.items() if ".transformer." in name]
    new = [value for name, value in weights.items() if ".transformer." not in name]
    groups = [{"params": pretrained, "lr": rate}, {"params": new, "lr": rate * _HEAD_RATE_FACTOR}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def rate_factor(model: Model, step: int, steps: int) -> float:
    """A short rise, then a straight fall to zero. Adadelta sets its own pace until the last third."""
    if model.architecture.encoder == "bilstm":
        return min(1.0, 3 * (steps - step) / steps)
    return min((step + 1) / (_WARM_UP * steps + 1), (steps - step) / (steps * (1 - _WARM_UP)), 1.0)
