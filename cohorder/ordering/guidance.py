"""What the sources say about an order: place, adjacency, dates, and what introduces what."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft

# Large enough to outweigh any evidence, small enough to leave float32 room for the rest.
FORBIDDEN = -1e4
SAME_TOPIC = 0.4
_RULE = 25.0


@dataclass(frozen=True)
class Weights:
    """The first four are log odds that one sentence precedes another, fitted by benchmarks/sources.py."""

    network: float = 0.29
    place: float = 0.29
    same_document: float = 0.88
    document_order: float = 0.15

    pointer: float = 0.1
    adjacent: float = 0.5
    same_source: float = 0.1
    earlier_date: float = 2.0
    only_document: float = 6.0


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


def source_signals(draft: Draft) -> dict[str, np.ndarray]:
    """(first, second) tables, positive where the sources suggest that order, and 0 for a sentence not found."""
    assert draft.corpus is not None
    found = np.array([sentence.document is not None for sentence in draft.sentences])
    documents = np.array([sentence.document or 0 for sentence in draft.sentences])
    places = np.log1p([draft.corpus.place(sentence) for sentence in draft.sentences])
    both = found[:, None] & found[None]
    later = places[None] - places[:, None]
    return {
        "place": both * later,
        "same_document": both * (documents[:, None] == documents[None]) * np.sign(later),
        "document_order": both * np.sign(documents[None] - documents[:, None]),
    }


def guidance(draft: Draft, analyser: Analyser, weights: Weights = WEIGHTS) -> Guidance:
    count = len(draft.sentences)
    precedence, transition, refund = np.zeros((count, count)), np.zeros((count + 1, count)), np.zeros(count)
    sources = {sentence.document for sentence in draft.sentences} - {None}
    if not sources:
        return Guidance(precedence, transition, refund)

    signals = source_signals(draft)
    for name, signal in signals.items():
        precedence += getattr(weights, name) * signal
    if len(sources) == 1:
        precedence += weights.only_document * signals["same_document"]
    transition[1:] += weights.same_source * (signals["same_document"] > 0)
    transition[1:] += weights.adjacent * np.array([[b.follows(a) for b in draft.sentences] for a in draft.sentences])
    # A prerequisite outweighs the date rule.
    precedence += 2 * _RULE * (draft.out_of_turn().T - draft.out_of_turn())

    earlier = _earlier_report(draft)
    precedence += weights.earlier_date * earlier
    if earlier.any():
        meanings = analyser.meanings(draft.texts)
        rule = _RULE * earlier * (meanings @ meanings.T >= SAME_TOPIC)
        refund = (_log_sigmoid(precedence) - _log_sigmoid(precedence + rule)).sum(axis=1)
        precedence += rule
    return Guidance(precedence, transition, refund, weights.network, weights.pointer)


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


def _earlier_report(draft: Draft) -> np.ndarray:
    assert draft.corpus is not None
    days = np.array([date.toordinal() if (date := draft.corpus.date_of(each)) else np.nan for each in draft.sentences])
    return np.nan_to_num(np.sign(days[None] - days[:, None]))


def _log_sigmoid(values: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -values)
