"""A beam search for the sequence of sentences with the most content and the fewest expected faults."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from cohorder.extraction.settings import Settings

_STEPS_TRIED = 12
_STACKS_A_SENTENCE = 3

Gains = Callable[[tuple[int, ...]], np.ndarray]


class Plan(NamedTuple):
    sentences: tuple[int, ...] = ()
    cost: int = 0
    worth: float = 0.0


def best_plan(gains: Gains, costs: np.ndarray, room: int, settings: Settings) -> list[int]:
    """`gains(told)` is what each sentence would be worth next, or -inf for one that may not be.

    Plans compete within stacks of about equal cost.
    """
    average = costs.mean()
    stack_width = max(1, round(average / _STACKS_A_SENTENCE))
    # Room is worth something, so of two plans in a stack the shorter gets credit.
    price = 0.5 / average
    stacks: dict[int, list[Plan]] = defaultdict(list, {0: [Plan()]})
    finished: list[Plan] = []
    while stacks:
        number = min(stacks)
        for plan in _distinct(sorted(stacks.pop(number), key=lambda each: price * each.cost - each.worth))[
            : settings.beam
        ]:
            finished.append(plan)
            worth = np.where(costs <= room - plan.cost, gains(plan.sentences), -np.inf)
            worth[list(plan.sentences)] = -np.inf
            for index in np.argsort(price * costs - worth, kind="stable")[:_STEPS_TRIED].tolist():
                if worth[index] > -np.inf:
                    longer = Plan((*plan.sentences, index), plan.cost + int(costs[index]), plan.worth + worth[index])
                    stacks[max(number + 1, longer.cost // stack_width)].append(longer)

    def final_worth(plan: Plan) -> float:
        unused, lacking = (max(0, share * room - plan.cost) / average for share in (settings.full, settings.enough))
        return plan.worth - settings.shortfall * unused - settings.lack * lacking

    return list(max(finished[1:] or finished, key=final_worth).sentences)


def _distinct(plans: Iterable[Plan]) -> list[Plan]:
    """Plans with the same sentences and the same last one have the same future, so only the first is kept."""
    first: dict[tuple[frozenset[int], tuple[int, ...]], Plan] = {}
    for plan in plans:
        first.setdefault((frozenset(plan.sentences), plan.sentences[-1:]), plan)
    return list(first.values())
