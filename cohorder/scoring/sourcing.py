"""A text's sentences with their support, and the faults of those that have none or stray from it."""

from collections.abc import Iterator, Sequence

from cohorder.analysis.analyser import Analyser
from cohorder.characters import has_words, start_of
from cohorder.document import Corpus, Sentence
from cohorder.results import Fault, SourcedSentence
from cohorder.scoring.checking import Check, Checker
from cohorder.scoring.support import Match


def sourced(sentence: Sentence, match: Match, corpus: Corpus) -> SourcedSentence:
    source = match.source
    if source is None:
        return SourcedSentence(sentence.shown, None, None, None, match.support)
    document = corpus.documents[source.document or 0]
    return SourcedSentence(
        sentence.shown, document.name, source.start, source.end, match.support, document.url, dict(document.metadata)
    )


def unsupported(texts: Sequence[str], matches: Sequence[Match], corpus: Corpus, analyser: Analyser) -> Iterator[Fault]:
    checker = Checker(corpus, analyser)
    for index, (text, match) in enumerate(zip(texts, matches, strict=True)):
        failed = {each.text: each for each in checker.checks(text, match) if each.has_failed}.values()
        if match.source and failed:
            name = corpus.documents[match.source.document or 0].name
            yield Fault(index, "unsupported", f"{' '.join(map(_lack, failed))} Check it against {name}.")
        elif match.source is None and has_words(text):
            absent = [_lack(each) for each in failed if not each.is_in_sources]
            said = [
                f"'{start_of(text)}' is like no sentence of the sources.",
                *absent,
                "Find its source, or delete it.",
            ]
            yield Fault(index, "unsupported", " ".join(said))


def _lack(check: Check) -> str:
    where = (
        "is in the sources, but seemingly on another matter" if check.is_in_sources else "was not found in the sources"
    )
    rival = f"; they have '{check.rival}' in its place" if check.rival else ""
    return f"'{check.text}' {where}{rival}."
