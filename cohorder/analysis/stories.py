"""Which documents tell one story: average linkage on their rare words and their openings' meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.transformer.pretrained import load_tokenizer
from cohorder.analysis.vectors import count_terms, unit_rows
from cohorder.analysis.words import stem, words
from cohorder.document import Document

_WORDS_READ = 1_000
_OPENING_CHARACTERS = 600
# An encoder numbers its words from the commonest, after this many special ones.
_FIRST_WORD = {"minilm": 1_900, "multilingual": 0}
_RAREST = 36_000


@dataclass(frozen=True)
class Grouping:
    """benchmarks/stories.py checks each.

    meaning: the share of two documents' likeness that is their openings' cosine; the rest is their words'.
    margin: how much more alike than is usual in the folder a story's documents are. enough: a likeness that always is.
    slack: how far short of that a document may fall, if it would otherwise stand alone.
    """

    meaning: float = 0.3
    margin: float = 0.2
    enough: float = 0.33
    slack: float = 0.02


GROUPING = Grouping()


def find_stories(documents: Sequence[Document], analyser: Analyser, grouping: Grouping = GROUPING) -> list[list[int]]:
    """Every document's index, once."""
    if len(documents) < 2:
        return [[index] for index in range(len(documents))]
    likeness = _likeness(documents, analyser, grouping.meaning)
    pairs = squareform(likeness, checks=False)
    bar = min(float(np.median(pairs)) + grouping.margin, grouping.enough)
    stories = fcluster(linkage((1 - pairs).clip(0), "average"), 1 - bar, "distance")
    for index in range(len(documents)):
        sizes = np.bincount(stories)
        if sizes[stories[index]] == 1:
            nearness = np.bincount(stories, likeness[index]) / sizes.clip(1)
            nearness[stories[index]] = 0
            if nearness.max() > bar - grouping.slack:
                stories[index] = nearness.argmax()
    return sorted(np.flatnonzero(stories == each).tolist() for each in np.unique(stories))


def _likeness(documents: Sequence[Document], analyser: Analyser, meaning: float) -> np.ndarray:
    texts = [
        each.text if not each.title or each.text.startswith(each.title) else f"{each.title}\n{each.text}"
        for each in documents
    ]
    meanings = analyser.meanings([text[:_OPENING_CHARACTERS] for text in texts])
    return (1 - meaning) * np.sqrt(_shared_words(texts, analyser)) + meaning * (meanings @ meanings.T)


def _shared_words(texts: Sequence[str], analyser: Analyser) -> np.ndarray:
    """Cosines. Rarity is mostly the language's, since in a folder on one story that story's words are the commonest."""
    read = [[word.lower() for word in words(text[: 10 * _WORDS_READ])[:_WORDS_READ]] for text in texts]
    stems = {word: stem(word, analyser.language) for text in read for word in text if not word.isdigit()}
    columns: dict[str, int] = {}
    counts = count_terms([[stems[word] for word in text if stems.get(word)] for text in read], columns)
    counts.data = 1 + np.log(counts.data)

    ranks = np.full(counts.shape[1], _RAREST)
    tokenizer = load_tokenizer(analyser.encoder)
    for word, its_stem in stems.items():
        pieces = tokenizer.encode(word, add_special_tokens=False).ids if its_stem else []
        if len(pieces) == 1:
            ranks[columns[its_stem]] = min(ranks[columns[its_stem]], pieces[0] - _FIRST_WORD[analyser.encoder])
    in_language = (np.log(ranks.clip(60)) - 4) ** 2
    in_folder = np.log((len(texts) + 30) / (np.bincount(counts.indices, minlength=counts.shape[1]) + 10))
    vectors = unit_rows(counts * (in_language * in_folder))
    return (vectors @ vectors.T).toarray()
