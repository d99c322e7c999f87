"""The public functions' keywords, for editors and type checkers. None leaves the choice to cohorder."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from cohorder.errors import OptionError
from cohorder.options import Options
from cohorder.reporting import notice


class ReadKeywords(TypedDict, total=False):
    language: str | None
    encoding: str | None
    date_order: str | None


class _MeasuringKeywords(ReadKeywords, total=False):
    metric: str | Sequence[str] | None
    entity_weight: float | None
    embedder: str | Path | None
    explain: bool
    device: str | None
    seed: int | None


class _OrderingKeywords(_MeasuringKeywords, total=False):
    order: str | None
    model: str | Path | None
    fitness: str | Mapping[str, float | None] | None
    preset: str | None
    operators: str | None
    population: int | None
    generations: int | None
    crossover: float | None
    mutation: float | None
    thematic_strategy: str | None


class ScoreKeywords(_MeasuringKeywords, total=False):
    lines: bool


class OrderKeywords(_OrderingKeywords, total=False):
    lines: bool
    unit: str | None
    keep_first: bool
    if_better: bool


class SummarizeKeywords(_OrderingKeywords, total=False):
    words: int | None
    sentences: int | None
    ratio: float | None
    extractor: str | None
    query: str | None
    cite: bool
    timeline: bool
    since: str | datetime.date | None
    until: str | datetime.date | None


def settings_of(given: Mapping[str, object], keywords: type, function: str) -> Options:
    settings = Options.of(**given)
    for name, value in given.items():
        if name not in keywords.__annotations__ and value is not None:
            notice(f"{name} does not apply to `{function}`, so it has no effect.")
    return settings


def summary_settings(given: Mapping[str, object], each: bool, function: str) -> Options:
    if any(given.get(name) for name in ("keep_first", "if_better", "lines")):
        raise OptionError(f"keep_first, if_better and lines are for `order`, not `{function}`.")
    return replace(settings_of(given, SummarizeKeywords, function), each=bool(each))
