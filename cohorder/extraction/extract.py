"""A corpus in, a summary's sentences out."""

from dataclasses import dataclass

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus, Sentence
from cohorder.extraction.budget import Budget
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.salience import focused, lead_salience, lexrank_salience
from cohorder.extraction.selection import Selection
from cohorder.options import SUMY_EXTRACTORS, Options


@dataclass(frozen=True)
class Extract:
    """Sentences, most salient first. In each of `bonds`, the second must directly follow the first."""

    sentences: tuple[Sentence, ...]
    salience: tuple[float, ...]
    bonds: tuple[tuple[int, int], ...]
    budget: Budget


def extract(corpus: Corpus, options: Options, analyser: Analyser, *, surplus: float = 1.0) -> Extract:
    """`surplus` above 1 takes more than the budget, for an orderer that also selects."""
    candidates = Candidates(corpus)
    is_sumy = options.extractor in SUMY_EXTRACTORS
    sentences = candidates.readable if is_sumy else candidates.sentences
    budget = Budget.of(options, len(candidates.sentences))
    if min(map(budget.cost, sentences)) > budget.amount:
        raise budget.too_small(sentences)
    salience = rate(candidates, options)
    ranked = np.argsort(-salience, kind="stable").tolist()

    bonds: list[tuple[int, int]] = []
    if is_sumy or options.extractor == "lead":
        chosen = {ranked[place] for place in budget.scaled(surplus).fill([sentences[index] for index in ranked])}
    else:
        selection = Selection(candidates, salience, budget.scaled(surplus), analyser)
        chosen, bonds = set(selection.run()), selection.bonds()
    places = {index: place for place, index in enumerate(index for index in ranked if index in chosen)}
    return Extract(
        tuple(sentences[index] for index in places),
        tuple(round(float(salience[index]), 6) for index in places),
        tuple((places[first], places[second]) for first, second in bonds),
        budget,
    )


def rate(candidates: Candidates, options: Options) -> np.ndarray:
    """Salience, scaled so that the highest is 1."""
    if options.extractor in SUMY_EXTRACTORS:
        from cohorder.extraction.sumy_baselines import sumy_ratings

        texts = [sentence.text for sentence in candidates.readable]
        salience = sumy_ratings(options.extractor, texts, candidates.corpus.language)
    elif options.extractor == "mrmr":
        from cohorder.extraction.mrmr import mrmr_salience

        salience = mrmr_salience(candidates, options.seed)
    else:
        salience = lead_salience(candidates) if options.extractor == "lead" else lexrank_salience(candidates)
    if options.query:
        salience = focused(salience, candidates, options.query)
    # Rounded, so that equals are told apart by their place in the sources and not by rounding error.
    return np.round(salience / max(salience.max(), 1e-12), 10)
