"""Fits the critic's heads, one by one. Each takes seconds."""

import random
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from cohorder.scoring.critic.inputs import together
from cohorder.scoring.critic.network import Head, whole_flows
from cohorder.training.flow.examples import Example

_TEXTS_A_STEP, _EXTRACTS_A_STEP = 64, 6
_WHOLE_WEIGHT, _ORDER_WEIGHT = 2.0, 0.125
# A point of the ratings, and the log odds that a flow which is higher by one is the better.
_POINT, _SHARPNESS = 0.25, 16


def fit_flow(head: Head, rated: Sequence[Example], orders: Sequence[Sequence[Example]]) -> None:
    """To each sentence's rating, to each text's, and to the better of two orders of one extract."""

    def loss(batch: list[Example]) -> Tensor:
        inputs = together([each.inputs for each in batch])
        flows = head(inputs)[:, 0].sigmoid()
        steps = functional.mse_loss(flows, torch.cat([each.steps for each in batch]))
        whole = functional.mse_loss(whole_flows(flows, inputs.owners), torch.tensor([each.rating for each in batch]))
        extracts = [orders[index] for index in torch.randperm(len(orders))[:_EXTRACTS_A_STEP]]
        return steps + _WHOLE_WEIGHT * whole + _ORDER_WEIGHT * _order_loss(head, extracts)

    _fit(head, rated, loss, epochs=6, rate=2e-3)


def fit_faults(head: Head, examples: Sequence[Example]) -> None:
    def loss(batch: list[Example]) -> Tensor:
        logits = head(together([each.inputs for each in batch]))
        return functional.cross_entropy(logits, torch.cat([each.verdicts for each in batch]))

    _fit(head, examples, loss, epochs=5 if head.states else 16, rate=3e-3)


def _order_loss(head: Head, extracts: Sequence[Sequence[Example]]) -> Tensor:
    batch = [each for extract in extracts for each in extract]
    groups = torch.tensor([number for number, extract in enumerate(extracts) for _ in extract])
    inputs, ratings = together([each.inputs for each in batch]), torch.tensor([each.rating for each in batch])
    flows = whole_flows(head(inputs)[:, 0].sigmoid(), inputs.owners)
    is_better = (groups[:, None] == groups) & (ratings[:, None] - ratings >= _POINT)
    return functional.softplus(-_SHARPNESS * (flows[:, None] - flows)[is_better]).sum() / is_better.sum().clamp(min=1)


def _fit(
    head: Head, examples: Sequence[Example], loss: Callable[[list[Example]], Tensor], *, epochs: int, rate: float
) -> None:
    chance, steps = random.Random(int(torch.randint(2**31, ()))), max(1, len(examples) // _TEXTS_A_STEP)
    optimiser = torch.optim.AdamW(head.parameters(), rate, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=epochs * steps)
    head.train()
    for _ in range(epochs):
        shuffled = chance.sample(examples, len(examples))
        for step in range(steps):
            optimiser.zero_grad()
            loss(shuffled[step::steps]).backward()
            optimiser.step()
            schedule.step()
    head.eval()
