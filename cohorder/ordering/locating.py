"""Finds given sentences in their source documents, although they may be lightly edited."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cohorder.analysis.vectors import count_terms, unit_rows
from cohorder.analysis.words import words
from cohorder.document import Corpus, Sentence

_LEAST_LIKENESS = 0.4


def locate(sentences: Sequence[Sentence], corpus: Corpus) -> list[Sentence]:
    """Each sentence, with the place of the source sentence most like it, if any is like enough."""
    columns: dict[str, int] = {}
    counts = count_terms([_grams(each.text) for each in [*sentences, *corpus.sentences]], columns)
    idf = np.log(1 + counts.shape[0] / np.maximum(np.bincount(counts.indices, minlength=counts.shape[1]), 1))
    vectors = unit_rows((counts > 0) * idf)
    sources = vectors[len(sentences) :].tocsc()

    options: list[list[int]] = []
    for row in range(len(sentences)):
        vector = vectors[[row]]
        likeness = sources[:, vector.indices] @ vector.data
        is_found = likeness.max(initial=0) >= _LEAST_LIKENESS
        options.append(np.flatnonzero(likeness > likeness.max() - 1e-9).tolist() if is_found else [])

    # Agencies' sentences recur in several documents: take the copy in the one that the rest come from.
    votes = np.zeros(len(corpus.documents))
    for found in options:
        votes[[corpus.sentences[index].document or 0 for index in found]] += 1
    located = []
    for sentence, found in zip(sentences, options, strict=True):
        source = max((corpus.sentences[index] for index in found), key=lambda each: votes[each.document], default=None)
        located.append(
            replace(source, text=sentence.text, kind=sentence.kind, given=sentence.given) if source else sentence
        )
    return located


def _grams(text: str) -> list[str]:
    folded = words(text.casefold())
    return folded + [" ".join(pair) for pair in pairwise(folded)]
