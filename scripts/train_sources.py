"""Train models/sources on extracts in their right order. The command is in its card."""

import argparse
import hashlib
import random
import shelve
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

from cohorder.analysis.analyser import Analyser
from cohorder.cli.terminal import reporting
from cohorder.draft import Draft
from cohorder.ordering.neural.orderer import NeuralOrderer
from cohorder.ordering.sources.signals import Signals, reading_signals, source_signals
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reporting import progress
from cohorder.training.sources.extracts import corpus_of, labelled_extract, retellings
from cohorder.training.sources.loop import Schedule, save, train


def rows_except(ids: set[str], paths: Sequence[Path]) -> list[Row]:
    return [row for path in paths for row in read_rows(path, dict) if row["id"] not in ids]


def kept_signals(drafts: Sequence[Draft], analyser: Analyser, path: Path) -> list[Signals]:
    found = []
    with shelve.open(str(path)) as kept, progress("Reading the sources", len(drafts), "extracts") as advance:
        for draft in drafts:
            assert draft.corpus
            key = hashlib.sha256(repr((draft.sentences, len(draft.corpus.sentences))).encode()).hexdigest()
            if key not in kept:
                kept[key] = source_signals(draft, analyser)
            found.append(kept[key])
            advance(1)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extracts", nargs="+", type=Path, help="English clusters, each with an `extract`")
    parser.add_argument("--retell", type=Path, required=True, help="clusters from which to make more extracts")
    parser.add_argument("--held-out", type=Path, required=True, help="rows whose clusters must not train it")
    parser.add_argument("--signals", type=Path, required=True, help="where the sources' signals are kept between runs")
    parser.add_argument("-o", "--output", type=Path, required=True)
    given = parser.parse_args()

    analyser, chance = Analyser("en"), random.Random(0)
    with reporting(quiet=False):
        held_out = set(read_rows(given.held_out, itemgetter("id")))
        labelled = [labelled_extract(row) for row in rows_except(held_out, given.extracts)]
        corpora = map(corpus_of, rows_except(held_out, [given.retell]))
        retold = [draft for corpus in corpora for draft in retellings(corpus, chance)]
        readings = NeuralOrderer(analyser).readings(labelled + retold)
        sources = kept_signals(labelled + retold, analyser, given.signals)
    signals = [each | reading_signals(reading) for each, reading in zip(sources, readings, strict=True)]
    print(f"{len(labelled):,} labelled extracts and {len(retold):,} retellings")
    save(train(signals[: len(labelled)], signals[len(labelled) :], Schedule()), given.output)


if __name__ == "__main__":
    main()
