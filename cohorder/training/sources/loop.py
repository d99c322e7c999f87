"""The source network's training loop. It takes a minute or two, so it keeps no checkpoint."""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from cohorder.ordering.sources.network import SourceNetwork, Verdict
from cohorder.ordering.sources.signals import Signals
from cohorder.resources.folders import FORMAT_VERSION

Tensors = tuple[Tensor, Tensor]

_BATCH = 16


@dataclass(frozen=True)
class Schedule:
    """`retold_share` is how many retellings an epoch draws for each labelled extract."""

    width: int = 32
    dropout: float = 0.2
    epochs: int = 15
    rate: float = 3e-3
    decay: float = 0.3
    retold_share: float = 0.25
    seed: int = 0


def train(labelled: Sequence[Signals], retold: Sequence[Signals], schedule: Schedule) -> SourceNetwork:
    """Each extract's signals are in its right order, which the network has no way to see."""
    torch.manual_seed(schedule.seed)
    chance = random.Random(schedule.seed)
    network = SourceNetwork(
        of_sentences=list(labelled[0].of_sentences),
        of_pairs=list(labelled[0].of_pairs),
        width=schedule.width,
        dropout=schedule.dropout,
    )
    always, sometimes = ([network.tensors(each) for each in part] for part in (labelled, retold))
    drawn = min(len(retold), round(schedule.retold_share * len(labelled)))
    optimiser = torch.optim.AdamW(network.parameters(), schedule.rate, weight_decay=schedule.decay, fused=True)
    for epoch in range(schedule.epochs):
        optimiser.param_groups[0]["lr"] = schedule.rate * (1 - epoch / schedule.epochs)
        for batch in _batches(always + chance.sample(sometimes, drawn), chance):
            optimiser.zero_grad()
            (loss(network(*map(torch.stack, zip(*batch, strict=True)))) * len(batch) / _BATCH).backward()
            optimiser.step()
    return network.eval()


def loss(verdict: Verdict) -> Tensor:
    """The right order is 0, 1, 2..., so step i goes to sentence i, from among those not yet told."""
    count = verdict.precedence.shape[1]
    first, second = torch.triu_indices(count, count, 1)
    told = torch.ones(count, count, dtype=torch.bool).tril(-1)
    steps = verdict.steps[:, :count].masked_fill(told, -torch.inf).log_softmax(dim=2).diagonal(dim1=1, dim2=2)
    return -2 * functional.logsigmoid(verdict.precedence[:, first, second]).mean() - steps.mean()


def save(network: SourceNetwork, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: value.half() for name, value in network.state_dict().items()}, folder / "model.safetensors")
    design = {"of_sentences": network.of_sentences, "of_pairs": network.of_pairs, "width": network.width}
    config = {"format_version": FORMAT_VERSION, "design": design}
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")


def _batches(examples: Sequence[Tensors], chance: random.Random) -> list[list[Tensors]]:
    by_length: dict[int, list[Tensors]] = defaultdict(list)
    for example in chance.sample(examples, len(examples)):
        by_length[len(example[0])].append(example)
    batches = [same[first : first + _BATCH] for same in by_length.values() for first in range(0, len(same), _BATCH)]
    return chance.sample(batches, len(batches))
