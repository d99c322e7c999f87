"""What each sentence would be worth as the next of a summary: its content and merits, less its expected faults."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cohorder.characters import count_words, leaves_quotation_open
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.content import Content
from cohorder.extraction.currency import Currency
from cohorder.extraction.risks import Risks
from cohorder.extraction.settings import Settings

_POINTS_ELSEWHERE = re.compile(r"\b(?:Tables?|Fig(?:ures?|s?\.)|Eq(?:uations?|s?\.)|Sections?|Algorithm) ?\(?\d", re.I)


@dataclass(frozen=True)
class Brief:
    """What is wanted of a summary. The arrays have a figure for every candidate; `relevance` is to a query."""

    candidates: Candidates
    salience: np.ndarray
    relevance: np.ndarray
    findings: np.ndarray
    in_words: bool
    settings: Settings


class Worth:
    """For the candidates at `indices`, which `risks` describes. `opens` is false for the later parts of a summary."""

    def __init__(
        self, brief: Brief, indices: Sequence[int], risks: Risks, currency: Currency | None, *, opens: bool
    ) -> None:
        self.risks, self.currency, self.settings = risks, currency, brief.settings
        settings, review, sentences, candidates = brief.settings, risks.review, risks.sentences, brief.candidates
        as_read = [candidates.as_read[index] for index in indices]
        self.content = Content(as_read, brief.salience[indices], candidates.corpus.language, settings)
        self.chapters = candidates.chapters[indices]
        chapter_weights = candidates.chapter_weights[indices]
        self.chapter_gains, is_long = settings.new_chapter * chapter_weights, chapter_weights > 0

        lengths = np.array([count_words(each.text) for each in sentences], dtype=float)
        lengths /= lengths.mean()
        # Where sentences are counted, length costs nothing, and the longest would always win.
        self.scale = (1 - risks.junk) / (1 if brief.in_words else np.sqrt(np.maximum(lengths, 1)))
        self.merits = settings.key_fact * review.key * lengths + settings.query * brief.relevance[indices]
        if currency:
            self.merits += settings.story_fact * currency.key * lengths
        self.findings = settings.finding * brief.findings[indices]
        # A chapter on other people's work is not what a long document has to say.
        self.scale *= np.where(is_long, chapter_weights.clip(max=1) ** 0.5, 1)

        is_untidy = np.array([each.kind != "prose" or leaves_quotation_open(each.text) for each in sentences])
        is_untidy |= is_long & np.array([bool(_POINTS_ELSEWHERE.search(each.text)) for each in sentences])
        is_aside = candidates.is_isolated[indices] & (brief.relevance[indices] == 0)
        self.blemishes = settings.blemish * (1.0 * is_untidy + is_aside)
        # A story that runs for days opens with its main event, and a long document with its start.
        if currency and candidates.corpus.runs_for_days:
            clarity = 1 - settings.unclear_opening * (1 - risks.after([]).of_none())
            openings = settings.story_opening * currency.opens * clarity
        else:
            openings = review.opens / (1 + risks.is_later_news.any(axis=0))
            documents = np.array([each.document for each in sentences])
            openings -= is_long & (self.chapters > self.chapters[np.searchsorted(documents, documents)])
            openings *= settings.opening
        self.openings = openings * (opens & ~is_untidy & ~is_aside)

    def after(self, told: Sequence[int]) -> np.ndarray:
        """-inf for a sentence that may not come next."""
        settings, review, chances = self.settings, self.risks.review, self.risks.after(told)
        from_its_chapter = (self.chapters[:, None] == self.chapters[list(told)]).sum(axis=1)
        merits = self.merits + self.chapter_gains * (from_its_chapter == 0) + self.findings / (1 + from_its_chapter)
        worth = self.scale * (self.content.gains(told) + merits * (1 - chances.repeat))
        worth -= settings.fault * (1 - chances.of_none() + self.blemishes)
        if self.currency:
            worth += self.currency.after(told, chances.of_none(), settings)
        is_barred = (review.junk > settings.most_junk) | (chances.repeat > settings.most_repeat)
        is_barred |= chances.stranded > settings.most_stranded
        return np.where(is_barred, -np.inf, worth if told else worth + self.openings)
