"""Fitness features from outside the genetic paper: the two scores, and the user's own."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from cohorder.analysis.relations import Pair
from cohorder.document import Sentence
from cohorder.errors import CohorderError, OptionError
from cohorder.ordering.genetic.features import Context
from cohorder.ordering.genetic.registry import FEATURES, Feature
from cohorder.ordering.genetic.terms import Neighbours, Term, rescaled
from cohorder.scoring.coherence import entity_overlap, similarity
from cohorder.scoring.flow import combine, flow_settings, link

_MOST_FOR_FLOW = 40


def _coherence(context: Context) -> Term:
    texts, analyser = context.draft.texts, context.analyser
    names, cosines = analyser.names(texts), analyser.cosines(texts)
    table = [
        [similarity(entity_overlap(a, b), cosines[i, j], analyser.options.entity_weight) for j, b in enumerate(names)]
        for i, a in enumerate(names)
    ]
    return Neighbours(rescaled(np.array(table)))


def _flow(context: Context) -> Term:
    """Without the score's penalty for repetition, which no order can avoid."""
    texts, settings = context.draft.texts, flow_settings()
    if context.analyser.language != "en":
        raise CohorderError("The flow feature is for English only. Leave it out of --fitness.")
    if len(texts) > _MOST_FOR_FLOW:
        raise CohorderError(f"The flow feature reads every pair, so it takes {_MOST_FOR_FLOW} sentences at most.")
    pairs: list[Pair] = [(first, second) for first in [None, *texts] for second in texts]
    judged = context.analyser.judgements(pairs)
    openings = np.concatenate(judged[: len(texts)])
    links = np.array([link(chances, settings) for chances in judged[len(texts) :]]).reshape(len(texts), -1)
    return lambda orders: (
        combine(openings[orders[:, 0]], links[orders[:, :-1], orders[:, 1:]], settings)
        if orders.shape[1] > 1
        else openings[orders[:, 0]]
    )


FEATURES.update(coherence=Feature(_coherence, +1, 1.0), flow=Feature(_flow, +1, 1.0))
_BUILT_IN = frozenset(FEATURES)


def register(name: str, measure: Callable[[Sequence[Sentence]], float], sign: int, weight: float) -> None:
    if name in _BUILT_IN:
        raise OptionError(f"{name!r} is a built-in fitness feature. Choose another name.")
    if sign not in (1, -1) or not 0 < weight < math.inf:
        raise OptionError("A fitness feature's sign is 1 or -1, and its weight is above 0.")

    def build(context: Context) -> Term:
        known: dict[tuple[int, ...], float] = {}

        def value(order: tuple[int, ...]) -> float:
            if order not in known:
                known[order] = float(measure([context.draft.sentences[index] for index in order]))
                if not math.isfinite(known[order]):  # NaN would win tournaments
                    raise CohorderError(f"The fitness feature {name!r} gave {known[order]}, not a finite number.")
            return known[order]

        return lambda orders: np.array([value(tuple(order)) for order in orders.tolist()])

    FEATURES[name] = Feature(build, sign, weight)
