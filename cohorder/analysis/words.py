"""Words, stop words and stems in every supported language."""

import importlib
import importlib.util
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import regex

from cohorder.characters import HAN_AND_KANA, THAI

_WORD = regex.compile(rf"[{HAN_AND_KANA}]+|[[\w\p{{M}}]--[_{HAN_AND_KANA}]]+", flags=regex.V1)
_WORD_OR_CHARACTER = regex.compile(rf"[{HAN_AND_KANA}]|[[\w\p{{M}}]--[_{HAN_AND_KANA}]]+", flags=regex.V1)
_UNSPACED = regex.compile(f"[{HAN_AND_KANA}{THAI}]")
_SNOWBALL = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian",
    "id": "indonesian", "it": "italian", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish", "tr": "turkish",
}  # fmt: skip
_TRUNCATED_STEM = 6


def words(text: str) -> list[str]:
    """Words as written. Chinese, Japanese and Thai give overlapping pairs of characters."""
    found: list[str] = _WORD.findall(text)
    if text.isascii() or not _UNSPACED.search(text):
        return found
    return [piece for word in found for piece in (_pairs(word) if _UNSPACED.match(word) else [word])]


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(max(1, len(run) - 1))]


def word_spans(text: str) -> list[tuple[int, int]]:
    """The offsets of each word. Chinese and Japanese give single characters."""
    return [match.span() for match in _WORD_OR_CHARACTER.finditer(text)]


def stem(word: str, language: str) -> str:
    """A content word's stem, or an empty string for any other word."""
    return _term_function(language)(word)


def terms(text: str, language: str) -> list[str]:
    """Stems of the content words."""
    term = _term_function(language)
    return [found for word in words(text) if (found := term(word))]


def content_words(text: str, language: str) -> list[str]:
    """In lower case, each once."""
    return list(dict.fromkeys(word.lower() for word in words(text) if stem(word, language)))


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list, read without importing spaCy, which takes seconds."""
    spacy = importlib.util.find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / {"no": "nb"}.get(language, language) / "stop_words.py"
    spec = importlib.util.spec_from_file_location("stop_words", path)
    if not path.is_file() or spec is None or spec.loader is None:
        return frozenset()
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return frozenset(part for entry in module.STOP_WORDS for part in words(entry.casefold()))


@cache
def _term_function(language: str) -> Callable[[str], str]:
    import Stemmer

    stops = stop_words(language)
    stemmer = Stemmer.Stemmer(_SNOWBALL[language]) if language in _SNOWBALL else None

    @lru_cache(maxsize=200_000)
    def term(word: str) -> str:
        folded = word.casefold()
        if word in ("US", "WHO", "IT", "UN"):  # names that fold to stop words
            return word
        if folded in stops or (len(word) == 1 and word.isalpha() and not _UNSPACED.match(word)):
            return ""
        if language == "he" and len(word) > 3:
            folded = regex.sub(r"^ו?[הבלמש]?(?=...)", "", folded)  # particles are written as prefixes
        return str(stemmer.stemWord(folded)) if stemmer else folded[:_TRUNCATED_STEM]

    return term
