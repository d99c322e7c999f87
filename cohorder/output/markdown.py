"""Markdown: a briefing under its title, prose in paragraphs, scores in tables."""

from collections.abc import Sequence

from cohorder.characters import escape_markdown
from cohorder.output import Result, briefing, wording
from cohorder.output.briefing import Briefing
from cohorder.pipeline.telling import Told
from cohorder.results import Digest, Ordering, Score, Summary


def render(result: Result) -> str:
    if isinstance(result, Summary):
        blocks = _briefing(briefing.of_summary(result), "#")
    elif isinstance(result, Digest):
        blocks = _digest(result)
    elif not isinstance(result, Ordering):
        blocks = _scores(result)
    elif result.markdown is not None:
        return result.markdown
    else:
        sentences = [escape_markdown(sentence.text) for sentence in result.sentences]
        blocks = [" ".join(sentences[start:end]) for start, end in briefing.paragraphs(result.report)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = (f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def _digest(digest: Digest) -> list[str]:
    title, byline = briefing.digest_heading(digest)
    stories = [block for story in digest.stories for block in _briefing(briefing.of_story(story), "##")]
    return [f"# {title}", byline and f"*{byline}*", *(stories or [briefing.NOTHING_NEW])]


def _briefing(laid_out: Briefing, level: str) -> list[str]:
    # A number sign at a heading's end would be taken for its closing mark.
    title = escape_markdown(laid_out.title).replace(" #", " \\#")
    is_cited = len(laid_out.sources) > 1
    listed = []
    for number, source in enumerate(laid_out.sources, 1):
        name = escape_markdown(source.name)
        details = f" ({escape_markdown(source.details)})" if source.details else ""
        listed.append(f"{number}. {f'[{name}]({source.link})' if source.link else name}{details}")
    return [
        f"{level} {title}",
        laid_out.byline and f"*{laid_out.byline}*",
        *(_paragraph(each, is_cited or bool(laid_out.summary.citations)) for each in laid_out.paragraphs),
        laid_out.remark,
        "**Sources**" if listed else "",
        "\n".join(listed),
    ]


def _paragraph(told: Sequence[Told], is_cited: bool) -> str:
    sentences = [f"{each.words} {each.citation}" if is_cited or each.where else each.words for each in told]
    date = f"**{told[0].date}:** " if told[0].date else ""
    return date + " ".join(map(escape_markdown, sentences))


def _scores(scores: Sequence[Score]) -> list[str]:
    blocks = [table(wording.score_rows(list(scores))), escape_markdown(wording.legend(scores[0]))]
    for score in scores:
        details = ["\n".join(f"- {escape_markdown(wording.fault_line(each))}" for each in score.faults)]
        if score.excerpts:
            details += [table([wording.SUPPORT_HEADER, *wording.support_rows(score)]), wording.NO_PROOF]
        if score.explained:
            details += _explanation(score)
        if any(details):
            blocks += [f"## {escape_markdown(score.source or 'Text')}", *details]
    return blocks


def _explanation(score: Score) -> list[str]:
    links = "\n".join(f"- {escape_markdown(link)}" for link in wording.weakest_links(score))
    return [table([wording.STEP_HEADER, *wording.step_rows(score)]), *(["Weakest links:", links] if links else [])]
