"""The `standing` model's training loop. It takes two minutes, so it keeps no checkpoint."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.news.network import QUESTIONS, Network
from cohorder.training.standing.examples import Story

_EPOCHS, _BATCH, _RATE, _DECAY = 16, 4, 2e-3, 0.3
_OPENS = QUESTIONS.index("opens")
# What a second-best opening counts for: by itself, and in the choice among a story's sentences.
_PASSABLE, _PASSABLE_IN_CHOICE = 0.3, 0.15
_CHOICE_WEIGHT = 0.15


def train(stories: Sequence[Story], seed: int = 0) -> Network:
    torch.manual_seed(seed)
    network, chance = Network(), random.Random(seed)
    for member in network:
        _train_member(member, stories, chance)
    return network.eval()


def _train_member(member: nn.Module, stories: Sequence[Story], chance: random.Random) -> None:
    # Written text has more true cases than real news. This takes up the difference, and is then dropped.
    of_kind = nn.Parameter(torch.zeros(len(QUESTIONS)))
    optimiser = torch.optim.AdamW([*member.parameters(), of_kind], _RATE, weight_decay=_DECAY, fused=True)
    starts = range(0, len(stories), _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, _EPOCHS * len(starts), pct_start=0.1)
    for _ in range(_EPOCHS):
        shuffled = chance.sample(stories, len(stories))
        for start in starts:
            optimiser.zero_grad()
            for story in shuffled[start : start + _BATCH]:
                torch.autograd.backward(loss(member(story.inputs) + (story.is_written - 0.5) * of_kind, story))
            optimiser.step()
            schedule.step()


def loss(logits: Tensor, story: Story) -> Tensor:
    """Each question's cross-entropy; and that of choosing one opening from the story, as a summary must."""
    wanted = story.answers.float()
    choices = wanted[:, _OPENS] + _PASSABLE_IN_CHOICE * story.is_passable
    wanted[:, _OPENS] = wanted[:, _OPENS].maximum(_PASSABLE * story.is_passable)
    errors = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none") * story.is_asked
    of_choice = functional.cross_entropy(logits[:, _OPENS], functional.normalize(choices, p=1, dim=0))
    return (errors.sum(dim=0) / story.is_asked.sum(dim=0).clamp(min=1)).sum() + _CHOICE_WEIGHT * of_choice
