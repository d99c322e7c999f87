"""The `large` model: the pair judge's second opinion on the pairs that the network is least sure of."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.relations import Relation


@dataclass(frozen=True)
class Rescoring:
    """A pair is asked about if the network's log odds are within `doubt` of even, up to `most_pairs` a text."""

    doubt: float
    most_pairs: int
    precedence: float
    transition: float


def doubtful_pairs(precedence: np.ndarray, settings: Rescoring) -> list[tuple[int, int]]:
    """Each pair in both directions."""
    ranked = sorted(combinations(range(len(precedence)), 2), key=lambda pair: abs(precedence[pair]))
    asked = [pair for pair in ranked[: settings.most_pairs] if abs(precedence[pair]) < settings.doubt]
    return asked + [(second, first) for first, second in asked]


def second_opinion(
    texts: list[str], precedence: np.ndarray, settings: Rescoring, analyser: Analyser
) -> tuple[np.ndarray, np.ndarray]:
    """Terms to add to `Guidance.precedence` and `Guidance.transition`."""
    count = len(texts)
    forward, neighbourly = np.zeros((count, count)), np.zeros((count + 1, count))
    pairs = doubtful_pairs(precedence, settings)
    judgements = analyser.judgements([(texts[first], texts[second]) for first, second in pairs])
    for (first, second), judgement in zip(pairs, judgements, strict=True):
        chances = judgement.chances + 1e-3
        ahead = chances[Relation.NEXT] + chances[Relation.LATER]
        forward[first, second] = np.log(ahead / (chances[Relation.SWAPPED] + chances[Relation.EARLIER]))
        neighbourly[first + 1, second] += np.log(chances[Relation.NEXT] / chances[Relation.LATER])
        neighbourly[second + 1, first] += np.log(chances[Relation.SWAPPED] / chances[Relation.EARLIER])
    return settings.precedence * (forward - forward.T) / 2, settings.transition * neighbourly / 2
