"""How sure the network is of an order, and whether that order is clearly better than the input's.

benchmarks/if_better.py fits or checks the constants.
"""

from collections.abc import Sequence
from itertools import compress
from math import ceil, inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft

if TYPE_CHECKING:
    from cohorder.ordering.neural.orderer import Opinion


class Comparison(NamedTuple):
    """A new order against the input's, over the pairs that it turns round.

    gain: the sum of their log odds, for each sentence. certainty: their mean probability.
    evidence: the log of how much likelier the input is than a shuffle.
    """

    gain: float
    certainty: float
    evidence: float


class Bar(NamedTuple):
    """A change must gain this much, on an input this unlikely; or else be all but certain."""

    least_gain: float
    most_evidence: float

    def is_cleared_by(self, found: Comparison) -> bool:
        return found.certainty >= _CERTAIN or (found.gain >= self.least_gain and found.evidence <= self.most_evidence)


BARS = {
    "short": Bar(0.9, -1.25),
    "long": Bar(0.2, -0.75),
    "with sources": Bar(2.5, -1.5),
    # Steps in a wrong order are wrong, not just awkward, and the network is surer of them than it should be.
    "instructions": Bar(inf, -inf),
}
UNSURE = 0.65
_LONG_TEXT = 7
_SHARE_OF_COMMANDS = 1 / 3
_CERTAIN = 0.97


def confidence(orders: Sequence[tuple[Draft, Sequence[int], "Opinion"]]) -> float | None:
    """The mean probability that a pair is the right way round, over the pairs that could have gone either way."""
    chances = [opinion.precedence[_free_pairs(draft, order)] for draft, order, opinion in orders]
    pooled = np.concatenate(chances) if chances else np.empty(0)
    return round(float(pooled.mean()), 3) if len(pooled) else None


def are_clearly_better(orders: Sequence[tuple[Draft, Sequence[int], "Opinion"]], analyser: Analyser) -> list[bool]:
    found = [compare(*each) for each in orders]
    cleared = [{kind for kind, bar in BARS.items() if bar.is_cleared_by(each)} for each in found]
    # Telling instructions from other prose takes a parser, so it is done only where the kind matters.
    unsettled = [at for at, each in enumerate(cleared) if 0 < len(each) < len(BARS)]
    kinds = dict(zip(unsettled, kinds_of([orders[at][0] for at in unsettled], analyser), strict=True))
    return [kinds[at] in each if at in kinds else bool(each) for at, each in enumerate(cleared)]


def kinds_of(drafts: Sequence[Draft], analyser: Analyser) -> list[str]:
    """Which of `BARS` applies to each."""
    bare = [draft.texts for draft in drafts if not draft.has_sources and analyser.language == "en"]
    # Most prose has no command at all, and then its longest sentences need no parse.
    commands = _commands([text for texts in bare for text in _enough_to_rule_out(texts)], analyser)
    commands |= _commands([text for texts in bare if not commands.isdisjoint(texts) for text in texts], analyser)
    return [_kind(draft, commands) for draft in drafts]


def _enough_to_rule_out(texts: list[str]) -> list[str]:
    """The shortest sentences. If none is a command, the rest are too few to make the text instructions."""
    return sorted(texts, key=len)[: len(texts) + 1 - ceil(_SHARE_OF_COMMANDS * len(texts))]


def _commands(texts: list[str], analyser: Analyser) -> set[str]:
    return set(compress(texts, analyser.commands(texts)))


def _kind(draft: Draft, commands: set[str]) -> str:
    if draft.has_sources:
        return "with sources"
    if sum(text in commands for text in draft.texts) >= _SHARE_OF_COMMANDS * len(draft.sentences):
        return "instructions"
    return "long" if len(draft.sentences) >= _LONG_TEXT else "short"


def compare(draft: Draft, order: Sequence[int], opinion: "Opinion") -> Comparison:
    first, second = (np.array(order)[turns] for turns in np.triu_indices(len(order), 1))
    # Clipped, so that one pair that a rule decides cannot carry all the others.
    turned = opinion.precedence[first, second][first > second].clip(0.01, 0.99)
    gain = np.log(turned / (1 - turned)).sum() / len(order)
    return Comparison(float(gain), float(turned.mean()) if len(turned) else 0.0, opinion.evidence)


def _free_pairs(draft: Draft, order: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each pair as `order` has it, earlier then later, except those that a bond or a fixed opening decides."""
    run_of = np.zeros(len(draft.sentences), int)
    for number, run in enumerate(draft.runs()):
        run_of[run] = number
    first, second = (np.array(order)[turns] for turns in np.triu_indices(len(order), 1))
    is_free = run_of[first] != run_of[second]
    if draft.opening is not None:
        is_free &= run_of[first] != run_of[draft.opening]
    return first[is_free], second[is_free]
