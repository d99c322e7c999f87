"""Fits the weights by which a sentence's surroundings adjust its chance of being junk, and cross-validates them."""

import argparse
from pathlib import Path

import numpy as np
from harness import print_row
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from cohorder.analysis.analyser import Analyser
from cohorder.evaluation.summaries import Cluster, load_clusters
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.surroundings import WEIGHTS, signals
from cohorder.options import Options


def fit(clusters: list[Cluster], analyser: Analyser) -> None:
    tables, is_junk, groups = [], [], []
    for number, cluster in enumerate(clusters):
        candidates, labels = Candidates(cluster.corpus, by_chapter=False), cluster.labels
        review = analyser.review(candidates.as_read, range(len(candidates.sentences)))
        found = signals(candidates.sentences, review, analyser.language)
        tables.append(np.stack([found[name] for name in WEIGHTS], axis=1))
        is_junk += [labels.junk.issuperset(labels.parts_of(each)) for each in candidates.sentences]
        groups += [number] * len(candidates.sentences)
    table, model = np.concatenate(tables), LogisticRegression(fit_intercept=False)
    print(dict(zip(WEIGHTS, model.fit(table, is_junk).coef_[0].round(2).tolist(), strict=True)), end="\n\n")
    held_out = cross_val_predict(model, table, is_junk, groups=groups, cv=GroupKFold(), method="decision_function")
    print_row("Junk", "Average precision", header=True)
    print_row("The editor alone", average_precision_score(is_junk, table[:, 0]))
    print_row("With its surroundings, cross-validated", average_precision_score(is_junk, held_out))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", type=Path, help="in English, as scripts/join_labels.py writes them")
    fit(load_clusters(parser.parse_args().clusters, Options()), Analyser("en"))
