"""A summary's sentences, with where and when each was said."""

from cohorder.analysis.times.resolving import Resolved, resolve
from cohorder.document import Sentence
from cohorder.draft import Draft
from cohorder.reading.outline import Outline
from cohorder.reading.speakers import is_first_person
from cohorder.results import SummarySentence, Time


def cited_sentences(draft: Draft) -> tuple[SummarySentence, ...]:
    corpus = draft.corpus
    assert corpus is not None and draft.salience is not None
    outline = Outline(corpus)
    times = resolve([(each.text, corpus.date_of(each)) for each in draft.sentences], corpus.language)
    return tuple(map(_cited, draft.sentences, draft.salience, times, [outline] * len(times)))


def _cited(sentence: Sentence, salience: float, times: list[Resolved], outline: Outline) -> SummarySentence:
    language, document = outline.corpus.language, outline.corpus.documents[sentence.document or 0]
    section, turn = outline.section(sentence), outline.turn(sentence)
    year = document.date.year if document.date else None
    return SummarySentence(
        sentence.text,
        document.name,
        sentence.start,
        sentence.end,
        salience,
        date=document.date.isoformat() if document.date else None,
        title=document.title,
        url=document.url,
        page=document.page_at(sentence.start),
        section=section.heading if section else None,
        speaker=turn.speaker if turn else None,
        first_person=is_first_person(sentence.text, language),
        times=tuple(_time(sentence.text, each, year, language) for each in times if each.period.iso),
        metadata=dict(document.metadata),
    )


def _time(text: str, resolved: Resolved, year: int | None, language: str) -> Time:
    mention, period = resolved
    shown = period.spelled(language)
    if mention.kind in ("date", "month"):  # "4 July" lacks only its year, and beside the sentence's date not even that
        shown = "" if period.first.year == year else str(period.first.year)
    return Time(text[mention.start : mention.end], mention.start, mention.end, period.iso or "", shown)
