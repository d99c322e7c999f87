"""Junk that shows only in its surroundings: debris comes in runs, and a stray page has little to do with the rest."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from cohorder.analysis.review import Review
from cohorder.analysis.vectors import TermSpace, unit_rows
from cohorder.document import Sentence

# A logistic regression over `signals`, fitted by benchmarks/surroundings.py.
WEIGHTS = {"alone": 0.49, "neighbours": 2.57, "document": -1.59, "constant": -1.26}
# Two reports of one story are about this alike. Copies are more so, which must not make the others look stray.
_RELATED = 0.3
_LEAST_LIKENESS = 0.02


def junk_in_context(sentences: Sequence[Sentence], review: Review, language: str) -> np.ndarray:
    return expit(sum(WEIGHTS[name] * signal for name, signal in signals(sentences, review, language).items()))


def signals(sentences: Sequence[Sentence], review: Review, language: str) -> dict[str, np.ndarray]:
    """alone: the editor's log odds. neighbours: its mean verdict on the sentences on either side.

    document: the log of how like the nearest other document this one is, over the most that any is.
    """
    documents = np.unique([each.document or 0 for each in sentences], return_inverse=True)[1]
    indices = np.arange(len(sentences))
    beside = (np.abs(indices[:, None] - indices) == 1) & (documents[:, None] == documents)
    vectors = TermSpace.of([each.text for each in sentences], language).vectors

    centres = unit_rows(sparse.csr_array((1 - review.junk, (documents, indices))) @ vectors)
    nearest = ((centres @ centres.T).toarray() * (1 - np.eye(centres.shape[0]))).max(axis=1)
    nearest = np.minimum(nearest, _RELATED) + _LEAST_LIKENESS
    return {
        "alone": logit(review.junk.clip(1e-3, 1 - 1e-3)),
        "neighbours": beside @ review.junk / np.maximum(beside.sum(axis=1), 1),
        "document": np.log(nearest / nearest.max())[documents],
        "constant": np.ones(len(sentences)),
    }
