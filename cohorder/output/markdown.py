"""Markdown: prose in paragraphs, scores in tables."""

from collections.abc import Sequence

from cohorder.characters import count_words, escape_markdown
from cohorder.output import Result, wording
from cohorder.results import Ordering, Report, Score, Summary

_LONGEST_PARAGRAPH = 120


def render(result: Result) -> str:
    if not isinstance(result, Summary | Ordering):
        blocks = [table(wording.score_rows(list(result))), escape_markdown(wording.legend(result[0]))]
        for score in result:
            if score.explained:
                blocks += [f"## {escape_markdown(score.source or 'Text')}", *_explanation(score)]
        return "\n\n".join(blocks) + "\n"

    if isinstance(result, Ordering) and result.markdown is not None:
        return result.markdown

    sentences = [escape_markdown(sentence.text) for sentence in result.sentences]
    sources = []
    if isinstance(result, Summary) and result.citations:
        numbers = [result.citations.index(sentence.source) + 1 for sentence in result.sentences]
        sentences = [f"{sentence} \\[{number}\\]" for sentence, number in zip(sentences, numbers, strict=True)]
        sources = [
            "\n".join(f"{number}. {escape_markdown(line)}" for number, line in enumerate(wording.references(result), 1))
        ]
    blocks = [" ".join(sentences[start:end]) for start, end in paragraphs(result.report)] + sources
    return "\n\n".join(blocks) + "\n"


def table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = (f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def paragraphs(report: Report) -> list[tuple[int, int]]:
    """Spans of sentences. A long one is cut where the topic turns most, but not before a dependent sentence."""
    from cohorder.analysis.dependence import dependence

    score = report.after
    texts = [sentence.text for sentence in score.sentences]

    def hold(cut: int) -> float:
        step = score.transitions[cut - 1]
        depends = cut in report.bonded or (score.language == "en" and dependence(texts[cut]) is not None)
        return step.cosine + 0.3 * step.entity_overlap + depends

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
    links = "\n".join(f"- {escape_markdown(link)}" for link in wording.weakest_links(score))
    return [table([wording.STEP_HEADER, *wording.step_rows(score)]), *(["Weakest links:", links] if links else [])]
