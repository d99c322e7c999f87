"""Decides what each time word means, or leaves it alone if that is in doubt."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from scipy.special import expit

from cohorder.analysis.parsing import read_english
from cohorder.analysis.times.clues import clues
from cohorder.analysis.times.english import english_mentions
from cohorder.analysis.times.foreign import foreign_mentions
from cohorder.analysis.times.periods import Mention, Period
from cohorder.resources.folders import read_config
from cohorder.resources.locations import shipped

Dated = tuple[str, datetime.date | None]


class Resolved(NamedTuple):
    mention: Mention
    period: Period


@dataclass(frozen=True)
class Resolver:
    """Two logistic regressions over `clues`: that one of a mention's readings is right, and that it is the future."""

    is_time: dict[str, float]
    is_future: dict[str, float]
    least_chance: float

    def reading(self, mention: Mention, found: Sequence[str]) -> tuple[Period, float]:
        """The likelier reading, and the chance that it is right."""
        chance, ahead = (
            float(expit(sum(weights.get(clue, 0) for clue in found))) for weights in (self.is_time, self.is_future)
        )
        if mention.past == mention.future:
            return mention.past, chance
        return (mention.future, chance * ahead) if ahead > 0.5 else (mention.past, chance * (1 - ahead))


def mentions(text: str, today: datetime.date | None, language: str) -> list[Mention]:
    if today is None:
        return []
    return english_mentions(text, today) if language == "en" else foreign_mentions(text, today, language)


def resolve(sentences: Sequence[Dated], language: str) -> list[list[Resolved]]:
    """For each sentence, with its document's date, the times that can be trusted."""
    if language != "en":
        return [[Resolved(each, each.past) for each in mentions(text, today, language)] for text, today in sentences]
    resolver = _shipped_resolver()
    resolved: list[list[Resolved]] = []
    for found in with_clues(sentences):
        readings = [(mention, *resolver.reading(mention, its_clues)) for mention, its_clues in found]
        resolved.append(
            [Resolved(each, period) for each, period, chance in readings if chance >= resolver.least_chance]
        )
    return resolved


def with_clues(sentences: Sequence[Dated]) -> list[list[tuple[Mention, list[str]]]]:
    """Each English sentence's mentions. Only a sentence that has one is parsed."""
    found = [mentions(text, today, "en") for text, today in sentences]
    wanted = [(text, today, own) for (text, today), own in zip(sentences, found, strict=True) if today and own]
    if not wanted:
        return [[] for _ in sentences]
    parsed = read_english(
        [text for text, _, _ in wanted],
        lambda at, parse: [(each, clues(parse, each, wanted[at][2], wanted[at][1])) for each in wanted[at][2]],
    )
    remaining = iter(parsed)
    return [next(remaining) if own else [] for own in found]


@cache
def _shipped_resolver() -> Resolver:
    config = read_config(shipped("times"))
    return Resolver(config["is_time"], config["is_future"], config["least_chance"])
