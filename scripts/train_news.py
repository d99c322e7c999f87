"""Fit the heads of models/news, for both encoders, and print their cross-validated figures. See its card."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.news.heads import wording_inputs
from cohorder.analysis.news.retelling import retelling_inputs
from cohorder.analysis.words import words
from cohorder.reading.jsonl import Row, read_rows
from cohorder.resources.folders import FORMAT_VERSION
from cohorder.training.standing.examples import InEnglish, sentences_of

FEWEST_SIGHTINGS = 8
# How much room the meaning and the words get.
FINDING_SCALES = (3.0, 0.7)
# Written text has far more true cases than real news, so each kind gets a bias of its own. This much of theirs is kept.
WRITTEN_SHARE = 0.6
SAME_FACT_CLUSTERS = 40


class Examples(NamedTuple):
    """One story's. `kind` is real or written."""

    inputs: np.ndarray
    answers: np.ndarray
    kind: str


def texts_of(row: Row) -> list[str]:
    return [each.text for each in sentences_of(row)] if "sentences" in row else [row["text"]]


def retelling_examples(row: Row, analyser: Analyser) -> Examples:
    """A written case; or a labelled cluster, whose first article is known."""
    if "known" in row:
        inputs, _ = retelling_inputs(row["retold"] + row["new"], row["known"], analyser)
        return Examples(inputs, np.arange(len(inputs)) < len(row["retold"]), "written")
    sentences = sentences_of(row)
    first = {index for index, each in enumerate(sentences) if each.document == sentences[0].document}
    others = [index for index in range(len(sentences)) if index not in first and index not in row["junk"]]
    retold = [index for group in row["same"] if first.intersection(group) for index in group]
    texts = [[sentences[index].text for index in indices] for indices in (others, sorted(first))]
    return Examples(retelling_inputs(*texts, analyser)[0], np.isin(others, retold), "real")


def finding_examples(row: Row, analyser: Analyser, vocabulary: list[str]) -> Examples:
    """A written sentence, or a labelled abstract."""
    texts = texts_of(row)
    answers = np.isin(np.arange(len(texts)), row["findings"]) if "file" in row else np.array([row["finding"]])
    return Examples(
        wording_inputs(texts, analyser.meanings(texts), vocabulary), answers, "real" if "file" in row else "written"
    )


def fitted(name: str, stories: Sequence[Examples], scales: np.ndarray) -> np.ndarray:
    answers, sizes = np.concatenate([each.answers for each in stories]), [len(each.answers) for each in stories]
    groups, kinds = np.repeat(range(len(stories)), sizes), np.repeat([each.kind for each in stories], sizes)
    own = np.concatenate([each.inputs for each in stories]) * scales
    inputs = sparse.csr_array(np.column_stack([own, (kinds == "written") - WRITTEN_SHARE]))
    model = LogisticRegression(max_iter=1000)
    chances = cross_val_predict(model, inputs, answers, groups=groups, cv=GroupKFold(5), method="predict_proba")[:, 1]
    for kind in ("real", "written"):
        truth, guess = answers[kinds == kind], chances[kinds == kind]
        print(
            f"{name}, {kind}: average precision {average_precision_score(truth, guess):.2f} ({truth.mean():.2f}); "
            f"at 0.5, precision {truth[guess > 0.5].mean():.2f} and recall {(guess > 0.5)[truth].mean():.2f}",
            flush=True,
        )
    model.fit(inputs, answers)
    return np.append(model.coef_[0, :-1] * scales, model.intercept_).astype(np.float16)


def heads(encoder: str, retellings: list[Row], findings: list[Row], vocabulary: list[str]) -> dict[str, np.ndarray]:
    analyser = InEnglish(encoder)
    found = [finding_examples(row, analyser, vocabulary) for row in findings]
    sizes = [found[0].inputs.shape[1] - len(vocabulary), len(vocabulary)]
    weights = {f"{encoder}.finding": fitted(f"{encoder}, finding", found, np.repeat(FINDING_SCALES, sizes))}
    retold = [retelling_examples(row, analyser) for row in retellings]
    return weights | {f"{encoder}.retold": fitted(f"{encoder}, retold", retold, np.full(retold[0].inputs.shape[1], 3))}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retellings", type=Path, required=True, help="written cases of known, retold and new")
    parser.add_argument("--same", type=Path, required=True, help="clusters with the label same")
    parser.add_argument("--findings", nargs="+", type=Path, required=True, help="sentences of papers and reports")
    parser.add_argument("-o", "--output", type=Path, required=True)
    given = parser.parse_args()
    cases = [*read_rows(given.retellings, dict), *list(read_rows(given.same, dict))[:SAME_FACT_CLUSTERS]]
    papers = [row for path in given.findings for row in read_rows(path, dict)]
    spread = Counter(word for row in papers for text in texts_of(row) for word in set(words(text.lower())))
    common = sorted(word for word, count in spread.items() if count >= FEWEST_SIGHTINGS and word.isalpha())
    vocabularies = {"minilm": common, "multilingual": []}
    learned = {}
    for name, own_words in vocabularies.items():
        learned |= heads(name, cases, papers, own_words)
    given.output.mkdir(parents=True, exist_ok=True)
    save_file(learned, given.output / "model.safetensors")
    config = {"format_version": FORMAT_VERSION, "vocabulary": vocabularies}
    (given.output / "config.json").write_text(json.dumps(config) + "\n")
