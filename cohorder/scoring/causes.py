"""Why a step is weak, in plain words. Sentences are numbered from 1."""

from collections.abc import Sequence

import numpy as np

from cohorder.analysis.dependence import People, dependence
from cohorder.analysis.relations import Relation
from cohorder.characters import count_words
from cohorder.scoring.flow import Flow

WEAK = 0.4
_LIKELY = 0.5
_USUAL_OPENING_WORDS = 15


def causes(sentences: Sequence[str], flow: Flow) -> list[tuple[str, ...]]:
    """One tuple for each sentence: the first for the opening, the others for the step that leads to it."""
    found: list[list[str]] = [[] for _ in sentences]
    found[0] = _dependent(sentences[0], is_opening=True)
    # The judge learned from articles, whose openings are long: it doubts any short one.
    if flow.opening < WEAK and not found[0] and count_words(sentences[0]) >= _USUAL_OPENING_WORDS:
        found[0].append("does not read as an opening")
    for step in flow.steps:
        if step.repeats is not None:
            found[step.sentence] = [f"repeats sentence {step.repeats + 1}"]
        elif step.flow < WEAK:
            found[step.sentence] = [*_dependent(sentences[step.sentence], is_opening=False), _misplaced(step.relations)]

    first_in_full: dict[str, int] = {}
    introductions = People(sentences).introductions(sentences)
    for first, _, name in introductions:
        first_in_full[name] = min(first, first_in_full.get(name, first))
    for second, name in sorted({(second, name) for _, second, name in introductions}):
        if first_in_full[name] > second:
            found[second].append(f"'{name}' is not named in full until sentence {first_in_full[name] + 1}")
    return [tuple(each) for each in found]


def _dependent(sentence: str, *, is_opening: bool) -> list[str]:
    dependent = dependence(sentence)
    if dependent is None:
        return []
    where = "before it" if is_opening else "in the sentence before"
    return [
        {
            "pronoun": f"'{dependent.words}' has no antecedent",
            "connective": f"'{dependent.words}' links to nothing {where}",
            "reference": f"'{dependent.words}' refers to nothing {where}",
            "quotation": "the quotation has no speaker, or no start",
        }[dependent.kind]
    ]


def _misplaced(chances: np.ndarray) -> str:
    if chances[Relation.INTRUDER] > _LIKELY:
        return "changes the subject"
    if chances[Relation.SWAPPED] + chances[Relation.EARLIER] > _LIKELY:
        return "starts afresh, or belongs earlier"
    return "something seems to be missing before it"
