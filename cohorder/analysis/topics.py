"""Topics: clusters of source sentences, about the square root of their number."""

import warnings

import numpy as np
from scipy import sparse

_MOST_TOPICS = 100
_MOST_FITTED = 10_000


def cluster(vectors: sparse.csr_array, seed: int) -> np.ndarray:
    """Each sentence's topic, numbered from 0 in order of first appearance."""
    from sklearn.cluster import KMeans

    count = min(round(vectors.shape[0] ** 0.5), _MOST_TOPICS)
    rows = sparse.csr_matrix(vectors)
    with warnings.catch_warnings(action="ignore"):  # fewer distinct sentences than topics is no fault
        means = KMeans(count, n_init=3, random_state=seed % 2**32).fit(rows[:: 1 + rows.shape[0] // _MOST_FITTED])
    _, first_seen, labels = np.unique(means.predict(rows), return_index=True, return_inverse=True)
    return first_seen.argsort().argsort()[labels]
