"""Whether a sentence only tells again what the reader has seen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logit

from cohorder.analysis.entailment import load_entailment
from cohorder.analysis.figures import figures
from cohorder.analysis.likeness import best_matches
from cohorder.analysis.vectors import TermSpace
from cohorder.analysis.words import content_words, words
from cohorder.document import Sentence

if TYPE_CHECKING:
    from cohorder.analysis.analyser import Analyser

# A recap may draw on this many of the known sentences.
_NEAREST = 3
_READ_TOGETHER = 50
_UNMATCHED = 0.35
# Below this cosine the entailment model, which is slow, is not asked.
_UNRELATED = 0.3
_NEGATIONS = {"not", "no", "never", "t", "cannot", "none", "nobody", "without"}


def retelling_inputs(texts: Sequence[str], known: Sequence[str], analyser: "Analyser") -> tuple[np.ndarray, np.ndarray]:
    """(texts, signals); and whether each text has a figure that the known sentences nearest to it lack."""
    language = analyser.language
    cosines = analyser.meanings(texts) @ analyser.meanings(known).T
    vectors = TermSpace.of([*texts, *known], language).vectors
    overlaps = (vectors[: len(texts)] @ vectors[len(texts) :].T).toarray()
    nearest = np.argsort(-(cosines + overlaps / 2), axis=1, kind="stable")[:, :_NEAREST]
    same = np.concatenate(
        [
            _same_fact(texts[first : first + _READ_TOGETHER], known, nearest[first : first + _READ_TOGETHER], analyser)
            for first in range(0, len(texts), _READ_TOGETHER)
        ]
    )
    rows, has_new_figure = [], []
    for index, text in enumerate(texts):
        near = [known[each] for each in nearest[index]]
        own, seen = _values([text], language), _values(near, language)
        # A date alone is news only in the place of another.
        new_dates = own[1] - seen[1] if _values(near[:1], language)[1] - own[1] else set()
        has_new_figure.append(bool(own[0] - seen[0] - seen[1] or new_dates))
        cosine, overlap = cosines[index, nearest[index]], overlaps[index].max()
        rows.append(
            [
                *(cosine.max(), cosine.max() ** 4, cosine.mean(), overlap, same[index], logit(same[index]) / 6),
                *(has_new_figure[-1], bool(own[0] & seen[0]), _is_negated(text) != _is_negated(near[0])),
                *_matches(text, near, analyser),
                *_matches(text, near[:1], analyser),
                *_matches(near[0], [text], analyser),
            ]
        )
    inputs = np.array(rows, float)
    if analyser.encoder == "minilm":
        inputs = np.column_stack([inputs, _inferences(texts, known, nearest, cosines.max(axis=1), analyser)])
    return inputs, np.array(has_new_figure)


def _inferences(
    texts: Sequence[str], known: Sequence[str], nearest: np.ndarray, cosines: np.ndarray, analyser: "Analyser"
) -> np.ndarray:
    """(texts, 3): whether the nearest known sentences entail each, as a chance and as log odds, or contradict it."""
    related = np.flatnonzero(cosines >= _UNRELATED)
    pairs = [(" ".join(known[each] for each in sorted(nearest[index])), texts[index]) for index in related.tolist()]
    entailed, contradicted = np.zeros((2, len(texts)))
    if pairs:
        entailed[related], contradicted[related] = load_entailment(analyser.device).chances(pairs).T
    return np.column_stack([entailed, logit(entailed.clip(0.001, 0.999)) / 6, contradicted])


def _same_fact(texts: Sequence[str], known: Sequence[str], nearest: np.ndarray, analyser: "Analyser") -> np.ndarray:
    """The editor's opinion, with the known sentences as one article and the texts as another."""
    sentences = [Sentence(known[index], 0, place) for place, index in enumerate(np.unique(nearest[:, :2]))]
    count = len(sentences)
    sentences += [Sentence(text, 1, place) for place, text in enumerate(texts)]
    return analyser.review(sentences, range(len(sentences))).same[count:, :count].max(axis=1).clip(0.001, 0.999)


def _values(texts: Sequence[str], language: str) -> tuple[set[float], set[float]]:
    """The amounts, and the numbers that are parts of dates."""
    found = [figure for text in texts for figure in figures(text, language)]
    return {each.value for each in found if not each.is_date}, {each.value for each in found if each.is_date}


def _matches(text: str, others: Sequence[str], analyser: "Analyser") -> list[float]:
    """How well the text's content words are matched in the others: on average, at worst, exactly, and not at all."""
    own, theirs = (content_words(each, analyser.language) for each in (text, " ".join(others)))
    best = best_matches(own, theirs, analyser.encoder, analyser.language) if own else np.zeros(1)
    return [best.mean(), best.min(), (best == 1).mean(), np.log1p((best < _UNMATCHED).sum()) / 2]


def _is_negated(text: str) -> bool:
    return not _NEGATIONS.isdisjoint(words(text.lower()))
