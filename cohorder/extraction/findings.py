"""Which sentences of a long document state its results. They seldom open a section, so salience misses them."""

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.news.heads import load_heads, wording_inputs
from cohorder.extraction.candidates import Candidates

_MOST_READ = 400


def findings(candidates: Candidates, analyser: Analyser) -> np.ndarray:
    """A probability for every candidate. The chapters that promise results are read first, and from their end."""
    weights, found = candidates.chapter_weights, np.zeros(len(candidates.sentences))
    read = np.argsort(weights, kind="stable")[::-1][: min(_MOST_READ, int((weights >= 1).sum()))]
    if len(read):
        texts, heads = [each.text for each in candidates.at(read)], load_heads(analyser.encoder)
        chances = heads.chances("finding", wording_inputs(texts, analyser.meanings(texts), heads.vocabulary))
        found[read] = chances * weights[read] / weights.max()
    return found
