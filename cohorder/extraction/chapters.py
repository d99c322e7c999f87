"""A long document's main parts, each of which a summary should touch, and its back matter, which it should not."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cohorder.document import Sentence
from cohorder.reading.blocks import ends_sentence
from cohorder.reading.outline import CAPTION, Outline

_FEWEST_SENTENCES, _FEWEST_WITHOUT_HEADINGS = 25, 150
_FEWEST_SECTIONS = 3
# Among more documents than this, each is better told by its opening.
_LEAST_SHARE = 0.25
_SLICES = 6
_NUMBER = r"(?:[\dIVX.]+ )?"
_BACK_MATTER = re.compile(
    rf"{_NUMBER}(?:references?|bibliograph\w+|works cited|literature cited|acknowledge?ments?|index|funding|footnotes"
    r"|author contributions|(?:conflicts?|declarations?) of \w+(?: interests?)?|competing interests"
    r"|références|literatur(?:verzeichnis)?|referencias|referências|bibliograf[ií]a)\W*$"
    rf"|{_NUMBER}(?:appendi(?:x|ces)|annexe?s?|anhang)\b",
    re.I,
)
_FINDINGS = re.compile(
    r"conclu|result|résultat|finding|discussion|experiment|evaluation|recommendation|summary|abstract|fazit|ergebnis",
    re.I,
)
_OTHERS_WORK = re.compile(r"(?:related|previous|prior) work|literature review|state of the art|background", re.I)
_FINDINGS_WEIGHT, _OTHERS_WORK_WEIGHT = 2.0, 0.3


class Chapter(NamedTuple):
    """`weight` is how much a summary needs it: 0 for an ordinary document, which is one chapter."""

    sentences: list[Sentence]
    weight: float = 0.0


def whole_documents(prose: Sequence[Sentence]) -> list[Chapter]:
    return [Chapter(list(own)) for _, own in groupby(prose, key=lambda each: each.document)]


def chapters(prose: Sequence[Sentence], outline: Outline) -> list[Chapter]:
    found = []
    for sentences, _ in whole_documents(prose):
        if len(sentences) < max(_FEWEST_SENTENCES, _LEAST_SHARE * len(prose)):
            found.append(Chapter(sentences))
        elif len(outline.sections(sentences[0].document or 0)) >= _FEWEST_SECTIONS:
            found += _by_headings(sentences, outline)
        elif len(sentences) == len(prose) >= _FEWEST_WITHOUT_HEADINGS:
            slices = np.array_split(np.arange(len(sentences)), _SLICES)
            found += [Chapter(sentences[each[0] : each[-1] + 1], 1.0) for each in slices]
        else:
            found.append(Chapter(sentences))
    return found


def _by_headings(sentences: list[Sentence], outline: Outline) -> list[Chapter]:
    """Where headings are numbered, a chapter has all that share a first number, and any without one between them."""
    groups: list[tuple[str, list[Sentence]]] = []
    number = None
    for section, own in groupby(sentences, key=outline.section):
        heading = section.heading if section else ""
        is_within = bool(section and number and section.chapter in (number, None))
        if not is_within or _BACK_MATTER.match(heading):
            groups.append((heading, []))
            number = section.chapter if section else None
        heading_end = section.start + len(heading) if section else 0
        groups[-1][1].extend(each for each in own if each.start >= heading_end and not _is_debris(each))

    # What follows the references is back matter too, unless they stand early on.
    ends = (at for at, (heading, _) in enumerate(groups) if _BACK_MATTER.match(heading) and 2 * at >= len(groups))
    body = groups[: next(ends, len(groups))]
    kept = [Chapter(own, _weight(heading)) for heading, own in body if own and not _BACK_MATTER.match(heading)]
    return kept or [Chapter(sentences)]


def _is_debris(sentence: Sentence) -> bool:
    """A caption, or half of a sentence that a table or a formula cut in two."""
    is_cut = sentence.kind == "prose" and (not ends_sentence(sentence.text) or sentence.text.split()[0].islower())
    return is_cut or bool(CAPTION.match(sentence.text))


def _weight(heading: str) -> float:
    if _FINDINGS.search(heading):
        return _FINDINGS_WEIGHT
    return _OTHERS_WORK_WEIGHT if _OTHERS_WORK.search(heading) else 1.0
