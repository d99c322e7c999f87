"""A summary laid out for its reader, as Markdown and HTML both show it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath
from urllib.parse import quote

from cohorder.characters import count_words, one_line
from cohorder.pipeline.telling import Told, shortened, source_name, spelled_date, told_sentences
from cohorder.reporting import counted
from cohorder.results import Digest, Report, Story, Summary

NOTHING_NEW = "Nothing is new."
_LONGEST_PARAGRAPH = 120
_LONGEST_OPENING_AS_TITLE = 80
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.I)


@dataclass(frozen=True)
class Source:
    """`details` has its date, and its file's name if `name` is its title. Only a web address becomes a `link`."""

    name: str
    details: str
    link: str | None


@dataclass(frozen=True)
class Briefing:
    """Where dates are shown, the sentences of a paragraph share one. `remark` stands in for them if there are none."""

    title: str
    byline: str
    paragraphs: list[list[Told]]
    sources: list[Source]
    remark: str
    summary: Summary


def of_summary(summary: Summary) -> Briefing:
    coverage, language = summary.coverage, summary.report.after.language
    facts = []
    if coverage and coverage.used:
        facts = [date_range(coverage.first_date, coverage.last_date, language)]
        facts += [f"From {coverage.used:,} of {coverage.read:,} sources"] if coverage.read > 1 else []
    return _briefing(summary, summary.title or "Summary", facts)


def of_story(story: Story) -> Briefing:
    return _briefing(story.summary, story_title(story), story_facts(story))


def story_title(story: Story) -> str:
    is_opening = story.title in (each.text for each in story.summary.sentences)
    return one_line(shortened(story.title, _LONGEST_OPENING_AS_TITLE) if is_opening else story.title)


def story_facts(story: Story) -> list[str]:
    distinct = len(story.sources) - story.copies
    copies = f" and {story.copies:,} {'copy' if story.copies == 1 else 'copies'}" if story.copies else ""
    size = counted(distinct, "article") + copies if len(story.sources) > 1 else ""
    return list(
        filter(None, [date_range(story.first_date, story.last_date, story.summary.report.after.language), size])
    )


def digest_heading(digest: Digest) -> tuple[str, str]:
    """A title and a byline."""
    dates = sorted(date for story in digest.stories for date in (story.first_date, story.last_date) if date)
    documents = counted(sum(len(story.sources) for story in digest.stories), "document")
    stories = f"{counted(len(digest.stories), 'story', 'stories')} in {documents}"
    facts = [
        date_range(min(dates, default=None), max(dates, default=None), "en"),
        documents if digest.each else stories,
    ]
    return "Summaries" if digest.each else "Digest", " · ".join(filter(None, facts)) if digest.stories else ""


def date_range(first: str | None, last: str | None, language: str) -> str:
    return " to ".join(dict.fromkeys(spelled_date(each, language) for each in (first, last) if each))


def remark(summary: Summary) -> str:
    return "" if summary.sentences else NOTHING_NEW if summary.nothing_new else "No sentence could be used."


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


def _briefing(summary: Summary, title: str, facts: Sequence[str]) -> Briefing:
    has_dates = summary.timeline or summary.runs_for_days
    told = told_sentences(summary, dates=has_dates, numbered=False)
    if any(each.date for each in told) or any(each.speaker for each in summary.sentences):
        pairs = groupby(zip(told, summary.sentences, strict=True), key=lambda pair: (pair[0].date, pair[1].speaker))
        grouped = [[each for each, _ in group] for _, group in pairs]
    else:
        grouped = [told[start:end] for start, end in paragraphs(summary.report) if start < end]
    byline = " · ".join(filter(None, facts))
    return Briefing(one_line(title), byline, grouped, _sources(summary), remark(summary), summary)


def _sources(summary: Summary) -> list[Source]:
    found = []
    for each in {each.source: each for each in summary.sentences}.values():
        name = source_name(each)
        date = each.date and spelled_date(each.date, summary.report.after.language)
        link = quote(each.url, safe="%/:=&?~#+!$,;@") if each.url and _WEB_ADDRESS.match(each.url) else None
        file = PurePath(each.source).name
        details = filter(None, [date, file if file != name and not link else ""])
        found.append(Source(one_line(name), one_line(", ".join(details)), link))
    return found
