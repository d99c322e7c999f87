"""How well flow agrees with readers, and what its bands mean. `cohorder evaluate score` gives the intervals."""

import argparse
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np
from harness import print_row

from cohorder.evaluation.findings import in_parts
from cohorder.evaluation.scores import kendall
from cohorder.options import Options
from cohorder.pipeline.score import score_texts
from cohorder.pipeline.texts import make_text
from cohorder.reading.jsonl import Row, read_rows
from cohorder.results import GOOD, POOR, Score
from cohorder.scoring.critic.critic import critic_settings
from cohorder.training.flow.examples import versions

BAD_RATING, GOOD_RATING = 2, 4.3


def scored(rows: Sequence[Row], language: str = "en") -> list[Score]:
    options = Options(language=language)
    texts = [make_text(row.get("sentences") or row["text"], options) for row in rows]
    return list(in_parts("Scoring", texts, lambda part: score_texts(part, options)))


def rated(*paths: Path) -> list[Row]:
    return [row for path in paths for row in read_rows(path, dict) if len(row["sentences"]) > 1]


def agreement(name: str, rows: Sequence[Row]) -> None:
    scores, ratings = scored(rows), np.array([row["coherence"] for row in rows])
    flows, bands = np.array([each.flow for each in scores]), np.array([each.band for each in scores])
    print(f"\n{name}: tau {kendall(flows, ratings):.3f} on {len(rows)} texts\n")
    print_row("Band", "Texts", "Mean rating", f"Rated {BAD_RATING} or less", f"{GOOD_RATING} or more", header=True)
    for band in ("poor", "fair", "good"):
        own = ratings[bands == band]
        print_row(band, len(own), own.mean(), (own <= BAD_RATING).mean(), (own >= GOOD_RATING).mean())
    print()
    print_row("Threshold", "Bad texts that pass", "Good texts that fail", header=True)
    for least in (0.4, POOR, 0.6, GOOD):
        print_row(
            f"{least}", (flows[ratings <= BAD_RATING] >= least).mean(), (flows[ratings >= GOOD_RATING] < least).mean()
        )


def preference(path: Path) -> None:
    wins = []
    for row in read_rows(path, dict):
        orders = list(versions(row))
        pairs = permutations(zip(orders, scored(orders), strict=True), 2)
        wins += [a.flow > b.flow for (first, a), (second, b) in pairs if first["coherence"] - second["coherence"] >= 1]
    print(f"\nOf two orders rated a point apart or more, prefers the better: {np.mean(wins):.3f} of {len(wins)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that corpora/README.md describes")
    parser.add_argument("--stories", action="store_true", help="also CoheSentia, which must choose no setting")
    parser.add_argument("--judge-share", type=float, default=critic_settings()["judge_share"])
    given = parser.parse_args()
    critic_settings()["judge_share"] = given.judge_share
    agreement("SummEval", rated(given.data / "ratings/summeval-dev.jsonl.gz"))
    preference(given.data / "labelled/orders/multinews-val.jsonl.gz")
    if given.stories:
        agreement("CoheSentia", rated(given.data / "ratings/cohesentia-dev.jsonl.gz"))
