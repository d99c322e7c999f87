"""Words that one sentence says over and over."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from cohorder.analysis.words import stem, word_spans
from cohorder.characters import without_quotations

SIGNALS = 13
_LONGEST_PHRASE = 8


class Loop(NamedTuple):
    """The phrase that is most like a loop: said often, and with little else between."""

    phrase: str
    times: int
    signals: tuple[float, ...]


def find_loop(text: str, language: str) -> Loop:
    spans = word_spans(text)
    words = [text[start:end].casefold() for start, end in spans]
    starts: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for length in range(1, _LONGEST_PHRASE + 1):
        for at in range(len(words) - length + 1):
            own = starts[tuple(words[at : at + length])]
            if not own or at >= own[-1] + length:
                own.append(at)

    def weight(phrase: tuple[str, ...]) -> float:
        substance = sum(1.0 if stem(word, language) else 0.3 for word in phrase)
        return sum(substance * len(phrase) / (later - earlier) for earlier, later in pairwise(starts[phrase]))

    phrase = max((each for each in starts if len(starts[each]) > 1), key=weight, default=None)
    if phrase is None:
        return Loop("", 0, (0.0,) * SIGNALS)
    found, length = starts[phrase], len(phrase)
    gap = min(later - earlier for earlier, later in pairwise(found)) - length
    written = text[spans[found[-1]][0] : spans[found[-1] + length - 1][1]]
    pairs, uses = list(pairwise(words)), Counter(words)
    between = [words[earlier + length : later] for earlier, later in pairwise(found)]
    fresh = [sum(bool(stem(word, language)) and uses[word] == 1 for word in each) for each in between]
    signals = (
        min(weight(phrase), 4) / 2,
        min(len(found) - 2, 3) * length / (length + gap),
        (len(pairs) - len(set(pairs))) / len(pairs) * 3,
        1 / (1 + gap),
        min(length, 4) / 2,
        float(any(stem(word, language) for word in phrase)),
        float(written[0].isupper()),  # Bora Bora
        float(written[0].isdigit()),  # a 2-2 draw
        min(min(fresh), 3) / 2,  # a list says something new each time
        min(fresh.count(0), 3) / 2,
        float(any(word.isdigit() for each in between for word in each)),
        float(without_quotations(text)[spans[found[-1]][0]] == " "),  # people do repeat themselves
        float(length == 1 and all(len(each) == 1 for each in between)),  # more and more
    )
    return Loop(written, len(found), signals)
