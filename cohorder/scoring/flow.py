"""`flow`: how likely each sentence is to be what a writer would put next, from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.relations import Pair, Relation, echoes
from cohorder.resources.folders import read_config
from cohorder.resources.locations import shipped


@dataclass(frozen=True)
class FlowSettings:
    """gap_credit: what a step that skips ahead earns, as summaries must. opening_share: the opening's weight."""

    gap_credit: float
    opening_share: float


@dataclass(frozen=True)
class Step:
    """`repeats` is the earlier sentence that this step's second one says again, if it does."""

    flow: float
    relations: np.ndarray
    repeats: int | None


@dataclass(frozen=True)
class Flow:
    value: float
    opening: float
    steps: tuple[Step, ...]


@cache
def flow_settings() -> FlowSettings:
    return FlowSettings(**read_config(shipped("flow"))["settings"])


def pairs_to_judge(sentences: Sequence[str]) -> list[Pair]:
    return [(None, sentences[0]), *pairwise(sentences)]


def flow(sentences: Sequence[str], analyser: Analyser, settings: FlowSettings | None = None) -> Flow:
    """For two sentences or more."""
    settings = settings or flow_settings()
    opening, *relations = analyser.judgements(pairs_to_judge(sentences))
    shares, originals = zip(*echoes(sentences)[1:], strict=True)
    steps = tuple(
        Step(round(link(chances, settings) * (1 - repeat), 4), chances, original if repeat > 0.5 else None)
        for chances, repeat, original in zip(relations, analyser.judge.repetition(shares), originals, strict=True)
    )
    value = combine(opening, np.array([[step.flow for step in steps]]), settings)
    return Flow(round(float(value[0]), 4), round(float(opening[0]), 4), steps)


def link(chances: np.ndarray, settings: FlowSettings) -> float:
    return float(chances[Relation.NEXT] + settings.gap_credit * chances[Relation.LATER])


def combine(openings: np.ndarray, steps: np.ndarray, settings: FlowSettings) -> np.ndarray:
    """(texts) and (texts, steps) to (texts). Means with fixed shares, so that length itself earns nothing."""
    links = steps.mean(axis=1)
    return settings.opening_share * openings + (1 - settings.opening_share) * links
