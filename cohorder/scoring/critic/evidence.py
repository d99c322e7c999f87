"""What is known of each sentence of a text, given those before it: the editor's review, and the words they share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import logit

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.figures import amounts
from cohorder.analysis.relations import echoes
from cohorder.analysis.review import Review
from cohorder.analysis.words import stem, terms, words
from cohorder.scoring.critic.loops import Loop, find_loop

SIGNALS = 40
# The editor compares every pair, so a long text is reviewed in stretches, each with the start, what went just
# before, and the sentences that it echoes.
_STRETCH, _START, _JUST_BEFORE = 40, 5, 20
_FINISHED = re.compile(r"[.!?…。！？؟।:]\W*$")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.I)


@dataclass(frozen=True)
class Evidence:
    """unknown: the word that is likeliest to be taken as known too soon. introducer: a later sentence that explains it.

    twin: the earlier sentence that is likeliest to tell the same fact. A copy has its very words.
    """

    signals: np.ndarray
    loop: Loop
    unknown: str
    introducer: int | None
    twin: int | None
    is_copy: bool
    is_finished: bool


def gather(texts: Sequence[str], analyser: Analyser) -> list[Evidence]:
    language = analyser.language
    stems, echoed = [set(terms(text, language)) for text in texts], echoes(texts)
    seen: set[str] = set()
    found = []
    for index, read, review in _reviews(texts, echoed, analyser):
        at, own, text = read.index(index), stems[index], texts[index]
        echo, original = echoed[index]
        unknown = review.assumes[at] * (1 - review.introduces[at, :, :at].max(axis=1, initial=0))
        unseen = unknown * [stem(word, language) not in seen for word in review.referents[at]]
        likeness = review.same[at, :at] + echo * (np.array(read[:at]) == original)
        twin = read[likeness.argmax()] if at else None
        chances = [
            *(each[at] for each in (review.junk, review.leans, review.opens, review.key)),
            *(1 - (1 - each).prod() for each in (review.assumes[at], unknown, unseen)),
            unknown.max(),
            review.same[at, :at].max(initial=0),
            (review.assumes[at] * review.introduces[at, :, at - 1]).max() if at else 0,
            review.leans[at - 1] if at else 0,
            review.junk[at - 1] if at else 0,
        ]
        before, is_finished = texts[index - 1] if index else "", bool(_FINISHED.search(text))
        signals = [
            *chances,
            *logit(np.clip(chances, 0.002, 0.998)) / 4,
            *(index == 0, index == 1, log(1 + min(index, 8)) / 2, echo),
            *(_share(own, seen), _share(own, stems[index - 1]) if index else 0, not own & seen),
            *(log(1 + min(len(words(each)), 50)) / 3 for each in (text, before)),
            is_finished,
            *(_against(text, texts[twin], own, stems[twin], language) if twin is not None else [0] * 6),
        ]
        referent = int((unknown + unseen).argmax())
        later = review.introduces[at, referent] * (np.arange(len(read)) > at)
        introducer = read[later.argmax()] if later.max() > 0.5 else None
        is_copy = twin is not None and bool(own) and words(text.casefold()) == words(texts[twin].casefold())
        loop, word = find_loop(text, language), review.referents[at][referent]
        found.append(Evidence(np.array(signals, np.float32), loop, word, introducer, twin, is_copy, is_finished))
        seen |= own
    return found


def _reviews(
    texts: Sequence[str], echoed: Sequence[tuple[float, int | None]], analyser: Analyser
) -> Iterator[tuple[int, list[int], Review]]:
    """Each sentence's index, those that were read with it, and their review."""
    for first in range(0, len(texts), _STRETCH):
        stop = min(first + _STRETCH, len(texts))
        originals = {original for _, original in echoed[first:stop] if original is not None}
        read = sorted({*range(min(_START, stop)), *originals, *range(max(0, first - _JUST_BEFORE), stop)})
        review = analyser.editor.review_alone([texts[index] for index in read], analyser.language)
        yield from ((index, read, review) for index in range(first, stop))


def _against(text: str, twin: str, own: set[str], theirs: set[str], language: str) -> list[float]:
    """What the two share, and what would make them different facts all the same."""
    counted, counted_before = amounts(text, language), amounts(twin, language)
    return [
        _share(own, theirs),
        _share(theirs, own),
        bool(counted - counted_before),
        bool(counted & counted_before),
        bool(_NEGATION.search(text)) != bool(_NEGATION.search(twin)),
        words(text.casefold())[:2] == words(twin.casefold())[:2],
    ]


def _share(own: set[str], others: set[str]) -> float:
    return len(own & others) / max(1, len(own))
