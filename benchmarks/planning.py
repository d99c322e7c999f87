"""Moves each of the planner's settings in turn, and measures 200-word summaries of labelled clusters.

The orderer here is the rank order held to the plan's ties and opening: the worst that a real one could do.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import print_row

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.review import Review
from cohorder.characters import count_words
from cohorder.document import Sentence
from cohorder.evaluation.summaries import Cluster, fault_figures, load_clusters, rouge
from cohorder.extraction.extract import extract
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.options import Options

OPTIONS = Options(words=200)
COLUMNS = ("faults", "faultless", "good_opening", "key_facts", "rouge2", "words")
OTHER_VALUES = {
    "fault": (0, 4), "shortfall": (0.5,), "blemish": (0,), "full": (0.9,), "opening": (0,), "key_fact": (0,),
    "prior": (0,), "consensus": (1,), "quotation": (1,), "told_again": (0,), "most_junk": (1,), "most_stranded": (1,),
    "most_repeat": (1,), "least_bond": (0.5,), "least_prerequisite": (0.5,), "shortlist": (30,), "beam": (1,),
}  # fmt: skip


class Remembering(Analyser):
    """Reviews each shortlist once, for all the settings."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.reviews: dict[tuple[Sentence, ...], Review] = {}

    def review(self, sentences: Sequence[Sentence], shortlist: Sequence[int]) -> Review:
        key = tuple(sentences[index] for index in shortlist)
        if key not in self.reviews:
            self.reviews[key] = super().review(sentences, shortlist)
        return self.reviews[key]


def figures(cluster: Cluster, analyser: Analyser, settings: Settings) -> dict[str, float | None]:
    draft = extract(cluster.corpus, OPTIONS, analyser, settings=settings)
    summary = draft.at(draft.constrained(range(len(draft.sentences))))
    texts = [sentence.text for sentence in summary]
    overlap = 100 * rouge(texts, cluster, ["rouge2"])["rouge2"]
    return fault_figures(summary, cluster.labels) | {"rouge2": overlap, "words": sum(map(count_words, texts))}


def show(name: str, clusters: Sequence[Cluster], analyser: Analyser, settings: Settings) -> None:
    rows = [figures(cluster, analyser, settings) for cluster in clusters]
    print_row(name, *(np.mean([row[column] for row in rows if row[column] is not None]) for column in COLUMNS))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", type=Path, help="in one language, as scripts/join_labels.py writes them")
    labelled = load_clusters(parser.parse_args().clusters, OPTIONS)
    remembering = Remembering(labelled[0].corpus.language)
    print_row("Settings", *COLUMNS, header=True)
    show("As shipped", labelled, remembering, SETTINGS)
    for setting, values in OTHER_VALUES.items():
        for value in values:
            label = f"`{setting}` {value:g}, not {getattr(SETTINGS, setting):g}"
            show(label, labelled, remembering, replace(SETTINGS, **{setting: value}))
