"""Which language a text is in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from cohorder.document import Document
from cohorder.options import LANGUAGES
from cohorder.reporting import notice

_SAMPLE = 2_000
_ENGLISH = re.compile(r"\b(?:the|and|that|with|were|from|this|been|which|said|they|their|would)\b")
_WORDS_TO_TRUST = 30
_CLEAR_LEAD = 20.0


def detect_language(text: str) -> str:
    sample = text[:_SAMPLE].lower()
    words = len(sample.split())
    # Common words settle most English text without loading the classifier.
    if len(_ENGLISH.findall(sample)) >= max(2, 0.05 * words) and _latin_share(sample) > 0.98:
        return "en"
    ranking = dict(_classifier().rank(text[:_SAMPLE] if text != text.upper() else sample))
    best = max(ranking, key=ranking.__getitem__)
    if _latin_share(sample) > 0.9 and words < _WORDS_TO_TRUST and not _is_evident(sample, best, ranking):
        return "en"
    return str(best)


def main_language(documents: Sequence[Document]) -> str:
    """The language of most of the text, with a notice if a document of some length differs."""
    detected = [detect_language(document.text) for document in documents]
    sizes: Counter[str] = Counter()
    for document, language in zip(documents, detected, strict=True):
        sizes[language] += len(document.text)
    main = max(sorted(sizes), key=sizes.__getitem__)
    others = [
        f"{document.name} ({language})"
        for document, language in zip(documents, detected, strict=True)
        if language != main and len(document.text) > 200
    ]
    if others:
        listed = ", ".join(others[:3]) + (" and more" if len(others) > 3 else "")
        notice(f"Most of the text is in '{main}', and all is treated so, although these are not: {listed}.")
    return main


def _is_evident(sample: str, language: str, ranking: dict[str, float]) -> bool:
    """A few words of English are often taken for another language; real ones win clearly."""
    return ranking[language] - ranking["en"] > _CLEAR_LEAD


def _latin_share(sample: str) -> float:
    letters = [letter for letter in sample if letter.isalpha()]
    return sum(letter < "\u0250" for letter in letters) / len(letters) if letters else 1.0


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([language for language in LANGUAGES if language in identifier.nb_classes])
    return identifier
