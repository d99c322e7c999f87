"""Syndicated copies: articles that are mostly the same words in the same order."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from cohorder.analysis.figures import amounts
from cohorder.analysis.vectors import count_terms
from cohorder.analysis.words import words
from cohorder.document import Document

_RUN = 4
_WORDS_READ = 1_500
_LEAST_SHARED = 0.7
_MOST_DAYS_APART = 2


def originals(documents: Sequence[Document], language: str) -> list[int]:
    """The fullest of each set of copies. A later version that changes a figure is an update, and no copy."""
    runs = count_terms([_runs(each.text) for each in documents], {}).sign()
    sizes, shared = runs.sum(axis=1), sparse.triu(runs @ runs.T, k=1).tocoo()
    is_alike = shared.data >= _LEAST_SHARED * np.minimum(sizes[shared.row], sizes[shared.col])
    alike = list(zip(shared.row[is_alike].tolist(), shared.col[is_alike].tolist(), strict=True))
    compared = {each for pair in alike for each in pair}
    told = {index: amounts(documents[index].text[: 10 * _WORDS_READ], language) for index in compared}

    def are_copies(first: int, second: int) -> bool:
        dates = documents[first].date, documents[second].date
        days = abs((dates[0] - dates[1]).days) if dates[0] and dates[1] else 0
        has_changed = told[first] - told[second] and told[second] - told[first]
        is_whole = documents[first].text == documents[second].text
        return is_whole or (days <= _MOST_DAYS_APART and not has_changed)

    pairs = np.array([pair for pair in alike if are_copies(*pair)], int).reshape(-1, 2)
    _, sets = connected_components(sparse.coo_array((np.ones(len(pairs)), pairs.T), shape=shared.shape))
    fullest: dict[int, int] = {}
    for index in np.argsort(-sizes, kind="stable").tolist():
        fullest.setdefault(sets[index], index)
    return sorted(fullest.values())


def _runs(text: str) -> list[str]:
    own = words(text[: 10 * _WORDS_READ].casefold())[:_WORDS_READ]
    return [" ".join(own[at : at + _RUN]) for at in range(max(1, len(own) - _RUN + 1))]
