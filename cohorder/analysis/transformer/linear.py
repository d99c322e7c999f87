"""A linear layer that multiplies with the faster of PyTorch's two CPU libraries."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.transformer.devices import prefers_onednn

# oneDNN compiles and keeps a kernel for each shape, so rows go in blocks of few sizes, and memory stays flat.
_MOST_ROWS, _ROW_STEP = 512, 64


class Linear(nn.Linear):
    def forward(self, rows: Tensor) -> Tensor:
        """(rows, inputs) to (rows, outputs)."""
        if rows.is_cpu and rows.dtype == torch.float32 and prefers_onednn() and not torch.is_autocast_enabled("cpu"):
            return torch.cat([self._by_onednn(block) for block in rows.split(_MOST_ROWS)])
        return super().forward(rows)

    def _by_onednn(self, block: Tensor) -> Tensor:
        padded = functional.pad(block, (0, 0, 0, filler)) if (filler := -len(block) % _ROW_STEP) else block
        return super().forward(padded.to_mkldnn()).to_dense()[: len(block)]
