"""What the editor is asked to get right, and the loss over it."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from cohorder.analysis.editor.network import Logits
from cohorder.training.editor.examples import Example

# Few pairs tell one fact, so their mean loss is small beside the others'.
_WEIGHTS = {"junk": 1.5, "same": 20.0, "unintroduced": 2.0, "assumes": 0.7, "key": 0.7, "named": 0.1}
_DRAWN_SUMMARIES = 32


class Question(NamedTuple):
    """Probabilities, and the right answers."""

    chances: Tensor
    answers: Tensor


def questions(logits: Logits, example: Example) -> dict[str, Question]:
    """Junk is asked nothing else but its merits, as the labels say no more of it."""
    asked = {"junk": Question(logits.junk.sigmoid(), example.junk)}
    for name in ("opens", "key"):
        if (answers := getattr(example, name)) is not None:
            asked[name] = Question(getattr(logits, name).sigmoid(), answers)
    is_prose = example.junk == 0
    if example.leans is None or example.same is None or is_prose.sum() < 2:
        return asked
    pairs = (is_prose[:, None] & is_prose[None]).triu(1)
    asked["leans"] = Question(logits.leans[is_prose].sigmoid(), example.leans[is_prose])
    asked["same"] = Question(logits.same[pairs].sigmoid(), example.same[pairs])
    return asked | _referent_questions(logits, example, is_prose)


def loss(logits: Logits, example: Example) -> Tensor:
    losses = [
        _WEIGHTS.get(name, 1.0) * functional.binary_cross_entropy(chances.clamp(1e-6, 1 - 1e-6), answers)
        for name, (chances, answers) in questions(logits, example).items()
        if len(answers)
    ]
    return torch.stack(losses).sum()


def _referent_questions(logits: Logits, example: Example, is_prose: Tensor) -> dict[str, Question]:
    """The labels do not say which word is which referent, so what is asked is whether a sentence would puzzle a reader:
    with nothing before it (`assumes`), after any one other sentence, and after a few (`unintroduced`).
    """
    assert example.assumes is not None and example.introduces is not None and example.named is not None
    count = len(is_prose)
    assumes, introduces = logits.assumes.sigmoid(), logits.introduces.sigmoid()
    # Summaries draw mostly on early sentences, which are the ones that introduce things.
    appeal = is_prose * (0.3 + (example.introduces.sum(dim=1) > 0))
    drawn = torch.multinomial(appeal, _DRAWN_SUMMARIES * 3, replacement=True).view(_DRAWN_SUMMARIES, 3)
    before = torch.cat([torch.arange(count)[is_prose, None].expand(-1, 3), drawn])

    introduced = introduces[:, :, before].amax(dim=3)
    puzzles = 1 - (1 - assumes[:, :, None] * (1 - introduced)).prod(dim=1)
    answers = example.assumes @ (1 - example.introduces[before].amax(dim=1)).T > 0
    counts = is_prose[:, None] & (before[None] != torch.arange(count)[:, None, None]).all(dim=2)

    is_named = is_prose & example.named.any(dim=1)
    named = logits.assumed_words.masked_fill(~example.named, -30).amax(dim=1)[is_named].sigmoid()
    return {
        "assumes": Question(
            1 - (1 - assumes[is_prose]).prod(dim=1), (example.assumes[is_prose].sum(dim=1) > 0).float()
        ),
        "unintroduced": Question(puzzles[counts], answers[counts].float()),
        "named": Question(named, torch.ones_like(named)),
    }
