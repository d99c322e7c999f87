"""Scoring texts."""

from collections.abc import Sequence
from dataclasses import replace

from cohorder.analysis.analyser import Analyser
from cohorder.characters import untokenised
from cohorder.document import Sentence
from cohorder.options import Options
from cohorder.pipeline.reports import excerpt, make_scorer, sections_of
from cohorder.pipeline.signature import signature
from cohorder.pipeline.texts import Text, by_language
from cohorder.results import Score


def score_texts(texts: Sequence[Text], options: Options) -> list[Score]:
    def score(batch: list[Text], language: str) -> list[Score]:
        analyser = Analyser(language, device=options.device, embedder=options.embedder)
        scorer = make_scorer(analyser, options, with_flow=True)
        scores = scorer.scores([_prose(text.sentences) for text in batch], signature(scorer, {}, options.seed))
        return [_with_sources(each, text, analyser) for each, text in zip(scores, batch, strict=True)]

    return by_language(texts, score)


def _with_sources(score: Score, text: Text, analyser: Analyser) -> Score:
    sentences = [sentence for section in _prose(text.sentences) for sentence in section]
    if text.corpus is None or not sentences:
        return replace(score, source=text.source)
    from cohorder.scoring.sourcing import sourced, unsupported
    from cohorder.scoring.support import find_support

    texts = [untokenised(sentence.text) for sentence in sentences]
    matches = find_support(texts, text.corpus, analyser)
    faults = sorted(
        [*score.faults, *unsupported(texts, matches, text.corpus, analyser)], key=lambda each: each.sentence
    )
    return replace(
        score,
        source=text.source,
        sentences=tuple(sourced(*pair, text.corpus) for pair in zip(sentences, matches, strict=True)),
        faults=tuple(faults),
        excerpts=tuple(excerpt(match.source, text.corpus) for match in matches),
    )


def _prose(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    return [[sentences[index] for index in section] for section in sections_of(sentences)]
