"""Every option of summarize, order and score, with its default and its checks."""

import codecs
import datetime
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from cohorder.errors import OptionError, require_choice

SEARCHES = ("neural", "ga")
ORDERS = (*SEARCHES, "source", "place", "chronological", "majority", "augmented", "thematic", "rank")
SUMY_EXTRACTORS = (
    "sumy-lexrank", "sumy-textrank", "sumy-lsa", "sumy-luhn", "sumy-sumbasic", "sumy-kl", "sumy-reduction",
)  # fmt: skip
EXTRACTORS = ("lexrank", "mrmr", "lead", *SUMY_EXTRACTORS)
FAULT_KINDS = ("junk", "stranded", "unintroduced", "repeat", "loop", "unsupported")
METRICS = ("coherence", "flow", "entity-graph", "entity-grid", "discourse-role")
PRESETS = ("sumg1", "sumg2", "sumg3", "sumg4", "sumg5", "sumg6")
OPERATORS = ("permutation", "paper")
THEMATIC_STRATEGIES = ("chain", "sum")
UNITS = ("auto", "sentence", "paragraph")
DEVICES = ("auto", "cpu", "cuda", "mps")
DATE_ORDERS = ("dmy", "mdy")
LANGUAGES = (
    "en", "ar", "bg", "bn", "ca", "cs", "da", "de", "el", "es", "et", "fa", "fi", "fr", "he", "hi", "hr", "hu",
    "id", "it", "ja", "ko", "lt", "lv", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "th", "tr", "uk",
    "ur", "vi", "zh",
)  # fmt: skip
# How many rows go through the models together.
CHUNK_ROWS = {"summarize": 8, "order": 32, "score": 32}
BATCH_FORMATS = ("jsonl", "csv", "csv-semicolons", "tsv", "parquet")
DEFAULT_WORDS = 250
DEFAULT_STORY_WORDS = 100
DEFAULT_ENTITY_WEIGHT = 0.8

