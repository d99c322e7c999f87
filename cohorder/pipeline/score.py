"""Scoring texts."""

from collections.abc import Sequence
from dataclasses import replace

from cohorder.analysis.analyser import Analyser
from cohorder.document import Sentence
from cohorder.options import Options
from cohorder.pipeline.reports import make_scorer, sections_of
from cohorder.pipeline.signature import signature
from cohorder.pipeline.texts import Text, by_language
from cohorder.results import Score


def score_texts(texts: Sequence[Text], options: Options) -> list[Score]:
    def score(batch: list[Text], language: str) -> list[Score]:
        analyser = Analyser(language, device=options.device, embedder=options.embedder)
        scorer = make_scorer(analyser, options, with_flow=True)
        scores = scorer.scores([_prose(text.sentences) for text in batch], signature(scorer, {}, options.seed))
        return [replace(each, source=text.source) for each, text in zip(scores, batch, strict=True)]

    return by_language(texts, score)


def _prose(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    return [[sentences[index] for index in section] for section in sections_of(sentences)]
