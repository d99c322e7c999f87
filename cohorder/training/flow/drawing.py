"""Summaries drawn from labelled clusters as simple extractors would, with the faults that the labels give them."""

import random
from collections.abc import Iterator

import numpy as np

from cohorder.analysis.vectors import TermSpace, likeness_to_the_rest
from cohorder.characters import plain
from cohorder.document import Sentence
from cohorder.evaluation.labels import Labels
from cohorder.reading.jsonl import Row

_LONGEST_CHARACTERS = 500


def drawn_summaries(cluster: Row, count: int) -> Iterator[Row]:
    """Rows with `sentences`, and `faults` as [sentence, kind]. The same cluster always gives the same ones."""
    labels = Labels.of(cluster)
    chance = random.Random(labels.texts[0])
    places = np.array([at - labels.documents.index(document) for at, document in enumerate(labels.documents)])
    centrality = likeness_to_the_rest(TermSpace.of(labels.texts, cluster.get("language", "en")).vectors) + 0.1
    for _ in range(count):
        noise = [chance.lognormvariate(0, 0.35) * (len(text) < _LONGEST_CHARACTERS) for text in labels.texts]
        appeal = centrality * noise / (1 + places) ** chance.choice([0, 0.3, 0.6])
        chosen = np.argsort(-appeal, kind="stable")[: chance.randint(4, 7)].tolist()
        runs = [[index] for index in chosen]
        if chance.random() < 0.5:  # a careful extractor brings along what a sentence leans on
            needs = [index in labels.leans and places[index] > 0 and index - 1 not in chosen for index in chosen]
            runs = [
                [index - 1, index] if is_needed else [index] for index, is_needed in zip(chosen, needs, strict=True)
            ]
        key = chance.choice([places, places, np.arange(len(places)), np.arange(len(places)), -appeal])
        order = [index for run in sorted(runs, key=lambda run: key[run[0]]) for index in run][:8]
        summary = [Sentence(plain(labels.texts[index]), labels.documents[index]) for index in order]
        faults = [[turn, kind] for turn, kind in enumerate(labels.faults(summary)) if kind]
        yield {"sentences": [each.text for each in summary], "faults": faults}
