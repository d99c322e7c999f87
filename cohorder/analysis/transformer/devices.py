"""Choosing a device and a precision, and staying within the device's memory."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

import torch

from cohorder.errors import ResourceError
from cohorder.reporting import notice, progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_WORTH_A_BAR = 8


def choose_device(name: str) -> torch.device:
    """`auto` never takes MPS, which has not been run yet."""
    backend = torch.backends.mps if name == "mps" else torch.cuda
    kind = "cuda" if name == "auto" else name
    if kind == "cpu" or (name == "auto" and not backend.is_available()):
        return torch.device("cpu")
    if not backend.is_available():
        raise ResourceError(f"PyTorch finds no {kind.upper()} device on this machine. Use --device cpu or auto.")
    try:
        # PyTorch calls a card available even if it is too old for this build, or full.
        square = torch.ones(8, 8, device=kind)
        (square @ square).sum().item()
    except (RuntimeError, AssertionError) as error:
        problem = f"The {kind.upper()} device cannot be used ({str(error).strip().partition(chr(10))[0]})."
        if name != "auto":
            raise ResourceError(f"{problem} Use --device cpu.") from error
        notice(f"{problem} Running on the CPU.")
        return torch.device("cpu")
    return torch.device(kind)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(_cpu().get("avx512_bf16"))


@cache
def prefers_onednn() -> bool:
    """PyTorch multiplies float32 with Intel's MKL, which runs at half oneDNN's speed on an AMD CPU with AVX-512."""
    is_amd = _cpu().get("cpu_name", "").startswith("AMD")
    return is_amd and bool(_cpu().get("avx512_f")) and torch.backends.mkldnn.is_available()


def _cpu() -> Mapping[str, Any]:
    """Empty for an older PyTorch, which cannot be asked."""
    return torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}


def fast_dtype(device: torch.device) -> torch.dtype:
    """Half precision where the hardware gains by it, unless COHORDER_PRECISION=float32."""
    if os.environ.get("COHORDER_PRECISION") == "float32":
        return torch.float32
    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


def halving(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """`work(items)`, done in halves whenever the device runs out of memory."""
    try:
        return work(items)
    except RuntimeError as error:
        if not (isinstance(error, torch.OutOfMemoryError) or "MPS backend out of memory" in str(error)):
            raise
        if len(items) == 1:
            raise ResourceError("The GPU has too little free memory for one text. Use --device cpu.") from None
    # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
    (torch.mps if torch.backends.mps.is_available() else torch.cuda).empty_cache()
    middle = len(items) // 2
    return halving(work, items[:middle]) + halving(work, items[middle:])


def in_batches(
    work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], sizes: Sequence[int], budget: int
) -> list[Result]:
    """Apply `work` to batches of like-sized items whose sizes sum to about `budget`; results keep their order."""
    batches: list[list[int]] = []
    room = 0
    for index in sorted(range(len(items)), key=sizes.__getitem__):
        if not batches or sizes[index] > room:
            batches.append([])
            room = budget
        batches[-1].append(index)
        room -= sizes[index]
    results: dict[int, Result] = {}
    is_long = len(batches) > _BATCHES_WORTH_A_BAR
    with progress("Analysing", len(items), "") if is_long else nullcontext(lambda steps: None) as advance:
        for batch in batches:
            results.update(zip(batch, halving(work, [items[index] for index in batch]), strict=True))
            advance(len(batch))
    return [results[index] for index in range(len(items))]


def token_budget(device: torch.device) -> int:
    """Tokens in one forward pass: a CPU does best when activations fit its cache."""
    return 1_500 if device.type == "cpu" else 60_000


def network_precision(device: torch.device) -> AbstractContextManager[object]:
    """Half precision on CUDA. On a CPU, the small networks gain less from it than compiling its kernels costs."""
    if device.type != "cuda" or fast_dtype(device) == torch.float32:
        return nullcontext()
    return torch.autocast("cuda", torch.float16)
