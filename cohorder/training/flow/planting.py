"""Single faults put into good texts, so that the critic does not excuse one for the company that it keeps."""

import random
from collections.abc import Iterator, Sequence

from cohorder.reading.jsonl import Row

_GOOD = 4.5
_LONGEST = 7
_LINES_ALONE = 300


def planted_faults(rated: Sequence[Row], lines: Sequence[Row], loops: Sequence[Row]) -> Iterator[Row]:
    """`lines` are marked as `junk` or not, and `loops` as a `loop` or not. These also stand alone, as whole texts."""
    chance = random.Random(0)
    debris = [each["text"] for each in lines if each["junk"]]
    for row in rated:
        if row["coherence"] < _GOOD or row["faults"]:
            continue
        sentences, kind = row["sentences"][:_LONGEST], chance.choice(["junk", "junk", "loop", "repeat"])
        at = chance.randint(kind == "repeat", len(sentences) - (kind == "loop"))
        if kind == "loop":
            sentences[at] = _looped(sentences[at], chance)
        else:
            sentences.insert(at, chance.choice(debris if kind == "junk" else sentences[:at]))
        yield {"sentences": sentences, "faults": [[at, kind]]}
    for kind, alone in (("junk", chance.sample(lines, _LINES_ALONE)), ("loop", loops)):
        yield from ({"sentences": [each["text"]], "faults": [[0, kind]] * each[kind]} for each in alone)


def retold(rows: Sequence[Row]) -> Iterator[Row]:
    """Sentences that are `known`, then some that are `retold` in other words, or one that is like them but `new`."""
    chance = random.Random(0)
    for row in rows:
        known = row["known"]
        again = chance.sample(row["retold"], chance.randint(1, min(3, len(row["retold"]))))
        yield {"sentences": known + again, "faults": [[len(known) + at, "repeat"] for at in range(len(again))]}
        yield {"sentences": [*known, chance.choice(row["new"])]}


def _looped(sentence: str, chance: random.Random) -> str:
    words = sentence.rstrip(".").split()
    end = chance.choice([len(words), chance.randint(1, len(words))])
    phrase = " ".join(words[max(0, end - chance.randint(2, 4)) : end]).rstrip(",")
    again = "".join(chance.choice([" ", ", ", ", ", " and "]) + phrase for _ in range(chance.randint(2, 4)))
    return " ".join([" ".join(words[:end]) + again, *words[end:]]) + "."
