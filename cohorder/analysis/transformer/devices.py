"""Choosing a device and a precision, and staying within the device's memory."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import torch

from cohorder.errors import ResourceError
from cohorder.reporting import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_WORTH_A_BAR = 8


def choose_device(name: str) -> torch.device:
    available: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if name == "auto":
        return torch.device(next(kind for kind, is_there in available.items() if is_there()))
    if not available[name]():
        raise ResourceError(f"PyTorch finds no {name.upper()} device on this machine. Use --device cpu or auto.")
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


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
    except torch.OutOfMemoryError:
        if len(items) == 1:
            raise ResourceError("The GPU has too little free memory for one text. Use --device cpu.") from None
    # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
    torch.cuda.empty_cache()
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
