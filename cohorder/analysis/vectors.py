"""Sparse TF-IDF vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cohorder.analysis.words import terms


@dataclass(frozen=True)
class TermSpace:
    """`counts` and `vectors` are (sentences, terms); each row of `vectors` has length 1, or 0 if it has no term."""

    columns: dict[str, int]
    idf: np.ndarray
    counts: sparse.csr_array
    vectors: sparse.csr_array
    language: str

    @classmethod
    def of(cls, texts: Sequence[str], language: str) -> "TermSpace":
        columns: dict[str, int] = {}
        counts = count_terms([terms(text, language) for text in texts], columns)
        idf = np.log((len(texts) + 1) / (np.bincount(counts.indices, minlength=counts.shape[1]) + 1)) + 1
        return cls(columns, idf, counts, unit_rows(counts * idf), language)

    def embed(self, texts: Sequence[str]) -> sparse.csr_array:
        """Other texts in this space. Terms that it lacks still count towards a vector's length."""
        counts = count_terms([terms(text, self.language) for text in texts], dict(self.columns))
        known = len(self.idf)
        idf = np.concatenate([self.idf, np.full(counts.shape[1] - known, self.idf.max())])
        return unit_rows(counts * idf)[:, :known]


def count_terms(rows: Sequence[Sequence[str]], columns: dict[str, int]) -> sparse.csr_array:
    """Counts each row's terms, adding new ones to `columns`."""
    indices = np.array([columns.setdefault(term, len(columns)) for row in rows for term in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)]).astype(np.int32)
    counts = sparse.csr_array((np.ones(len(indices)), indices, starts), shape=(len(rows), max(1, len(columns))))
    counts.sum_duplicates()
    return counts


def unit_rows(matrix: sparse.sparray) -> sparse.csr_array:
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return sparse.csr_array(matrix * (1 / np.maximum(lengths, 1e-12))[:, None])


def likeness_to_the_rest(vectors: sparse.csr_array) -> np.ndarray:
    """The sum of each row's dot products with the other rows."""
    return vectors @ vectors.sum(axis=0) - (vectors * vectors).sum(axis=1)
