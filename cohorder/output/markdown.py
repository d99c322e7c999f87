"""Markdown: prose in paragraphs, scores in tables."""

import re
from collections.abc import Sequence

from cohorder.characters import count_words
from cohorder.output import Result, wording
from cohorder.results import Ordering, Report, Score, Summary

_LONGEST_PARAGRAPH = 120
_SPECIAL = re.compile(r"[\\`*_\[\]~|$]|^[#+=-]|:(?=[a-z0-9_+-]+:)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def render(result: Result) -> str:
    if not isinstance(result, Summary | Ordering):
        blocks = [table(wording.score_rows(list(result))), escape(wording.legend(result[0]))]
        for score in result:
            if score.explained:
                blocks += [f"## {escape(score.source or 'Text')}", *_explanation(score)]
        return "\n\n".join(blocks) + "\n"

    sentences = [escape(sentence.text) for sentence in result.sentences]
    sources = []
    if isinstance(result, Summary) and result.citations:
        numbers = [result.citations.index(sentence.source) + 1 for sentence in result.sentences]
        sentences = [f"{sentence} \\[{number}\\]" for sentence, number in zip(sentences, numbers, strict=True)]
        sources = ["\n".join(f"{number}. {escape(line)}" for number, line in enumerate(wording.references(result), 1))]
    blocks = [" ".join(sentences[start:end]) for start, end in paragraphs(result.report)] + sources
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", wording.one_line(text).strip())
    escaped = re.sub(r"[<>]|&(?=#?\w+;)", lambda match: _ENTITIES[match[0]], escaped)
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = (f"| {' | '.join(map(escape, row))} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def paragraphs(report: Report) -> list[tuple[int, int]]:
    """Spans of sentences. A long one is cut where the topic turns most, but not before a sentence that leans back."""
    from cohorder.analysis.dependence import dependence

    score = report.after
    texts = [sentence.text for sentence in score.sentences]

    def hold(cut: int) -> float:
        step = score.transitions[cut - 1]
        leans = cut in report.bonded or (score.language == "en" and dependence(texts[cut]) is not None)
        return step.cosine + 0.3 * step.entity_overlap + leans

    spans, pending = [], [(0, len(texts))]
    while pending:
        start, end = pending.pop()
        if end - start < 4 or sum(map(count_words, texts[start:end])) <= _LONGEST_PARAGRAPH:
            spans.append((start, end))
        else:
            cut = min(range(start + 2, end - 1), key=hold)
            pending += [(cut, end), (start, cut)]
    return spans


def _explanation(score: Score) -> list[str]:
    links = "\n".join(f"- {escape(link)}" for link in wording.weakest_links(score))
    return [table([wording.STEP_HEADER, *wording.step_rows(score)]), *(["Weakest links:", links] if links else [])]
