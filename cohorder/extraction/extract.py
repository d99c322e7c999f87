"""A corpus in, a summary's sentences out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus, Sentence
from cohorder.draft import Draft
from cohorder.extraction.budget import Budget
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.currency import currency_of
from cohorder.extraction.findings import findings
from cohorder.extraction.novelty import only_new, with_known_referents
from cohorder.extraction.relevance import relevance
from cohorder.extraction.risks import Risks
from cohorder.extraction.salience import Salience, scaled
from cohorder.extraction.selection import Part, Selection
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.extraction.shortlist import in_parts, shortlist, shortlist_size, with_latest_leads
from cohorder.extraction.worth import Brief
from cohorder.options import SUMY_EXTRACTORS, Options

# Plain text cannot name a transcript's speaker, so a sentence within a turn counts as just short of stranded.
_WITHOUT_SPEAKER = 0.45


def extract(
    corpus: Corpus, options: Options, analyser: Analyser, *, surplus: float = 1.0, settings: Settings = SETTINGS
) -> Draft:
    """Sentences, most salient first. `surplus` above 1 takes more than the budget, for an orderer that also selects.

    There are none only if the reader knows them all.
    """
    is_sumy = options.extractor in SUMY_EXTRACTORS
    candidates = Candidates(corpus, by_chapter=not is_sumy and options.extractor != "lead")
    budget = Budget.of(options, candidates.prose_count)
    fitting = budget.fitting(candidates.readable if is_sumy else candidates.sentences)
    if is_sumy:
        draft = _by_sumy(candidates, fitting, budget.scaled(surplus), options.extractor)
    else:
        draft = _with_editor(candidates, fitting, budget.scaled(surplus), options, analyser, settings)
    if surplus == 1:
        return draft
    return replace(draft, costs=tuple(map(budget.cost, draft.sentences)), budget=budget.amount)


def _by_sumy(candidates: Candidates, fitting: list[int], budget: Budget, extractor: str) -> Draft:
    from cohorder.extraction.sumy_baselines import sumy_ratings

    sentences, corpus = candidates.readable, candidates.corpus
    ratings = scaled(sumy_ratings(extractor, [each.text for each in sentences], corpus.language))
    return _best_that_fit(sentences, corpus, _ranked(fitting, ratings), ratings, budget)


def _with_editor(
    candidates: Candidates, fitting: list[int], budget: Budget, options: Options, analyser: Analyser, settings: Settings
) -> Draft:
    matches = relevance(candidates, options.query, analyser) if options.query else np.zeros(len(candidates.sentences))
    rater = Salience(candidates, options, matches)
    rough = rater.rough()
    # A reader with a question wants its answer, not the story's end or the paper's result.
    is_general = options.extractor != "lead" and not matches.any()
    found = findings(candidates, analyser) if is_general else np.zeros(len(matches))
    appeal = np.maximum(with_latest_leads(candidates, rough), found) if is_general else rough
    ranked = _ranked(fitting, appeal)
    size = shortlist_size(candidates, ranked, budget, settings.shortlist)
    if candidates.corpus.known:
        ranked = only_new(candidates, ranked, size, analyser, settings.most_retold)
    if not ranked:
        return Draft((), candidates.corpus, (), risks={})
    listed = shortlist(candidates, ranked, appeal, size)
    parts = [_reviewed(candidates, each, options, analyser) for each in in_parts(listed)]
    if options.extractor == "lead":
        junk = np.concatenate([part.risks.review.junk for part in parts])
        prose = np.array(listed)[junk <= settings.most_junk].tolist() or listed
        return _best_that_fit(candidates.sentences, candidates.corpus, _ranked(prose, rough), rough, budget)

    junk = np.concatenate([part.risks.junk for part in parts])
    key = np.concatenate([part.risks.review.key for part in parts])
    salience = rater.reviewed(listed, junk, key**settings.prior)
    wanted = settings if is_general else settings.for_a_query()
    if not (candidates.corpus.runs_for_days and any(part.currency for part in parts)):
        wanted = wanted.outside_a_story()
    elif not budget.in_words:  # a number of sentences must be reached
        wanted = replace(wanted, aside=0)
    brief = Brief(candidates, salience, matches, found, budget.in_words, wanted)
    selection = Selection(brief, parts, budget)
    selection.fill()
    ranks = {index: rank for rank, index in enumerate(_ranked(selection.chosen, salience))}
    return Draft(
        tuple(candidates.at(ranks)),
        candidates.corpus,
        tuple(salience[list(ranks)].round(6).tolist()),
        bonds=tuple((ranks[first], ranks[second]) for first, second in selection.bonds()),
        prerequisites=tuple((ranks[first], ranks[second]) for first, second in selection.prerequisites()),
        opening=next((ranks[index] for index in selection.chosen), None),
        risks={candidates.sentences[index]: risk for index, risk in selection.chosen.items() if risk},
    )


def _reviewed(candidates: Candidates, indices: list[int], options: Options, analyser: Analyser) -> Part:
    corpus = candidates.corpus
    review = analyser.review(candidates.as_read, indices)
    if corpus.known:
        review = with_known_referents(review, corpus.known, corpus.language)
    is_within_turn = np.array([candidates.is_within_turn(index) for index in indices])
    review = replace(review, leans=np.maximum(review.leans, _WITHOUT_SPEAKER * is_within_turn))
    # A piece of a long quotation reads like any sentence, but has lost its speaker or its end.
    is_cut = np.array([candidates.is_part_of_quotation(index) for index in indices])
    risks = Risks(candidates.at(indices), review, corpus, is_cut, by_date=options.timeline)
    if options.extractor == "lead":
        return Part(indices, risks)
    return Part(indices, risks, currency_of(candidates, indices, risks, analyser, is_timeline=options.timeline))


def _ranked(indices: Iterable[int], salience: np.ndarray) -> list[int]:
    in_order = np.array(sorted(indices))
    return in_order[np.argsort(-salience[in_order], kind="stable")].tolist()


def _best_that_fit(
    sentences: Sequence[Sentence], corpus: Corpus, ranked: list[int], salience: np.ndarray, budget: Budget
) -> Draft:
    chosen = [ranked[rank] for rank in budget.fill([sentences[index] for index in ranked])]
    return Draft(tuple(sentences[index] for index in chosen), corpus, tuple(salience[chosen].round(6).tolist()))
