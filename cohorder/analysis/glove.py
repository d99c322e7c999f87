"""GloVe's text format: a word and its numbers on each line."""

from functools import cache
from pathlib import Path

import numpy as np

from cohorder.errors import ResourceError


@cache
def read_glove(path: Path) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row number, and the (words, width) table."""
    numbers: dict[str, int] = {}
    rows: list[np.ndarray] = []
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                # Some of GloVe's words hold spaces; word2vec's files open with two counts.
                word, *values = line.rstrip().rsplit(" ", len(rows[0]) if rows else -1)
                if not word or (number == 1 and word.isdigit() and len(values) == 1):
                    continue
                rows.append(np.array(values, dtype=np.float32))
                if not values or len(values) != len(rows[0]):
                    raise ValueError(f"line {number} has {len(values)} numbers")
                numbers.setdefault(word, len(rows) - 1)
        return numbers, np.stack(rows)
    except (OSError, ValueError) as error:
        raise ResourceError(f"Cannot read {path} as GloVe vectors: {error}.") from error
