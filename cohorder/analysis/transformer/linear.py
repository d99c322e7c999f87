"""A linear layer that multiplies with the faster of PyTorch's two CPU libraries."""

from math import pi, sqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.transformer.devices import prefers_onednn

# oneDNN compiles and keeps a kernel for each shape, so rows go in blocks of few sizes, and memory stays flat.
_MOST_ROWS, _ROW_STEP = 512, 64
_GELU_A = 2 * sqrt(2 / pi)
_GELU_B = 0.044715 * _GELU_A


class Linear(nn.Linear):
    def forward(self, rows: Tensor, gelu: str | None = None) -> Tensor:
        """(rows, inputs) to (rows, outputs). With `gelu`, that activation follows, approximated by "tanh" or "none"."""
        if rows.is_cpu and rows.dtype == torch.float32 and prefers_onednn() and not torch.is_autocast_enabled("cpu"):
            return torch.cat([self._by_onednn(block, gelu) for block in rows.split(_MOST_ROWS)])
        return _activated(super().forward(rows), gelu)

    def _by_onednn(self, block: Tensor, gelu: str | None) -> Tensor:
        padded = functional.pad(block, (0, 0, 0, filler)) if (filler := -len(block) % _ROW_STEP) else block
        if torch.is_grad_enabled():
            return _activated(super().forward(padded.to_mkldnn()).to_dense()[: len(block)], gelu)
        # The kernel that torch.compile uses. It has no gradient, but it copies less and has the activation built in.
        activation = "gelu" if gelu else "none"
        return torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, activation, [], gelu)[: len(block)]


def _activated(x: Tensor, gelu: str | None) -> Tensor:
    if gelu == "tanh" and x.is_cpu and x.dtype == torch.float32 and not x.requires_grad:
        # The same function, as x sigmoid(a x + b x³), in half the time of PyTorch's kernel.
        return torch.addcmul(torch.tensor(_GELU_A), x, x, value=_GELU_B).mul_(x).sigmoid_().mul_(x)
    return functional.gelu(x, approximate=gelu) if gelu else x
