"""Fit the model that resolves English time words, and choose how sure it must be.

python scripts/train_times.py runs/labelled/times-allsides.jsonl corpora/written/times.jsonl -o models/times
"""

import argparse
import datetime
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from cohorder.analysis.times.periods import Mention
from cohorder.analysis.times.resolving import Resolver, with_clues
from cohorder.reading.jsonl import read_rows
from cohorder.resources.folders import FORMAT_VERSION

# The labelled sample is rich in hard cases, so ordinary text does better than this.
PRECISION = 0.95
FEWEST_SIGHTINGS = 3


class Example(NamedTuple):
    article: int
    mention: Mention
    clues: list[str]
    first_day: str | None


def examples(paths: Sequence[Path]) -> list[Example]:
    labels, sentences = [], []
    for number, row in enumerate(row for path in paths for row in read_rows(path, dict)):
        [article] = row["documents"]
        for start, end, first, _, first_day in row["times"]:
            labels.append((number, first, first_day))
            sentences.append((article["text"][start:end], datetime.date.fromisoformat(article["date"])))
    return [
        Example(number, mention, clues, first_day)
        for (number, first, first_day), found in zip(labels, with_clues(sentences), strict=True)
        for mention, clues in found
        if mention.start == first
    ]


def weights(taught: Sequence[Example], answers: Sequence[bool]) -> dict[str, float]:
    counter = CountVectorizer(analyzer=list, min_df=FEWEST_SIGHTINGS)
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    model.fit(counter.fit_transform([each.clues for each in taught]), answers)
    fitted = zip(counter.get_feature_names_out(), model.coef_[0].tolist(), strict=True)
    return {clue: round(weight, 2) for clue, weight in fitted if abs(weight) >= 0.02}


def fit(taught: Sequence[Example]) -> Resolver:
    tensed = [each for each in taught if each.first_day and each.mention.past != each.mention.future]
    return Resolver(
        weights(taught, [each.first_day is not None for each in taught]),
        weights(tensed, [each.first_day == each.mention.future.first.isoformat() for each in tensed]),
        least_chance=0,
    )


def least_chance(labelled: Sequence[Example]) -> float:
    """The lowest bar that reaches `PRECISION`, cross-validated by article."""
    outcomes = []
    for taught, held_out in GroupKFold(10).split(labelled, groups=[each.article for each in labelled]):
        resolver = fit([labelled[index] for index in taught])
        for each in (labelled[index] for index in held_out):
            period, chance = resolver.reading(each.mention, each.clues)
            outcomes.append((chance, period.first.isoformat() == each.first_day))
    chances, is_right = np.array(outcomes).T
    bar = next(bar for bar in np.arange(0.5, 1, 0.01) if is_right[chances >= bar].mean() >= PRECISION)
    print(
        f"At {bar:.2f}, {(chances >= bar).mean():.1%} of {len(labelled):,} are resolved, and {PRECISION:.0%} rightly."
    )
    return round(float(bar), 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    given = parser.parse_args()
    everything = examples(given.labels)
    final = replace(fit(everything), least_chance=least_chance(everything))
    given.output.mkdir(parents=True, exist_ok=True)
    (given.output / "config.json").write_text(json.dumps({"format_version": FORMAT_VERSION} | asdict(final)) + "\n")
