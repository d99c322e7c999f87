"""What the table scripts share: arguments, training that resumes, and Markdown tables."""

import argparse
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cohorder.architecture import ENCODER_DEFAULTS, Architecture
from cohorder.cli.terminal import reporting
from cohorder.evaluation.orders import evaluate_orders, load_problems
from cohorder.evaluation.statistics import mean_of
from cohorder.options import Options
from cohorder.training.data import read_texts
from cohorder.training.loop import train
from cohorder.training.settings import Recipe

# From each file. NIPS has fewer, and the other runs are meant to be small.
MOST_TEXTS = 2_500


def arguments(description: str | None, **extra: Any) -> argparse.Namespace:
    """`extra` gives further options by their defaults."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that corpora/README.md describes")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where models and results are kept")
    for name, default in extra.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    return parser.parse_args()


def ordering_set(data: Path, name: str) -> Path:
    return data / "ordering" / f"{name}.jsonl.gz"


@cache
def _texts(path: Path) -> list[list[str]]:
    return read_texts([path], Options(language="en"))[:MOST_TEXTS]


def trained(folder: Path, training: Sequence[Path], validation: Sequence[Path], recipe: Recipe, **network: Any) -> Path:
    """Trains a model into `folder`, or carries on, or finds it done."""
    done = folder / "done"
    if not done.exists():
        architecture = Architecture(**ENCODER_DEFAULTS[network.get("encoder", "minilm")] | network)
        texts, held_out = ([text for path in paths for text in _texts(path)] for paths in (training, validation))
        with reporting(quiet=False):
            train(texts, held_out, folder, architecture, recipe, resume=True)
        done.touch()
    return folder


def on_nips(folder: Path, data: Path, recipe: Recipe, **network: Any) -> dict[str, Any]:
    """A model trained on NIPS abstracts, measured on their test split."""
    trained(folder, [ordering_set(data, "nips/train")], [ordering_set(data, "nips/val")], recipe, **network)
    kept = folder / "nips-test.json"
    if not kept.exists():
        options = Options(model=str(folder), language="en")
        findings = evaluate_orders(load_problems(ordering_set(data, "nips/test"), options), options)
        kept.write_text(json.dumps(findings.to_dict()))
    return dict(json.loads(kept.read_text()))


def with_interval(found: dict[str, Any], name: str, scale: int = 1, digits: int = 3) -> str:
    low, high = found["intervals"][name]
    return f"{scale * found[name]:.{digits}f} ({scale * low:.{digits}f} to {scale * high:.{digits}f})"


def mean_change(differences: np.ndarray, form: str = "+.3f") -> str:
    change = mean_of(differences.tolist())
    return f"{change.value:{form}} ({change.low:{form}} to {change.high:{form}})"


def print_row(*cells: object, header: bool = False) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
    if header:
        print("|" + "---|" * len(cells))
