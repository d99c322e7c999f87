"""Faults and weak steps in plain words, each with a remedy. Messages count sentences from 1."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.dependence import dependence
from cohorder.analysis.relations import Relation
from cohorder.characters import has_words, start_of
from cohorder.results import POOR, Fault
from cohorder.scoring.critic.critic import Remark

_LIKELY = 0.5
# A fault that has this share of its threshold is the likeliest cause of a step that is weak anyway.
_SUSPECTED = 0.5
_PLACES_TRIED, _FARTHEST_PLACE = 4, 20
_SUSPICIONS = {
    "junk": "may be a caption, page debris or a fragment",
    "stranded": "may depend on a sentence that is not before it",
    "unintroduced": "may take '{unknown}' as already known",
    "repeat": "may tell the same fact as sentence {twin}",
    "loop": "says '{phrase}' {times} times",
}


class Critique:
    """`texts` are the sentences that `remarks` are on."""

    def __init__(self, texts: Sequence[str], remarks: Sequence[Remark], analyser: Analyser) -> None:
        self.texts, self.remarks, self.analyser = texts, remarks, analyser

    def faults(self) -> Iterator[Fault]:
        wordings = {
            "junk": self._junk,
            "stranded": self._stranded,
            "unintroduced": self._unintroduced,
            "repeat": self._repeat,
            "loop": self._loop,
        }
        for index, remark in enumerate(self.remarks):
            if has_words(self.texts[index]) and (kind := remark.likeliest()):
                yield Fault(index, kind, wordings[kind](index))

    def weakness(self, index: int) -> str | None:
        """Why the step to a sentence with no fault is weak, if it is."""
        remark = self.remarks[index]
        if remark.flow is None or remark.flow >= POOR:
            return None
        if remark.chances["garbled"] > _LIKELY:
            return "may be garbled"
        if index and self._judge(index - 1, index)[Relation.INTRUDER] > _LIKELY:
            return "changes the subject"
        if kind := remark.likeliest(_SUSPECTED):
            found = remark.evidence
            twin = None if found.twin is None else found.twin + 1
            return _SUSPICIONS[kind].format(unknown=self._unknown(index), twin=twin, **found.loop._asdict())
        if not index:
            return "does not read as an opening"
        is_backward = self._judge(index - 1, index).argmax() == Relation.SWAPPED
        if is_backward and self._judge(index, index - 1)[Relation.NEXT] > _LIKELY:
            return f"reads better before sentence {index}"
        return f"does not follow on from sentence {index}"

    def _junk(self, index: int) -> str:
        if not self.remarks[index].evidence.is_finished:
            return f"'{start_of(self.texts[index])}' has no full stop, and seems cut off. Complete or delete it."
        return f"'{start_of(self.texts[index])}' reads as a caption, page debris or a fragment. Delete or complete it."

    def _stranded(self, index: int) -> str:
        dependent = dependence(self.texts[index]) if self.analyser.language == "en" else None
        words = dependent.words if dependent and dependent.words else start_of(self.texts[index])
        needs = "another sentence before it" if not index else f"something other than sentence {index} before it"
        place = self._better_place(index)
        remedy = "Put back the sentence that it followed, or reword it"
        if place is not None:
            remedy = f"Move sentence {index + 1} after {place + 1}"
        return f"'{words}' seems to need {needs}. {remedy}."

    def _unintroduced(self, index: int) -> str:
        introducer = self.remarks[index].evidence.introducer
        remedy = (
            "Say who or what is meant" if introducer is None else f"Move sentence {introducer + 1} before {index + 1}"
        )
        return f"'{self._unknown(index)}' is used as if the reader already knew it. {remedy}."

    def _repeat(self, index: int) -> str:
        twin = (self.remarks[index].evidence.twin or 0) + 1
        return f"'{start_of(self.texts[index])}' tells much the same as sentence {twin}. Delete one of the two."

    def _loop(self, index: int) -> str:
        loop = self.remarks[index].evidence.loop
        return f"'{start_of(loop.phrase)}' comes {loop.times} times. Say it once, or delete the sentence."

    def _unknown(self, index: int) -> str:
        """The word, with its article."""
        word = self.remarks[index].evidence.unknown
        phrase = re.search(rf"\b(?i:the|this|that|these) (?:[\w-]+ )?{re.escape(word)}\b", self.texts[index])
        return phrase[0] if phrase and self.analyser.language == "en" else word

    def _better_place(self, index: int) -> int | None:
        """Of the few sentences most like this one, the nearest that the judge thinks it directly follows."""
        nearby = range(max(0, index - _FARTHEST_PLACE), min(len(self.texts), index + _FARTHEST_PLACE))
        others = [each for each in nearby if each not in (index - 1, index)]
        if self.analyser.language != "en" or not others:
            return None
        own, *meanings = self.analyser.meanings([self.texts[each] for each in (index, *others)])
        likeness = {other: round(float(own @ meaning), 4) for other, meaning in zip(others, meanings, strict=True)}
        alike = sorted(others, key=likeness.__getitem__)[-_PLACES_TRIED:]
        tried = sorted(alike, key=lambda place: (abs(place - index), place))
        # One at a time, as each costs as much as scoring a step.
        return next((place for place in tried if self._judge(place, index)[Relation.NEXT] > _LIKELY), None)

    def _judge(self, first: int, second: int) -> np.ndarray:
        return self.analyser.judgements([(self.texts[first], self.texts[second])])[0].chances
