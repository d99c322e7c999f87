"""What time does to each sentence's worth: stale claims and recaps cost; the main event, facts and outcome earn."""

from collections.abc import Sequence

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.news.reports import Reports
from cohorder.analysis.news.standing import standing
from cohorder.analysis.times.resolving import mentions
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.risks import DOUBTFUL, Risks
from cohorder.extraction.settings import Settings

# Where no sentence is this likely to be the outcome or the opening, the likeliest does not earn in full.
_CONVINCING = 0.4
# "Today" is plainly false on another day; "on Monday" is only vague.
_MISLEADS = {"day": 1.0, "weekday": 0.5, "weekend": 0.5, "period": 0.5, "ago": 0.5}


class Currency:
    """For the candidates at `indices`, which `risks` describes. In a timeline, every sentence will show its date."""

    def __init__(
        self, candidates: Candidates, indices: list[int], risks: Risks, analyser: Analyser, *, is_timeline: bool
    ) -> None:
        corpus, sentences = candidates.corpus, risks.sentences
        self.is_timeline, self.days = is_timeline, risks.days
        texts, documents = [each.text for each in sentences], np.array([each.document for each in sentences])
        places, meanings = candidates.places[indices], analyser.meanings(texts)
        reports = Reports(texts, documents, places, self.days, risks.review, meanings, corpus.language)
        found = standing(reports, analyser.encoder)
        self.outdated, self.updates = found.outdated, found.updates
        # Many reports retell the main event. That is wanted only once, and leaves open how things stand since.
        is_news = (1 - found.outdated) * (1 - found.opens * (1 - found.outcome))
        self.key, self.core = found.key * is_news, found.core * is_news
        # (sentences, others). How it began and how it ended may each pass for the main event, and both are wanted.
        self.retells = np.outer(found.recaps, found.recaps) * (1 - abs(found.outcome[:, None] - found.outcome))
        ends = found.outcome * (1 - found.outdated)
        self.outcome, self.closes = _relative(ends), _relative(ends * (1 - found.opens))
        # A timeline that opens on its last date can hold no other.
        self.opens = _relative(found.opens * reports.is_later.any(axis=1) if is_timeline else found.opens)

        self.needs_date = np.zeros(len(texts))
        if corpus.runs_for_days and not is_timeline:
            times = [mentions(each.text, corpus.date_of(each), corpus.language) for each in sentences]
            self.needs_date[:] = [max((_MISLEADS.get(each.kind, 0) for each in own), default=0) for own in times]

    def after(self, told: Sequence[int], is_sound: np.ndarray, settings: Settings) -> np.ndarray:
        """What each gains or loses; -inf for one that may not come next. `is_sound` is its chance of no fault."""
        so_far = list(told)
        worth = settings.outcome * is_sound * (self.outcome - self.closes[so_far].max(initial=0)).clip(0)
        costs = settings.outdated * self.outdated
        worth -= costs + settings.needs_date * self.needs_date
        worth -= (settings.dated_fault + settings.story_fault) * (1 - is_sound)
        if so_far:
            worth += settings.core_fact * self.core * is_sound - settings.aside
            worth -= settings.recap * self.retells[:, so_far].max(axis=1)
        if not self.is_timeline:
            return np.where(self.outdated > settings.most_outdated, -np.inf, worth)
        # With its date and its update, an old claim misleads nobody, so most of its cost is given back.
        is_updated = self.updates[:, so_far].any(axis=1)
        owed = settings.updated * costs
        worth += owed * is_updated + (owed * ~is_updated)[so_far] @ self.updates[so_far]
        # The opening must stay the first in date order, where the undated come last.
        days = np.nan_to_num(self.days, nan=np.inf)
        return np.where(days < days[so_far[0]], -np.inf, worth) if so_far else worth

    def misleads(self, member: int, told: Sequence[int], least: float = DOUBTFUL) -> bool:
        return self.outdated[member] > least and not (self.is_timeline and self.updates[member, list(told)].any())


def currency_of(
    candidates: Candidates, indices: list[int], risks: Risks, analyser: Analyser, *, is_timeline: bool
) -> Currency | None:
    """None where the sentences do not have two dates."""
    has_two_dates = len(np.unique(risks.days[~np.isnan(risks.days)])) > 1
    return Currency(candidates, indices, risks, analyser, is_timeline=is_timeline) if has_two_dates else None


def _relative(chances: np.ndarray) -> np.ndarray:
    return chances / max(chances.max(), _CONVINCING)
