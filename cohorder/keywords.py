"""The public functions' keywords, for editors and type checkers. None leaves the choice to cohorder."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict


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
