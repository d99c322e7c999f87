"""Which sentences of which texts make each training batch."""

import random
from collections.abc import Sequence

from cohorder.training.analysed import Passage

LONGEST_SAMPLE = 12
LONGEST_PASSAGE = 24
_OPENINGS, _RUNS = 0.55, 0.2
_SHORT = 0.25
_BATCHES_SORTED_TOGETHER = 3


def cut_passages(sentences: Sequence[str]) -> list[Sequence[str]]:
    """A long text as several passages, so that an epoch sees all of it. One sentence has no order to learn."""
    passages = [sentences[first : first + LONGEST_PASSAGE] for first in range(0, len(sentences), LONGEST_PASSAGE)]
    return [passage for passage in passages if len(passage) > 1]


def draw(count: int, chance: random.Random) -> list[int]:
    """Ascending sentence numbers: an opening, a run from anywhere, or a subset with gaps, as an extract has."""
    kind = chance.random()
    size = min(count, chance.randint(2, 4) if chance.random() < _SHORT else chance.randint(5, LONGEST_SAMPLE))
    if kind < _OPENINGS or count < 5:
        return list(range(size))
    if kind < _OPENINGS + _RUNS:
        first = chance.randint(0, count - size)
        return list(range(first, first + size))
    size = min(size, max(3, count * 2 // 3))
    chosen = chance.sample(range(count), size)
    if 0 not in chosen and chance.random() < 0.6:  # extracts favour the lead
        chosen[0] = 0
    return sorted(chosen)


def epoch_batches(passages: Sequence[Passage], batch_size: int, whole: bool, seed: str) -> list[list[Passage]]:
    """One sample of each passage, in batches of like length. The same seed gives the same batches."""
    chance = random.Random(seed)
    samples = [each if whole else each.pick(draw(len(each.sentences), chance)) for each in passages]
    chance.shuffle(samples)
    batches = []
    pool_size = batch_size * _BATCHES_SORTED_TOGETHER
    for first in range(0, len(samples), pool_size):
        pool = sorted(samples[first : first + pool_size], key=lambda sample: len(sample.sentences))
        batches += [pool[start : start + batch_size] for start in range(0, len(pool), batch_size)]
    chance.shuffle(batches)
    return batches
