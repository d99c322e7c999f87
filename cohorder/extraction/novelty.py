"""Which candidates tell the reader something new."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.news.heads import load_heads
from cohorder.analysis.news.retelling import retelling_inputs
from cohorder.analysis.review import Review
from cohorder.analysis.vectors import TermSpace
from cohorder.analysis.words import terms
from cohorder.extraction.candidates import Candidates

_READ_TOGETHER = 100
_KNOWN_FOR_EACH = 4
_FEW_KNOWN = 60
_SHORTEST_PART = 30


def only_new(candidates: Candidates, ranked: Sequence[int], wanted: int, analyser: Analyser, most: float) -> list[int]:
    """Of `ranked`, best first, about `wanted` whose chance of being retold is `most` or less."""
    known = candidates.corpus.known
    letters = set(map(_letters, known))
    # A known sentence may have had a dateline or a speaker before it.
    endings = {each[-_SHORTEST_PART:]: each for each in sorted(letters, key=len)}

    def is_copied(index: int) -> bool:
        own = _letters(candidates.sentences[index].text)
        return own in letters or endings.get(own[-_SHORTEST_PART:], "").endswith(own)

    waiting = [index for index in ranked if not is_copied(index)]
    new: list[int] = []
    while waiting and len(new) < wanted:
        batch, waiting = waiting[:_READ_TOGETHER], waiting[_READ_TOGETHER:]
        chances = retold([each.text for each in candidates.at(batch)], known, analyser)
        new += [index for index, chance in zip(batch, chances, strict=True) if chance <= most]
    return new


def retold(texts: Sequence[str], known: Sequence[str], analyser: Analyser) -> np.ndarray:
    """The chance that each text tells only what is known. A changed figure is always new."""
    inputs, has_new_figure = retelling_inputs(texts, _likeliest(texts, known, analyser.language), analyser)
    return load_heads(analyser.encoder).chances("retold", inputs) * ~has_new_figure


def with_known_referents(review: Review, known: Sequence[str], language: str) -> Review:
    """The reader needs no introduction to what they have read about."""
    seen = set(_known_space(tuple(known), language).columns)
    is_known = [[not seen.isdisjoint(terms(word, language)) for word in words] for words in review.referents]
    return replace(review, assumes=review.assumes * ~np.array(is_known))


def _likeliest(texts: Sequence[str], known: Sequence[str], language: str) -> Sequence[str]:
    """Of many known sentences, only those that share most words with one of the texts go through a network."""
    if len(known) <= _FEW_KNOWN:
        return known
    space = _known_space(tuple(known), language)
    overlaps = (space.embed(texts) @ space.vectors.T).toarray()
    return [known[index] for index in np.unique(np.argpartition(-overlaps, _KNOWN_FOR_EACH)[:, :_KNOWN_FOR_EACH])]


# Every story of a digest asks about the same known sentences.
_known_space = lru_cache(maxsize=1)(TermSpace.of)


def _letters(text: str) -> str:
    """With the marks inside figures, as 1.5 is not 15."""
    return "".join(re.findall(r"\w+|(?<=\d)\.(?=\d)", text.casefold()))
