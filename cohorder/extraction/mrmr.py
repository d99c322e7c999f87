"""The genetic paper's summarizer (Oufaida et al. 2015): topics, then terms ranked by mRMR, then sentences."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from cohorder.analysis.topics import cluster
from cohorder.extraction.candidates import Candidates

_TERMS_CONSIDERED = 1_000
_TERMS_KEPT = 200


def mrmr_salience(candidates: Candidates, seed: int) -> np.ndarray:
    """A sentence's score is the sum of its terms' scores, over the root of its number of terms."""
    space = candidates.space
    present = sparse.csc_array((space.counts > 0).astype(float))
    topics = cluster(space.vectors, seed)
    salience: np.ndarray = present @ term_scores(present, topics) / np.sqrt(np.maximum(present.sum(axis=1), 1))
    return salience + 1e-9


def term_scores(present: sparse.csc_array, topics: np.ndarray) -> np.ndarray:
    """Terms are taken one by one for the most information on the topic, less their mean with those taken."""
    count = len(topics)
    totals = present.sum(axis=0)
    in_topic = present.T @ np.eye(topics.max() + 1)[topics]
    relevance = _information(np.stack([in_topic, np.bincount(topics) - in_topic], axis=1), count)
    best = np.argsort(-relevance, kind="stable")[:_TERMS_CONSIDERED]

    both = (present[:, best].T @ present[:, best]).toarray()
    first, second = totals[best][:, None] - both, totals[best][None] - both
    tables = np.stack([both, first, second, count - both - first - second], axis=2).reshape(-1, 2, 2)
    overlap = _information(tables, count).reshape(len(best), len(best))

    scores = np.zeros(present.shape[1])
    redundancy, remaining = np.zeros(len(best)), np.ones(len(best), bool)
    for taken in range(min(_TERMS_KEPT, len(best))):
        gains = np.where(remaining, relevance[best] - redundancy / max(taken, 1), -np.inf)
        choice = int(gains.argmax())
        scores[best[choice]] = max(gains[choice], 0)
        redundancy += overlap[choice]
        remaining[choice] = False
    return scores


def _information(tables: np.ndarray, count: int) -> np.ndarray:
    """The mutual information of each (rows, columns) table of counts."""
    joint = tables / count
    independent = joint.sum(axis=2, keepdims=True) * joint.sum(axis=1, keepdims=True)
    return (xlogy(joint, joint) - xlogy(joint, independent)).sum(axis=(1, 2))
