"""A draft's sentences among their neighbours in the sources."""

from dataclasses import dataclass

import numpy as np

from cohorder.document import Sentence
from cohorder.draft import Draft

Place = tuple[int | None, int]  # a document, and a position in it

# These keep the cost of a huge collection to that of a small one.
_OTHER_DOCUMENTS = 20
_MOST_SENTENCES = 3_000
_SHORTEST_OPENING, _LONGEST_OPENING = 5, 80
_REACH = 2


@dataclass(frozen=True)
class Setting:
    """sentences: the prose around the draft's, in source order, and then those of the draft that have no source.

    rows: where each of the draft's sentences is among them. documents: each one's, or -1. places: see `Corpus.place`.
    """

    sentences: list[Sentence]
    rows: np.ndarray
    documents: np.ndarray
    places: np.ndarray


def setting_of(draft: Draft) -> Setting:
    corpus = draft.corpus
    assert corpus is not None
    found: dict[Place, Sentence] = {
        (each.document, each.position): each for each in draft.sentences if each.document is not None
    }
    documents = {document for document, _ in found}.union(range(len(corpus.documents))[:_OTHER_DOCUMENTS])
    opening = min(_LONGEST_OPENING, max(_SHORTEST_OPENING, _MOST_SENTENCES // len(documents)))
    near = {(document, position + step) for document, position in found for step in range(-_REACH, _REACH + 1)}

    sentences: list[Sentence] = []
    rows_by_place: dict[Place, int] = {}
    for sentence in corpus.sentences:
        where = sentence.document, sentence.position
        is_around = sentence.document in documents and (sentence.position < opening or where in near)
        if where in found or (is_around and sentence.kind != "heading"):
            rows_by_place[where] = len(sentences)
            sentences.append(found.get(where, sentence))
    rows = []
    for sentence in draft.sentences:
        rows.append(rows_by_place.get((sentence.document, sentence.position), len(sentences)))
        if sentence.document is None:
            sentences.append(sentence)
    return Setting(
        sentences,
        np.array(rows),
        np.array([-1 if each.document is None else each.document for each in sentences]),
        np.array([corpus.place(each) for each in sentences]),
    )
