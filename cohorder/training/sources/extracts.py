"""Extracts in their right order: labelled ones, and ones made by retelling an article."""

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cohorder.analysis.vectors import TermSpace
from cohorder.document import Corpus, Sentence
from cohorder.draft import Draft
from cohorder.extraction.datelines import without_dateline
from cohorder.options import Options
from cohorder.ordering.locating import locate
from cohorder.reading.jsonl import Row
from cohorder.reading.sources import make_corpus, row_documents

_LEAST_LIKENESS = 0.25
_OPENING = 14
_SHORTEST, _LONGEST = 4, 10


def corpus_of(row: Row) -> Corpus:
    return make_corpus(row_documents(row, Options()), row.get("language"))


def labelled_extract(row: Row) -> Draft:
    corpus = corpus_of(row)
    return Draft(tuple(locate([Sentence(text) for text in row["extract"]], corpus)), corpus)


def retellings(corpus: Corpus, chance: random.Random) -> Iterator[Draft]:
    """Each article's opening, told in the other articles' matching sentences.

    Half keep some of the article's own sentences, as people's extracts do. The others must not see the article at all.
    """
    prose = [without_dateline(each) for each in corpus.sentences if each.kind != "heading"]
    vectors = TermSpace.of([each.text for each in prose], corpus.language).vectors
    documents = np.array([each.document for each in prose])
    for teller in np.unique(documents):
        own = np.flatnonzero(documents == teller)[:_OPENING]
        likeness = (vectors[own] @ vectors.T).toarray() * (documents != teller)
        is_mixed = chance.random() < 0.5 or len(corpus.documents) < 3
        told: dict[int, None] = {}
        for index, matches in zip(own.tolist(), likeness, strict=True):
            if matches.max() >= _LEAST_LIKENESS and (not is_mixed or chance.random() < 0.7):
                told.setdefault(int(matches.argmax()))
            elif is_mixed and chance.random() < 0.6:
                told[index] = None
        sentences = tuple(prose[index] for index in told)[:_LONGEST]
        seen = tuple(each for each in corpus.sentences if is_mixed or each.document != teller)
        if len(sentences) >= _SHORTEST:
            yield Draft(sentences, replace(corpus, sentences=seen))
