"""How far an order agrees with the right one."""

from collections.abc import Sequence

import numpy as np


def kendall_tau(turns: Sequence[int]) -> float:
    """`turns[k]` is the right turn of the sentence that was put k-th."""
    array = np.asarray(turns)
    signs = np.sign(array[None, :] - array[:, None])[np.triu_indices(len(array), 1)]
    return float(signs.mean())
