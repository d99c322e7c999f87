"""Rows a second on each device that this machine has, and how far each agrees with the CPU in float32."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from harness import arguments, ordering_set, print_row

from cohorder.output.json import json_line
from cohorder.reading.jsonl import read_rows


def run(task: str, source: Path, device: str, precision: str) -> tuple[float, list[dict]]:
    output = source.with_name(f"{task}-{device}-{precision}.jsonl")
    command = [sys.executable, "-m", "cohorder", "batch", task, source, "-o", output, "--device", device, "--quiet"]
    start = time.perf_counter()
    chunk = "32" if device == "cpu" else "256"
    subprocess.run([*command, "--chunk-size", chunk], check=True, env=os.environ | {"COHORDER_PRECISION": precision})
    return time.perf_counter() - start, list(read_rows(output, dict))


if __name__ == "__main__":
    given = arguments(__doc__, rows=840)
    devices = ["cpu", *["cuda"] * torch.cuda.is_available(), *["mps"] * torch.backends.mps.is_available()]
    rows = list(read_rows(ordering_set(given.data, "multinews/val"), dict))[: given.rows]
    print_row("Device", "Precision", "order, rows/s", "Same order", "score, rows/s", "Mean change in flow", header=True)
    with tempfile.TemporaryDirectory() as scratch:
        (source := Path(scratch) / "in.jsonl").write_text("".join(map(json_line, rows)), encoding="utf-8")
        reference = None
        for device, precision in [("cpu", "float32"), *((device, "auto") for device in devices)]:
            (ordering, orders), (scoring, scores) = (
                run(task, source, device, precision) for task in ("order", "score")
            )
            found = [row["permutation"] for row in orders], np.array([row["flow"] or 0 for row in scores])
            reference = reference or found
            same = float(np.mean([a == b for a, b in zip(found[0], reference[0], strict=True)]))
            change = f"{np.abs(found[1] - reference[1]).mean():.4f}"
            print_row(device, precision, len(rows) / ordering, same, len(rows) / scoring, change)
