"""Wu-Palmer relatedness between nouns, from the table that scripts/compile_wordnet.py makes."""

import gzip
import json
from functools import cache, lru_cache

from cohorder.resources.locations import shipped


def relatedness(first: str, second: str) -> float:
    """2 depth(deepest shared ancestor) / (depth(first) + depth(second)), or 0 for an unknown noun.

    Only a noun's commonest sense counts: over all senses, most pairs of nouns look related.
    """
    left, right = _ancestors(first), _ancestors(second)
    return 2 * len(left & right) / (len(left) + len(right)) if left and right else 0.0


@lru_cache(maxsize=100_000)
def _ancestors(lemma: str) -> frozenset[int]:
    senses, parents = _table()
    path = []
    sense = senses.get(lemma, -1)
    while sense >= 0:
        path.append(sense)
        sense = parents[sense]
    return frozenset(path)


@cache
def _table() -> tuple[dict[str, int], list[int]]:
    table = json.loads(gzip.decompress((shipped("wordnet") / "nouns.json.gz").read_bytes()))
    return table["senses"], table["parents"]
