"""Many summaries of one folder: one for each story, or for each document."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.analysis.copies import originals
from cohorder.analysis.stories import find_stories
from cohorder.characters import has_words
from cohorder.document import Corpus, Document, run_for_days
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.options import DEFAULT_STORY_WORDS, Options
from cohorder.pipeline.inbox import corpus_of, read_inbox
from cohorder.pipeline.summarize import summarize_corpora
from cohorder.reading.language import detect_language, main_language
from cohorder.reading.sources import Sources, require_words
from cohorder.reporting import progress
from cohorder.results import Digest, Story, Summary

_STORIES_TOGETHER = 32
# A shorter text takes the folder's language, as a few words are easily mistaken.
_SHORTEST_DETECTED = 200
_SENTENCES_READ, _SHORTEST_SHORTLIST, _SHORTLIST_A_DOCUMENT = 2_000, 8, 3


class _Group(NamedTuple):
    """`distinct` are the `documents` without their copies."""

    documents: list[Document]
    distinct: list[Document]
    language: str


def digest_sources(sources: Sources, known: Sources | None, options: Options) -> Digest:
    return digest_documents(*read_inbox(sources, known, options), options)


def digest_documents(documents: Sequence[Document], seen: tuple[str, ...], options: Options) -> Digest:
    """With `options.each`, every document is a story."""
    if documents:
        require_words(documents)
    languages = _languages(documents, options)
    if options.each:
        groups = [_Group([each], [each], language) for each, language in zip(documents, languages, strict=True)]
    else:
        groups = sorted(_stories(documents, languages, options), key=lambda each: -len(each.distinct))
    stories: list[Story] = []
    with progress("Summarizing", len(groups), "documents" if options.each else "stories") as advance:
        for first in range(0, len(groups), _STORIES_TOGETHER):
            batch = groups[first : first + _STORIES_TOGETHER]
            corpora = [_corpus(group, seen) for group in batch]
            settings = [_settings(corpus, len(groups)) for corpus in corpora]
            # One story that cannot be summarized, such as a page with no sentence short enough, must not lose the rest.
            summaries = summarize_corpora(corpora, options, settings, lenient=True)
            stories += [_story(*pair, options.each) for pair in zip(batch, summaries, strict=True)]
            advance(len(batch))
    if run_for_days(documents):  # then "yesterday" needs its date in a story of one day too
        stories = [
            replace(each, summary=replace(each.summary, runs_for_days=bool(each.first_date))) for each in stories
        ]
    return Digest(tuple(stories), options.each)


def for_stories(options: Options) -> Options:
    has_length = any(each is not None for each in (options.words, options.sentences, options.ratio))
    return options if has_length else replace(options, words=DEFAULT_STORY_WORDS)


def _languages(documents: Sequence[Document], options: Options) -> list[str]:
    if options.language or not documents:
        return [options.language or "en"] * len(documents)
    found = [detect_language(each.text) if len(each.text) >= _SHORTEST_DETECTED else None for each in documents]
    usual = max(sorted(set(filter(None, found))), key=found.count, default=None) or main_language(documents)
    return [language or usual for language in found]


def _stories(documents: Sequence[Document], languages: Sequence[str], options: Options) -> Iterator[_Group]:
    if len(documents) > limits.DIGEST_DOCUMENTS:
        remedy = "Take fewer at a time, as with --since."
        raise limits.exceeded("The digest", limits.DIGEST_DOCUMENTS, "documents", remedy)
    by_language = defaultdict(list)
    for document, language in zip(documents, languages, strict=True):
        by_language[language].append(document)
    for language, own in by_language.items():
        for indices in find_stories(own, Analyser(language, device=options.device)):
            story = [own[index] for index in indices]
            yield _Group(story, [story[index] for index in originals(story, language)], language)


def _corpus(group: _Group, known: tuple[str, ...]) -> Corpus:
    if not any(has_words(each.text) for each in group.distinct):
        return Corpus(tuple(group.distinct), (), group.language)
    return corpus_of(group.distinct, known, group.language)


def _settings(corpus: Corpus, story_count: int) -> Settings:
    """Where there are many stories to read, each gets a shorter shortlist, in step with its size."""
    in_step = _SHORTEST_SHORTLIST + _SHORTLIST_A_DOCUMENT * len(corpus.documents)
    return replace(SETTINGS, shortlist=min(SETTINGS.shortlist, max(in_step, _SENTENCES_READ // story_count)))


def _story(group: _Group, summary: Summary, is_one_document: bool) -> Story:
    dates = sorted(each.date.isoformat() for each in group.documents if each.date)
    name = PurePath(group.distinct[0].name).name or group.distinct[0].name
    opening = summary.sentences[0].text if summary.sentences and not is_one_document else None
    return Story(
        title=summary.title or opening or name,
        sources=tuple(each.name for each in group.documents),
        first_date=min(dates, default=None),
        last_date=max(dates, default=None),
        summary=summary,
        copies=len(group.documents) - len(group.distinct),
    )
