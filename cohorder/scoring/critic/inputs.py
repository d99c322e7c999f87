"""A text as the critic's networks see it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.relations import STATE_WIDTH, Judgement, Pair, Relation
from cohorder.scoring.critic import evidence, loops

ANY_LANGUAGE = evidence.SIGNALS + loops.SIGNALS
ENGLISH = ANY_LANGUAGE + 4 + 2 * len(Relation) + 3


class Inputs(NamedTuple):
    """signals: (sentences, ENGLISH), or (sentences, ANY_LANGUAGE) and no states. states: (sentences, STATE_WIDTH).

    owners: (sentences), each one's text, counted from 0.
    """

    signals: Tensor
    states: Tensor
    owners: Tensor


def steps_of(texts: Sequence[str]) -> list[Pair]:
    return list(zip([None, *texts], texts, strict=False))


def prepare(texts: Sequence[str], found: Sequence[evidence.Evidence], analyser: Analyser) -> Inputs:
    signals = np.array([[*each.signals, *each.loop.signals] for each in found])
    states = np.zeros((len(texts), 0))
    if analyser.language == "en":
        judgements = analyser.judgements(steps_of(texts))
        signals = np.column_stack([signals, _likeness(analyser.meanings(texts)), _judged(judgements)])
        states = np.array([each.states for each in judgements]).reshape(-1, STATE_WIDTH)
    return Inputs(torch.tensor(signals).float(), torch.tensor(states).half(), torch.zeros(len(texts), dtype=torch.long))


def together(texts: Sequence[Inputs]) -> Inputs:
    owners = torch.cat([each.owners + number for number, each in enumerate(texts)])
    return Inputs(torch.cat([each.signals for each in texts]), torch.cat([each.states for each in texts]), owners)


def _likeness(meanings: np.ndarray) -> np.ndarray:
    """(sentences, 4): the cosine with the sentence before, the nearest earlier one, the average one, and the first."""
    earlier = (meanings[:index] @ meanings[index] for index in range(1, len(meanings)))
    return np.array([(0, 0, 0, 0), *((each[-1], each.max(), each.mean(), each[0]) for each in earlier)])


def _judged(judgements: Sequence[Judgement]) -> np.ndarray:
    """The chances of each relation and of an opening, each also as a log; and how smooth the other steps are."""
    relations, opening = np.zeros((2, len(judgements), len(Relation))), np.zeros((2, len(judgements), 1))
    opening[0, 0] = judgements[0].chances
    opening[1, 0] = logit(judgements[0].chances.clip(1e-4, 1 - 1e-4)) / 3
    for index, judgement in enumerate(judgements[1:], 1):
        relations[:, index] = judgement.chances, np.log(judgement.chances.clip(1e-3)) / 3
    follows, is_step = relations[0, :, Relation.NEXT], np.arange(len(judgements)) > 0
    others = (follows.sum() - follows + 0.5) / (is_step.sum() - is_step + 1)
    return np.column_stack([*relations, *opening, others])
