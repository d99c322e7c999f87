"""Train the rankers of models/grids on texts against their shuffles. The command is in its card."""

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path

from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from cohorder.options import Options
from cohorder.resources.folders import FORMAT_VERSION
from cohorder.scoring.discourse import discourse_role_features
from cohorder.scoring.entities import entity_grid_features
from cohorder.training.analysed import Passage, analyse
from cohorder.training.data import read_texts

TEXTS, HELD_OUT, SENTENCES = 6_000, 600, 12
METRICS: dict[str, Callable[[Passage], dict[str, float]]] = {
    "entity-grid": lambda passage: entity_grid_features(passage.parses),
    "discourse-role": lambda passage: discourse_role_features(passage.sentences),
}


def fit(name: str, originals: list[Passage], shuffles: list[Passage]) -> dict[str, object]:
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform(map(METRICS[name], originals + shuffles))
    gaps = features[: len(originals)] - features[len(originals) :]
    training = gaps[HELD_OUT:]
    labels = [1] * training.shape[0] + [0] * training.shape[0]
    ranker = LogisticRegression(C=10, fit_intercept=False, max_iter=500).fit(
        sparse.vstack([training, -training]), labels
    )
    weights = ranker.coef_[0].round(3)
    print(f"{name}: prefers the original in {(gaps[:HELD_OUT] @ weights > 0).mean():.3f} of held-out texts")
    named = {
        feature: weight for feature, weight in zip(vectorizer.feature_names_, weights.tolist(), strict=True) if weight
    }
    return {"bias": -round(float((features @ weights).mean()), 3), "weights": named}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()

    chance = random.Random(0)
    texts = [text[:SENTENCES] for text in read_texts(arguments.data, Options(language="en")) if len(text) >= 5]
    originals = analyse(chance.sample(texts, min(len(texts), TEXTS)), "en")
    shuffles = [each.pick(chance.sample(range(len(each.sentences)), len(each.sentences))) for each in originals]
    config = {"format_version": FORMAT_VERSION} | {name: fit(name, originals, shuffles) for name in METRICS}
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "config.json").write_text(json.dumps(config) + "\n")


if __name__ == "__main__":
    main()
