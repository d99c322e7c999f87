"""The precision and recall of the faults that `score` reports, and how often it reports one in people's summaries."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from flow import scored
from harness import print_row

from cohorder.evaluation.labels import FAULTS
from cohorder.reading.jsonl import Row, read_rows
from cohorder.scoring.critic.critic import critic_settings
from cohorder.training.flow.drawing import drawn_summaries

KINDS = (*FAULTS, "loop")
DRAWS = 3


def rows_of(path: Path) -> list[Row]:
    """Labelled clusters give drawn summaries, rated texts their held-out part, and people's summaries themselves."""
    rows = list(read_rows(path, dict))
    if "leans" in rows[0]:
        return [each for row in rows for each in drawn_summaries(row, DRAWS)]
    return [row for row in rows if row.get("held_out")] if "faults" in rows[0] else rows


def precision_and_recall(rows: Sequence[Row], language: str) -> None:
    pairs = []
    for row, score in zip(rows, scored(rows, language), strict=True):
        true, found = dict(row["faults"]), {each.sentence: each.kind for each in score.faults}
        pairs += [(true.get(turn, ""), found.get(turn, "")) for turn in range(len(row["sentences"]))]
    labelled, reported = np.array(pairs).T
    print_row("Fault", "Labelled", "Precision", "Reported where there is any fault", "Recall", header=True)
    for kind in [kind for kind in KINDS if kind in labelled]:
        theirs = labelled[reported == kind]
        recall = (reported[labelled == kind] == kind).mean()
        print_row(kind, (labelled == kind).sum(), (theirs == kind).mean(), (theirs != "").mean(), recall)


def false_alarms(rows: Sequence[Row]) -> None:
    scores = scored(rows)
    kinds = [{fault.kind for fault in each.faults} for each in scores]
    shares = [np.mean([kind in each for each in kinds]) for kind in KINDS]
    print_row("Texts", "With a fault", *KINDS, "Poor", header=True)
    print_row(len(rows), np.mean(list(map(bool, kinds))), *shares, np.mean([each.band == "poor" for each in scores]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="labelled clusters, rated texts or people's summaries")
    parser.add_argument("--language", default="en")
    parser.add_argument("--limit", type=int, default=300, help="the most of people's summaries to read")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every threshold, to see the trade")
    given = parser.parse_args()
    thresholds = critic_settings()["thresholds"]
    thresholds |= {kind: given.scale * least for kind, least in thresholds.items()}
    for file in given.files:
        print(f"\n{file.name}\n")
        if "faults" in (texts := rows_of(file))[0]:
            precision_and_recall(texts, given.language)
        else:
            false_alarms(texts[: given.limit])
