"""Texts with their ratings or their faults, as the critic's inputs and targets."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from cohorder.analysis.analyser import Analyser
from cohorder.characters import plain, untokenised
from cohorder.reading.jsonl import Row
from cohorder.scoring.critic.evidence import gather
from cohorder.scoring.critic.inputs import Inputs, prepare
from cohorder.scoring.critic.network import VERDICTS


@dataclass(frozen=True)
class Example:
    """`rating` and `steps`, (sentences), are from 0 to 1. `verdicts`, (sentences), are indices into `VERDICTS`."""

    inputs: Inputs
    rating: float
    steps: Tensor
    verdicts: Tensor

    @classmethod
    def of(cls, row: Row, inputs: Inputs) -> "Example":
        """A row has `sentences`, and any of `coherence` and `steps`, from 1 to 5, and `faults`."""
        count, faults = len(row["sentences"]), dict(row.get("faults", ()))
        return cls(
            inputs,
            rating=(row.get("coherence", torch.nan) - 1) / 4,
            steps=(torch.tensor(row.get("steps", [torch.nan] * count)) - 1) / 4,
            verdicts=torch.tensor([VERDICTS.index(faults.get(turn, "sound")) for turn in range(count)]),
        )


def inputs_of(row: Row, analyser: Analyser) -> Inputs:
    texts = [untokenised(plain(each)) for each in row["sentences"]]
    return prepare(texts, gather(texts, analyser), analyser)


def versions(row: Row) -> Iterator[Row]:
    """An extract in each of its rated orders."""
    yield {"sentences": row["extract"], "coherence": row["coherence"]}
    for each in row["versions"]:
        yield {"sentences": [row["extract"][index] for index in each["permutation"]], "coherence": each["coherence"]}
