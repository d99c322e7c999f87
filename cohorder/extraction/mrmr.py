"""The genetic paper's summarizer (Oufaida et al. 2015): topics, each one's terms ranked by mRMR, then sentences."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from cohorder.analysis.topics import cluster
from cohorder.extraction.candidates import Candidates

_TERMS_CONSIDERED = 200
_TERMS_KEPT = 50


def mrmr_salience(candidates: Candidates, seed: int) -> np.ndarray:
    """A sentence's score is the sum of its terms' scores in its own topic, over the root of its number of terms."""
    space = candidates.space
    present = sparse.csc_array((space.counts > 0).astype(float))
    topics = cluster(space.vectors, seed)
    sums = np.zeros(len(topics))
    for topic in range(topics.max() + 1):
        sums[topics == topic] = (present @ term_scores(present, topics == topic))[topics == topic]
    salience: np.ndarray = sums / np.sqrt(np.maximum(present.sum(axis=1), 1))
    return salience + 1e-9


def term_scores(present: sparse.csc_array, in_topic: np.ndarray) -> np.ndarray:
    """A topic's terms are taken one by one for the most information on it, less their mean with those taken."""
    count, size = len(in_topic), in_topic.sum()
    totals, inside = present.sum(axis=0), present.T @ in_topic.astype(float)
    # A term that is rare in the topic also tells of it, but is not one of its terms.
    relevance = _shared_information(inside, totals, size, count) * (inside * count > totals * size)
    best = np.argsort(-relevance, kind="stable")[:_TERMS_CONSIDERED]
    both = (present[:, best].T @ present[:, best]).toarray()
    overlap = _shared_information(both, totals[best][:, None], totals[best][None], count)

    scores = np.zeros(present.shape[1])
    redundancy, remaining = np.zeros(len(best)), np.ones(len(best), bool)
    for taken in range(min(_TERMS_KEPT, len(best))):
        gains = np.where(remaining, relevance[best] - redundancy / max(taken, 1), -np.inf)
        choice = int(gains.argmax())
        scores[best[choice]] = max(gains[choice], 0)
        redundancy += overlap[choice]
        remaining[choice] = False
    return scores


def _shared_information(both: np.ndarray, first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """The mutual information of two properties, from how many of `count` sentences have each, and both."""
    cells = [both, first - both, second - both, count - first - second + both]
    joint = np.stack(cells, axis=-1).reshape(*both.shape, 2, 2) / count
    independent = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
    return np.asarray((xlogy(joint, joint) - xlogy(joint, independent)).sum(axis=(-1, -2)))
