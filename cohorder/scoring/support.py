"""The source sentences that tell what a given sentence tells, in the same words or in others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.vectors import TermSpace
from cohorder.analysis.words import terms, words
from cohorder.document import Corpus, Sentence

# A logistic regression over `Match.signals`, fitted by benchmarks/support.py.
WEIGHTS = {"meaning": 4.2, "words": 5.1, "covered": 2.8, "anywhere": 1.6, "length": 1.3, "constant": -7.4}
FOUND = 0.5
_MEANING_SHARE = 0.4
# A headline is like much, and is poor evidence beside a sentence.
_HEADING = 0.8
# A sentence of a summary may draw on this many.
DRAWN_ON = 3
# In larger sources, only the sentences that share most words with one of the text's are read for their meaning.
_ALL_READ, _MOST_READ = 600, 30


@dataclass(frozen=True)
class Match:
    """`nearest` are the source sentences most like the given one, by `fits`, the best first.

    `signals` has the highest cosines of meaning and of words, the shares of its words that are in the first few and
    anywhere in the sources, and the log of its number of content words. A copy has the very same words.
    """

    nearest: tuple[Sentence, ...]
    fits: tuple[float, ...]
    signals: dict[str, float]
    is_copy: bool

    @property
    def support(self) -> float:
        """The chance that the sources tell the sentence's main claim. Only a copy has 1."""
        odds = sum(WEIGHTS[name] * signal for name, signal in self.signals.items())
        return 1.0 if self.is_copy else min(0.99, round(float(expit(odds)), 3))

    @property
    def source(self) -> Sentence | None:
        return self.nearest[0] if self.support >= FOUND else None


def find_support(texts: Sequence[str], corpus: Corpus, analyser: Analyser) -> list[Match]:
    space = TermSpace.of([each.text for each in corpus.sentences], corpus.language)
    sources, matches = space.vectors.tocsc(), []
    analyser.meanings(texts)  # all together is faster
    for text in texts:
        vector = space.embed([text])
        shared = sources[:, vector.indices]
        overlaps, weights = shared @ vector.data, vector.data**2
        read = np.sort(np.argsort(-overlaps, kind="stable")[: _MOST_READ if len(overlaps) > _ALL_READ else None])
        cosines = analyser.meanings([corpus.sentences[index].text for index in read]) @ analyser.meanings([text])[0]
        worth = [_HEADING if corpus.sentences[index].kind == "heading" else 1 for index in read]
        fits = (worth * (_MEANING_SHARE * cosines + (1 - _MEANING_SHARE) * overlaps[read])).round(4)
        ranking = np.argsort(-fits, kind="stable")[:_MOST_READ]
        nearest = read[ranking]
        signals = {
            "meaning": float(cosines.max()),
            "words": float(overlaps.max()),
            "covered": float(weights @ (shared[nearest[:DRAWN_ON]].sum(axis=0) > 0)),
            "anywhere": float(weights.sum()),
            "length": float(np.log1p(len(terms(text, corpus.language)))),
            "constant": 1.0,
        }
        found = tuple(corpus.sentences[index] for index in nearest)
        is_copy = words(text.casefold()) == words(found[0].text.casefold())
        matches.append(Match(found, tuple(fits[ranking].tolist()), signals, is_copy))
    return matches
