"""How well the planner foresees the sentences that a reader of a briefing finds unclear, for each `LEAST_TRUST`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import print_row
from sklearn.metrics import log_loss, roc_auc_score

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.review import Review
from cohorder.extraction import risks
from cohorder.options import Options
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reading.sources import make_corpus, row_documents
from cohorder.training.standing.examples import reports_of, sentences_of


def foreseen(row: Row, review: Review) -> Iterator[tuple[bool, float]]:
    """For each sentence of the story's `briefings`: whether it was unclear, and the chance that it would be."""
    known = risks.Risks(sentences_of(row), review, make_corpus(row_documents(row, Options()), "en"))
    for briefing in row["briefings"]:
        for turn, (index, verdict) in enumerate(zip(briefing["told"], briefing["verdicts"], strict=True)):
            chances = known.after(briefing["told"][:turn])
            yield verdict == "unclear", 1 - (1 - chances.unintroduced[index]) * (1 - chances.stranded[index])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path, help="labelled stories that have `briefings`")
    rows = [row for path in parser.parse_args().stories for row in read_rows(path, dict)]
    analyser = Analyser("en")
    reviews = [reports_of(row, analyser).review for row in rows]
    print_row("Least trust", "Area under the ROC curve", "Log loss", header=True)
    for trust in (1, 0.7, risks.LEAST_TRUST, 0):
        risks.LEAST_TRUST = trust
        unclear, chances = np.array([each for pair in zip(rows, reviews, strict=True) for each in foreseen(*pair)]).T
        print_row(f"{trust}", roc_auc_score(unclear, chances), log_loss(unclear, chances.clip(0.04, 0.9)))
