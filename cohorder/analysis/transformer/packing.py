"""Token sequences laid end to end, so that almost no work goes on padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

_LENGTH_STEP = 4
# The CPU's kernels are compiled and kept for each shape, so few totals means flat memory.
_TOTAL_STEP, _SMALL_TOTAL_STEP = 128, 16


@dataclass(frozen=True)
class PackedTokens:
    """Sequences sorted by length, each padded to a multiple of four tokens unless they are packed tightly.

    ids, positions, real, owners: (tokens); owners gives each token's sequence, or their count for padding.
    starts, lengths: (sequences), in the order given.
    groups: (sequences, padded length) of each run of like-sized sequences.
    """

    ids: Tensor
    positions: Tensor
    real: Tensor
    owners: Tensor
    starts: Tensor
    lengths: Tensor
    groups: tuple[tuple[int, int], ...]
    cells: np.ndarray

    def spread(self, values: Sequence[Sequence[int]]) -> Tensor:
        """Per-token values, one list for each sequence, laid out like `ids`."""
        return _spread(values, self.cells, len(self.ids)).to(self.ids.device)

    def mean(self, states: Tensor) -> Tensor:
        """(tokens, width) to (sequences, width)."""
        sums = states.new_zeros(len(self.starts) + 1, states.shape[1], dtype=torch.float32)
        return sums.index_add_(0, self.owners, states.float())[:-1] / self.lengths[:, None]


def pack(sequences: Sequence[Sequence[int]], device: torch.device, *, tightly: bool = False) -> PackedTokens:
    """`tightly` suits a forward pass in float32, where a CPU gains more from fewer tokens than from fewer shapes."""
    tightly = tightly and device.type == "cpu"
    lengths = np.array([len(sequence) for sequence in sequences])
    padded = lengths if tightly else -(-lengths // _LENGTH_STEP) * _LENGTH_STEP
    order = np.argsort(padded, kind="stable")
    starts = np.empty_like(lengths)
    starts[order] = np.cumsum(padded[order]) - padded[order]
    groups = [(len(list(run)), int(length)) for length, run in groupby(padded[order])]
    step = _TOTAL_STEP if padded.sum() > 4 * _TOTAL_STEP and not tightly else _SMALL_TOTAL_STEP
    if filler := int(-padded.sum() % step):
        groups.append((1, filler))
    total = int(padded.sum()) + filler

    owner_of = np.repeat(np.arange(len(lengths)), lengths)
    offsets = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    cells = starts[owner_of] + offsets
    positions, owners = np.zeros(total, np.int64), np.full(total, len(lengths))
    positions[cells], owners[cells] = offsets, owner_of
    real = owners < len(lengths)
    real[total - filler :] = True  # a sequence with nothing to attend to would give NaN
    tensors = [torch.from_numpy(array).to(device) for array in (positions, real, owners, starts, lengths)]
    return PackedTokens(_spread(sequences, cells, total).to(device), *tensors, tuple(groups), cells)  # type: ignore[call-arg,arg-type]


def _spread(values: Sequence[Sequence[int]], cells: np.ndarray, total: int) -> Tensor:
    flat = np.zeros(total, np.int64)
    flat[cells] = np.concatenate(values)
    return torch.from_numpy(flat)
