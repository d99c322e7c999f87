"""A draft's scores before and after ordering, with what an explanation or a page shows beside them."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus, Sentence
from cohorder.draft import Draft
from cohorder.options import Options
from cohorder.results import Excerpt, FeatureChange, Report
from cohorder.scoring.scorer import Scorer

_EXCERPT_CHARACTERS = 260

Sections = list[list[int]]


def sections_of(sentences: Sequence[Sentence], order: Sequence[int] = ()) -> Sections:
    """`order`, or the sentences' own, cut at each heading and without it. Nothing but headings is taken for prose."""
    order = order or range(len(sentences))
    stretches = groupby(order, key=lambda index: sentences[index].kind == "heading")
    return [list(stretch) for is_heading, stretch in stretches if not is_heading] or [list(order)]


def make_scorer(analyser: Analyser, options: Options, *, with_flow: bool = False) -> Scorer:
    metrics = ["flow", *options.metric] if with_flow or options.explain else options.metric
    return Scorer(analyser, list(dict.fromkeys(metrics)), entity_weight=options.entity_weight, explain=options.explain)


def make_reports(
    drafts: Sequence[Draft],
    changes: Sequence[tuple[Sections, Sections]],
    fitness: Sequence[tuple[FeatureChange, ...]],
    scorer: Scorer,
    signature: str,
) -> list[Report]:
    """`changes` holds each draft's order before and after. All are scored together, which is faster."""
    texts = [
        [draft.at(section) for section in sections]
        for draft, change in zip(drafts, changes, strict=True)
        for sections in change
    ]
    scores = iter(scorer.scores(texts, signature))
    reports = []
    for draft, change, features in zip(drafts, changes, fitness, strict=True):
        before, after = ([index for section in sections for index in section] for sections in change)
        old_turns, bonds = {index: turn for turn, index in enumerate(before)}, set(draft.bonds)
        reports.append(
            Report(
                before=next(scores),
                after=next(scores),
                origins=tuple(old_turns.get(index) for index in after),
                excerpts=tuple(excerpt(sentence, draft.corpus) for sentence in draft.at(after)),
                fitness=features,
                bonded=frozenset(turn for turn, pair in enumerate(pairwise(after), 1) if pair in bonds),
            )
        )
    return reports


def excerpt(sentence: Sentence | None, corpus: Corpus | None) -> Excerpt | None:
    if corpus is None or sentence is None or sentence.document is None:
        return None
    document = corpus.documents[sentence.document]
    start, end = max(0, sentence.start - _EXCERPT_CHARACTERS), sentence.end + _EXCERPT_CHARACTERS
    before, after = document.text[start : sentence.start], document.text[sentence.end : end]
    return Excerpt(
        source=document.name,
        title=document.title,
        date=document.date.isoformat() if document.date else None,
        before=f"… {before.partition(' ')[2] or before}" if start else before,
        text=document.text[sentence.start : sentence.end],
        after=f"{after.rpartition(' ')[0] or after} …" if end < len(document.text) else after,
    )
