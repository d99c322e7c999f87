"""How many time words are resolved, and how many rightly, in articles whose every such word is labelled."""

import argparse
import datetime
from collections import Counter, defaultdict
from pathlib import Path

from harness import print_row

from cohorder.analysis.times.resolving import resolve
from cohorder.reading.jsonl import Row, read_rows


def tally(row: Row) -> Counter[str]:
    """A date is wrong if the label has another, or none, or if the words were not labelled as a time."""
    [article] = row["documents"]
    today = datetime.date.fromisoformat(article["date"])
    sentences = [(article["text"][start:end], today) for _, start, end in row["sentences"]]
    counts = Counter(labelled=sum(first_day is not None for *_, first_day in row["times"]))
    for (_, start, _), found in zip(row["sentences"], resolve(sentences, row["language"]), strict=True):
        for mention, period in found:
            labels = [
                first_day
                for sentence, _, first, last, first_day in row["times"]
                if sentence == start and first < mention.end and mention.start < last
            ]
            counts["resolved"] += 1
            counts["right"] += period.first.isoformat() in labels
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="times-held-out.jsonl, as scripts/join_labels.py writes it")
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for labelled in read_rows(parser.parse_args().labels, dict):
        totals[f"{labelled['file']}, {labelled['language']}"] += tally(labelled)
    print_row("Articles", "Time words", "Resolved", "Right", "Right, of those resolved", "Right, of all", header=True)
    for name, total in totals.items():
        shares = (f"{total['right'] / total[whole]:.1%}" for whole in ("resolved", "labelled"))
        print_row(name, total["labelled"], total["resolved"], total["right"], *shares)
