"""Training texts with their nouns, cached on disk because parsing costs as much as an epoch."""

import hashlib
import json
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from cohorder.analysis.parsing import Noun, Parse, fallback_parse, parse, pipeline_name, pipeline_release
from cohorder.reporting import progress
from cohorder.resources.locations import cache_home

_TEXTS_AT_ONCE = 200


@dataclass(frozen=True)
class Passage:
    """Sentences in their right order, with each one's nouns."""

    sentences: tuple[str, ...]
    parses: tuple[Parse, ...]

    def pick(self, indices: Sequence[int]) -> "Passage":
        return Passage(tuple(self.sentences[i] for i in indices), tuple(self.parses[i] for i in indices))


def with_content_words(text: Sequence[str], language: str) -> Passage:
    """Content words for nouns, as a multilingual model will meet them."""
    return Passage(tuple(text), tuple(fallback_parse(sentence, language) for sentence in text))


def analyse(texts: Sequence[Sequence[str]], language: str) -> list[Passage]:
    if pipeline_name(language) is None:
        return [with_content_words(text, language) for text in texts]
    path = cache_home() / "analysis" / f"{pipeline_release(language)}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    passages: list[Passage] = []
    with closing(sqlite3.connect(path, timeout=60)) as cache, progress("Analysing", len(texts), "texts") as advance:
        cache.execute("CREATE TABLE IF NOT EXISTS nouns (sentence BLOB PRIMARY KEY, nouns TEXT)")
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            part = texts[first : first + _TEXTS_AT_ONCE]
            parses = _cached_parses(cache, {sentence for text in part for sentence in text}, language)
            passages += [Passage(tuple(text), tuple(parses[s] for s in text)) for text in part]
            advance(len(part))
    return passages


def _cached_parses(cache: sqlite3.Connection, sentences: set[str], language: str) -> dict[str, Parse]:
    keys = {sentence: hashlib.sha256(sentence.encode()).digest()[:16] for sentence in sentences}
    parses = {}
    for sentence, key in keys.items():
        if row := cache.execute("SELECT nouns FROM nouns WHERE sentence = ?", (key,)).fetchone():
            nouns = json.loads(row[0])
            parses[sentence] = Parse(tuple(Noun(sys.intern(lemma), *rest) for lemma, *rest in nouns))
    if missing := sorted(sentences - parses.keys()):
        parses.update(zip(missing, parse(missing, language, names=False), strict=True))
        with cache:
            rows = [(keys[sentence], json.dumps(parses[sentence].nouns)) for sentence in missing]
            cache.executemany("INSERT OR IGNORE INTO nouns VALUES (?, ?)", rows)
    return parses
