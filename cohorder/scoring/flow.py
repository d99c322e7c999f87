"""`flow`: how likely each sentence is to be what a writer would put next, from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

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
    """The step to `sentence`. `repeats` is the earlier sentence that it says again, if it does."""

    sentence: int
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


def pairs_to_judge(sentences: Sequence[str], targets: Sequence[int]) -> list[Pair]:
    return [(None, sentences[0]), *((sentences[index - 1], sentences[index]) for index in targets)]


def flow(
    sentences: Sequence[str], analyser: Analyser, settings: FlowSettings | None = None, targets: Sequence[int] = ()
) -> Flow:
    """For two sentences or more. `targets` are those that a step leads to; by default, all but the first."""
    settings, targets = settings or flow_settings(), targets or range(1, len(sentences))
    opening, *relations = analyser.judgements(pairs_to_judge(sentences, targets))
    shares, originals = zip(*echoes(sentences), strict=True)
    repeats = analyser.judge.repetition([shares[index] for index in targets])
    steps = tuple(
        Step(
            index, round(link(chances, settings) * (1 - repeat), 4), chances, originals[index] if repeat > 0.5 else None
        )
        for index, chances, repeat in zip(targets, relations, repeats, strict=True)
    )
    value = combine(opening, np.array([[step.flow for step in steps]]), settings)
    return Flow(round(float(value[0]), 4), round(float(opening[0]), 4), steps)


def link(chances: np.ndarray, settings: FlowSettings) -> float:
    return float(chances[Relation.NEXT] + settings.gap_credit * chances[Relation.LATER])


def combine(openings: np.ndarray, steps: np.ndarray, settings: FlowSettings) -> np.ndarray:
    """(texts) and (texts, steps) to (texts). Means with fixed shares, so that length itself earns nothing."""
    links = steps.mean(axis=1)
    return settings.opening_share * openings + (1 - settings.opening_share) * links