CHOICES = {
    "order": ORDERS, "extractor": EXTRACTORS, "preset": PRESETS, "operators": OPERATORS, "device": DEVICES,
    "thematic_strategy": THEMATIC_STRATEGIES, "date_order": DATE_ORDERS, "language": LANGUAGES, "unit": UNITS,
}  # fmt: skip
_SMALLEST = {"words": 1, "sentences": 1, "population": 2, "generations": 1, "seed": 0}
_LARGEST = {"population": 100_000, "seed": 2**63 - 1}
_STRINGS = ("query", "encoding", "model", "embedder")
_FRACTIONS = ("ratio", "entity_weight", "crossover", "mutation")
_GENETIC = ("fitness", "preset", "operators", "population", "generations", "crossover", "mutation")


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves the choice to cohorder. docs/commands.md describes each option."""

    words: int | None = None
    sentences: int | None = None
    ratio: float | None = None
    extractor: str = "lexrank"
    query: str | None = None
    cite: bool = False
    timeline: bool = False
    each: bool = False
    since: str | None = None
    until: str | None = None

    order: str = "neural"
    lines: bool = False
    unit: str = "auto"
    keep_first: bool = False
    if_better: bool = False

    fitness: Mapping[str, float | None] | None = None
    preset: str | None = None
    operators: str | None = None
    population: int | None = None
    generations: int | None = None
    crossover: float | None = None
    mutation: float | None = None
    thematic_strategy: str = "chain"

    metric: Sequence[str] = ()
    entity_weight: float = DEFAULT_ENTITY_WEIGHT
    explain: bool = False

    language: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    model: str | None = None
    embedder: str | None = None
    device: str = "auto"
    seed: int = 0

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Options from keywords as people write them. A genetic option alone selects the genetic orderer."""
        given = {name: value for name, value in given.items() if value is not None}
        for name in given:
            require_choice("option", name, OPTION_NAMES)
        if any(name in given for name in _GENETIC):
            given.setdefault("order", "ga")
        if isinstance(given.get("fitness"), str):
            given["fitness"] = _parse_fitness(given["fitness"])
        if "metric" in given:
            names = given["metric"]
            names = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
            given["metric"] = tuple(dict.fromkeys(str(name).replace("_", "-") for name in names))
        if "language" in given:
            given["language"] = str(given["language"]).lower().replace("_", "-").partition("-")[0]
        if "preset" in given:
            given["preset"] = str(given["preset"]).lower()
        given |= {name: _iso_date(name, given[name]) for name in ("since", "until") if name in given}
        given |= {name: str(value) for name, value in given.items() if isinstance(value, Path)}
        return cls(**given)

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) is not None:
                require_choice(name.replace("_", " "), getattr(self, name), choices)
        for name in _STRINGS:
            if not isinstance(getattr(self, name), str | None):
                raise OptionError(f"{name} must be a string, not {type(getattr(self, name)).__name__}.")
        for metric in self.metric:
            require_choice("metric", metric, METRICS)
        self._check_numbers()
        if sum(budget is not None for budget in (self.words, self.sentences, self.ratio)) > 1:
            raise OptionError("Give only one of --words, --sentences and --ratio.")
        if self.since and self.until and self.since > self.until:
            raise OptionError(f"--since {self.since} is after --until {self.until}.")
        if self.query is not None and not self.query.strip():
            raise OptionError("--query is empty.")
        if self.query and self.extractor not in ("lexrank", "mrmr"):
            raise OptionError(f"--query works with the lexrank and mrmr extractors, not {self.extractor}.")
        for name in _GENETIC:
            if getattr(self, name) is not None and self.order != "ga":
                raise OptionError(f"--{name} is for the genetic orderer, not for --order {self.order}.")
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except (LookupError, ValueError):
                raise OptionError(f"Unknown encoding {self.encoding!r}. Try utf-8, cp1252 or shift_jis.") from None

    def _check_numbers(self) -> None:
        for name, smallest in _SMALLEST.items():
            value = getattr(self, name)
            if value is not None and (isinstance(value, bool) or not hasattr(value, "__index__") or value < smallest):
                raise OptionError(f"--{name} must be a whole number, {smallest} or more.")
            if name in _LARGEST and value is not None and value > _LARGEST[name]:
                raise OptionError(f"--{name} is over the limit of {_LARGEST[name]:,}.")
        for name in _FRACTIONS:
            value = getattr(self, name)
            if value is not None and not (_is_number(value) and 0 <= value <= 1):
                raise OptionError(f"--{name.replace('_', '-')} must be between 0 and 1.")
        if self.ratio == 0:
            raise OptionError("--ratio must be above 0.")
        if self.fitness is not None:
            weights = list(self.fitness.values()) if isinstance(self.fitness, Mapping) else []
            if not all(each is None or _is_number(each) for each in weights) or all(each == 0 for each in weights):
                raise OptionError("--fitness needs features with finite weights, not all zero: entity=1,redundancy=-1.")


OPTION_NAMES = tuple(field.name for field in fields(Options))


def changed_fields(settings: Any) -> dict[str, Any]:
    """A dataclass's fields that differ from their defaults. Stored runs name only these, so new options break none."""
    values = {field.name: (getattr(settings, field.name), field.default) for field in fields(settings)}
    return {name: value for name, (value, default) in sorted(values.items()) if value != default}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= sys.float_info.max


def _iso_date(name: str, value: object) -> str:
    try:
        return datetime.datetime.fromisoformat(str(value).strip()).date().isoformat()
    except ValueError:
        raise OptionError(f"Cannot read --{name} {value}. Write the date as YYYY-MM-DD.") from None


def _parse_fitness(text: str) -> dict[str, float | None]:
    """A name without a weight takes the feature's own sign and weight."""
    weights: dict[str, float | None] = {}
    for item in filter(str.strip, text.split(",")):
        name, equals, weight = item.partition("=")
        try:
            weights[name.strip()] = float(weight) if equals else None
        except ValueError:
            raise OptionError(f"Cannot read {item!r} in --fitness. Write it as entity=1,redundancy=-1.") from None
    return weights
