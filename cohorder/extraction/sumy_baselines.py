"""sumy's own summarizers, with its stemmer and stop list, over our sentences."""

import importlib
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer, null_stemmer
from sumy.utils import get_stop_words

from cohorder import limits
from cohorder.analysis.words import stop_words, words

_SUMMARIZERS = {
    "sumy-lexrank": ("lex_rank", "LexRankSummarizer"),
    "sumy-textrank": ("text_rank", "TextRankSummarizer"),
    "sumy-lsa": ("lsa", "LsaSummarizer"),
    "sumy-luhn": ("luhn", "LuhnSummarizer"),
    "sumy-sumbasic": ("sum_basic", "SumBasicSummarizer"),
    "sumy-kl": ("kl", "KLSummarizer"),
    "sumy-reduction": ("reduction", "ReductionSummarizer"),
}


class Tokenizer:
    """Stands in for sumy's, which needs NLTK's data; like it, this drops words with digits."""

    def to_words(self, text: str) -> tuple[str, ...]:
        return tuple(word for word in words(text) if not re.search(r"\d", word))


class _PlacedSentence(Sentence):  # type: ignore[misc]
    """sumy keys its ratings by sentence, and takes two with the same text for one."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def summarizer(name: str, language: str) -> Any:
    module, class_name = _SUMMARIZERS[name]
    try:
        stemmer = Stemmer(language)
        stemmer("word")  # some look for their package only when first used
    except (LookupError, ValueError):  # sumy has none, or needs a package that it does not install
        stemmer = null_stemmer
    made = getattr(importlib.import_module(f"sumy.summarizers.{module}"), class_name)(stemmer)
    try:
        made.stop_words = get_stop_words(language)
    except LookupError:
        made.stop_words = stop_words(language)
    return made


def sumy_ratings(name: str, texts: Sequence[str], language: str) -> np.ndarray:
    if len(texts) > limits.SUMY_SENTENCES:
        raise limits.exceeded("The input", limits.SUMY_SENTENCES, f"sentences for {name}", "Use --extractor lexrank.")
    ratings = np.zeros(len(texts))

    def record(rated: list[Any]) -> list[Any]:
        for each in rated:
            ratings[each.order] = each.rating
        return []

    tokenizer = Tokenizer()
    document = ObjectDocumentModel([Paragraph([_PlacedSentence(text, tokenizer) for text in texts])])
    with warnings.catch_warnings(action="ignore"):  # sumy divides by zero when no sentences share a word
        summarizer(name, language)(document, record)
    finite = np.nan_to_num(ratings, nan=0.0, posinf=0.0, neginf=0.0)
    return finite - min(finite.min(), 0)
