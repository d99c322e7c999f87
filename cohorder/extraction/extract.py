"""A corpus in, a summary's sentences out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus, Sentence
from cohorder.extraction.budget import Budget
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.risks import Risk, Risks
from cohorder.extraction.salience import Salience, scaled
from cohorder.extraction.selection import Part, Selection
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.extraction.shortlist import in_parts, shortlist
from cohorder.extraction.worth import Brief
from cohorder.options import SUMY_EXTRACTORS, Options


@dataclass(frozen=True)
class Extract:
    """Sentences, most salient first. The baselines plan nothing, so they give only the first three fields.

    bonds: pairs of which the second must directly follow the first. prerequisites: must come somewhere after it.
    opening: the sentence that was chosen to come first. risks: each sentence's likely fault, if it has one.
    """

    sentences: tuple[Sentence, ...]
    salience: tuple[float, ...]
    budget: Budget
    bonds: tuple[tuple[int, int], ...] = ()
    prerequisites: tuple[tuple[int, int], ...] = ()
    opening: int | None = None
    risks: Mapping[int, Risk] | None = None


def extract(
    corpus: Corpus, options: Options, analyser: Analyser, *, surplus: float = 1.0, settings: Settings = SETTINGS
) -> Extract:
    """`surplus` above 1 takes more than the budget, for an orderer that also selects."""
    candidates = Candidates(corpus)
    budget = Budget.of(options, len(candidates.sentences))
    if options.extractor in SUMY_EXTRACTORS:
        from cohorder.extraction.sumy_baselines import sumy_ratings

        sentences = candidates.readable
        fitting = budget.fitting(sentences)
        ratings = scaled(sumy_ratings(options.extractor, [each.text for each in sentences], corpus.language))
        return _best_that_fit(sentences, _ranked(fitting, ratings), ratings, budget, surplus)

    fitting = budget.fitting(candidates.sentences)
    rater = Salience(candidates, options)
    rough = rater.rough()
    listed = shortlist(candidates, _ranked(fitting, rough), rough, budget.scaled(surplus), settings.shortlist)
    parts = [_reviewed(candidates, each, analyser) for each in in_parts(listed)]
    if options.extractor == "lead":
        junk = np.concatenate([part.risks.review.junk for part in parts])
        prose = np.array(listed)[junk <= settings.most_junk].tolist() or listed
        return _best_that_fit(candidates.sentences, _ranked(prose, rough), rough, budget, surplus)

    junk = np.concatenate([part.risks.junk for part in parts])
    key = np.concatenate([part.risks.review.key for part in parts])
    salience = rater.reviewed(listed, junk, key**settings.prior)
    brief = Brief(candidates, salience, rater.relevance, budget.in_words, settings)
    selection = Selection(brief, parts, budget.scaled(surplus))
    selection.fill()
    places = {index: place for place, index in enumerate(_ranked(selection.chosen, salience))}
    return Extract(
        tuple(candidates.at(places)),
        tuple(salience[list(places)].round(6).tolist()),
        budget,
        bonds=tuple((places[first], places[second]) for first, second in selection.bonds()),
        prerequisites=tuple((places[first], places[second]) for first, second in selection.prerequisites()),
        opening=places[next(iter(selection.chosen))],
        risks={places[index]: risk for index, risk in selection.chosen.items() if risk},
    )


def _reviewed(candidates: Candidates, indices: list[int], analyser: Analyser) -> Part:
    review = analyser.review(candidates.as_read, indices)
    # A piece of a long quotation reads like any sentence, but has lost its speaker or its end.
    is_cut = np.array([candidates.is_part_of_quotation(index) for index in indices])
    return Part(indices, Risks(candidates.at(indices), review, candidates.corpus, is_cut))


def _ranked(indices: Iterable[int], salience: np.ndarray) -> list[int]:
    in_order = np.array(sorted(indices))
    return in_order[np.argsort(-salience[in_order], kind="stable")].tolist()


def _best_that_fit(
    sentences: Sequence[Sentence], ranked: list[int], salience: np.ndarray, budget: Budget, surplus: float
) -> Extract:
    chosen = [ranked[place] for place in budget.scaled(surplus).fill([sentences[index] for index in ranked])]
    return Extract(tuple(sentences[index] for index in chosen), tuple(salience[chosen].round(6).tolist()), budget)
