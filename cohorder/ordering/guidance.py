"""What guides the search for an order: the source network's view, and the rules that outweigh it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.ordering.sources.signals import Reading, days_apart

# Large enough to outweigh any evidence, small enough to leave float32 room for the rest.
FORBIDDEN = -1e4
SAME_TOPIC = 0.4
_RULE = 25.0


@dataclass(frozen=True)
class Weights:
    """benchmarks/sources.py checks each.

    steps, pointer: how much the next sentence counts, as the source network and the orderer's pointer choose it.
    earlier_date: log odds that an earlier report comes first, in a story that runs for `running_days` or more.
    """

    steps: float = 1.0
    pointer: float = 0.1
    earlier_date: float = 4.0
    running_days: float = 2


WEIGHTS = Weights()


@dataclass(frozen=True)
class Guidance:
    """Evidence beside the network's own.

    precedence: (first, second), log odds. transition: (1 + previous, next), a bonus; row 0 is for the opening.
    opening_refund: (sentences), what the date rule would cost each as the opening, which is exempt from it.
    """

    precedence: np.ndarray
    transition: np.ndarray
    opening_refund: np.ndarray
    network_weight: float = 1.0
    pointer_weight: float = 1.0


def guidance(draft: Draft, verdict: Reading, analyser: Analyser, weights: Weights = WEIGHTS) -> Guidance:
    """`verdict` is the source network's, which has already heard the orderer."""
    # A prerequisite outweighs the other rules.
    precedence = verdict.precedence + _RULE * _only_documents_order(draft)
    precedence += 3 * _RULE * (draft.out_of_turn().T - draft.out_of_turn())
    refund = np.zeros(len(draft.sentences))
    days = days_apart(draft)
    if days.max() >= weights.running_days:
        precedence += weights.earlier_date * np.sign(days)
        meanings = analyser.meanings(draft.texts)
        rule = _RULE * np.sign(days) * (meanings @ meanings.T >= SAME_TOPIC)
        refund = (_log_sigmoid(precedence) - _log_sigmoid(precedence + rule)).sum(axis=1)
        precedence += rule
    return Guidance(precedence, weights.steps * verdict.steps, refund, 0.0, weights.pointer)


def constraints(draft: Draft) -> np.ndarray:
    """(1 + previous, next): `FORBIDDEN` where a step would break a bond or displace the opening."""
    count = len(draft.sentences)
    allowed = np.ones((count + 1, count), bool)
    for run in draft.runs():
        for first, second in pairwise(run):
            allowed[first + 1], allowed[:, second] = False, False
            allowed[first + 1, second] = True
    if draft.opening is not None:
        allowed[0] = np.arange(count) == draft.opening
    return np.where(allowed, 0.0, FORBIDDEN)


def _only_documents_order(draft: Draft) -> np.ndarray:
    """(first, second): 1 where the second stands further down, if all come from one document."""
    places = np.array([np.nan if each.document is None else each.position for each in draft.sentences])
    is_one = len({each.document for each in draft.sentences} - {None}) == 1
    return is_one * np.nan_to_num(np.sign(places[None] - places[:, None]))


def _log_sigmoid(values: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -values)
