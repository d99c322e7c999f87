"""What a summary's reader should know before sending it: what it draws on, and what may be wrong with it."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.stories import GROUPING, find_stories
from cohorder.document import Corpus, Sentence
from cohorder.draft import Draft
from cohorder.results import Coverage, Doubt

_MESSAGES = {
    "junk": "may be a caption, page debris or part of another story",
    "stranded": "may depend on a sentence beside it in its source",
    "unintroduced": "may take '{word}' as already introduced",
    "repeat": "may tell the same fact as sentence {other}",
    "outdated": "may have been overtaken by a later report",
}
_MOST_COMPARED = 24
_LEAST_MAIN_STORY = 0.75
# A warning must be surer than a digest's split.
_LENIENT = replace(GROUPING, meaning=0.6, enough=0.22, slack=0.05)


def coverage(sentences: Sequence[Sentence], corpus: Corpus) -> Coverage:
    dates = sorted(date.isoformat() for each in sentences if (date := corpus.date_of(each)))
    used = len({each.document for each in sentences})
    return Coverage(used, len(corpus.documents), min(dates, default=None), max(dates, default=None))


def is_mixed(corpus: Corpus, analyser: Analyser) -> bool:
    """Whether much of the text is on other stories than the main one. A scrap, such as an error page, is little."""
    sample = corpus.documents[:: 1 + len(corpus.documents) // _MOST_COMPARED]
    usual = median(len(each.text) for each in sample)
    sizes = [
        sum(min(len(sample[at].text), usual) for at in story) for story in find_stories(sample, analyser, _LENIENT)
    ]
    return max(sizes) < _LEAST_MAIN_STORY * sum(sizes)


def doubts(summary: Draft) -> tuple[Doubt, ...] | None:
    """`summary` is in its final order."""
    if summary.risks is None:
        return None
    numbers = {sentence: number for number, sentence in enumerate(summary.sentences, 1)}
    found = []
    for turn, sentence in enumerate(summary.sentences):
        risk = summary.risks.get(sentence)
        other = numbers.get(risk.repeated) if risk and risk.repeated else None
        # An orderer that also selects may have dropped the sentence that was repeated.
        if risk and (other or not risk.repeated):
            found.append(Doubt(turn, risk.kind, _MESSAGES[risk.kind].format(word=risk.word, other=other)))
    return tuple(found)
