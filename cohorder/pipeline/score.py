"""Scoring texts."""

from collections.abc import Sequence

from cohorder.analysis.analyser import Analyser
from cohorder.options import Options
from cohorder.pipeline.signature import signature
from cohorder.pipeline.texts import Text, by_language
from cohorder.results import Score
from cohorder.scoring.scorer import Scorer


def score_texts(texts: Sequence[Text], options: Options) -> list[Score]:
    def score(group: list[Text], language: str) -> list[Score]:
        scorer = Scorer(Analyser(language, options), with_flow=True)
        scorer.prepare([text.sentences for text in group])
        signed = signature(scorer, {})
        return [scorer.score(text.sentences, text.given, signed, text.source) for text in group]

    return by_language(texts, score)
