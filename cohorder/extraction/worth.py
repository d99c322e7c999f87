"""What each sentence would be worth as the next of a summary: its content and merits, less its expected faults."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cohorder.characters import count_words, leaves_quotation_open
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.content import Content
from cohorder.extraction.risks import Risks
from cohorder.extraction.settings import Settings


@dataclass(frozen=True)
class Brief:
    """What is wanted of a summary. `salience` and `relevance`, to a query, have a figure for every candidate."""

    candidates: Candidates
    salience: np.ndarray
    relevance: np.ndarray
    in_words: bool
    settings: Settings


class Worth:
    """For the candidates at `indices`, which `risks` describes. `opens` is false for the later parts of a summary."""

    def __init__(self, brief: Brief, indices: Sequence[int], risks: Risks, *, opens: bool) -> None:
        self.risks, self.settings = risks, brief.settings
        settings, review, sentences = brief.settings, risks.review, risks.sentences
        self.content = Content(sentences, brief.salience[indices], brief.candidates.corpus.language, settings)
        self.is_days_apart = risks.is_later_news | risks.is_later_news.T

        lengths = np.array([count_words(each.text) for each in sentences], dtype=float)
        lengths /= lengths.mean()
        # Where sentences are counted, length costs nothing, and the longest would always win.
        self.scale = (1 - risks.junk) / (1 if brief.in_words else np.sqrt(np.maximum(lengths, 1)))
        self.merits = settings.key_fact * review.key * lengths + settings.query * brief.relevance[indices]

        is_untidy = np.array([each.kind != "prose" or leaves_quotation_open(each.text) for each in sentences])
        is_aside = brief.candidates.is_isolated[indices] & (brief.relevance[indices] == 0)
        self.blemishes = settings.blemish * (1.0 * is_untidy + is_aside)
        # A story that runs for days is told from its start.
        openings = settings.opening * review.opens / (1 + risks.is_later_news.any(axis=0))
        self.openings = openings * (opens & ~is_untidy & ~is_aside)

    def after(self, told: Sequence[int]) -> np.ndarray:
        """-inf for a sentence that may not come next."""
        settings, review, chances = self.settings, self.risks.review, self.risks.after(told)
        is_new_day = self.is_days_apart[:, list(told)].all(axis=1) & bool(told)
        merits = self.merits + settings.new_day * review.opens * is_new_day
        worth = self.scale * (self.content.gains(told) + merits * (1 - chances.repeat))
        worth -= settings.fault * (1 - chances.of_none() + self.blemishes)
        is_barred = (review.junk > settings.most_junk) | (chances.repeat > settings.most_repeat)
        is_barred |= chances.stranded > settings.most_stranded
        return np.where(is_barred, -np.inf, worth if told else worth + self.openings)
