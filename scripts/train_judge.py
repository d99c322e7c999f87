"""Train the heads of models/judge on damaged copies of well-ordered texts. The command is in its card."""

import argparse
import random
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.judge import Heads
from cohorder.analysis.pair_features import PairReader
from cohorder.analysis.transformer.devices import choose_device
from cohorder.options import Options
from cohorder.training.corruptions import openings, related_pairs
from cohorder.training.data import read_texts

HELD_OUT = 0.05


def fit(head: nn.Module, features: Tensor, labels: Tensor, *, epochs: int, rate: float, decay: float) -> None:
    def loss(logits: Tensor, rows: Tensor) -> Tensor:
        if logits.shape[1] == 1:
            return functional.binary_cross_entropy_with_logits(logits[:, 0], labels[rows].float())
        return functional.cross_entropy(logits, labels[rows])

    held_out, kept = torch.arange(len(labels)).tensor_split([int(HELD_OUT * len(labels))])
    batches = [rows for _ in range(epochs) for rows in kept[torch.randperm(len(kept))].tensor_split(len(kept) // 128)]
    optimiser = torch.optim.AdamW(head.parameters(), rate, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=len(batches))
    head.train()
    for rows in batches:
        optimiser.zero_grad()
        loss(head(features[rows]), rows).backward()
        optimiser.step()
        schedule.step()
    logits = head.eval()(features[held_out]).detach()
    guesses = (logits[:, 0] > 0).long() if logits.shape[1] == 1 else logits.argmax(dim=1)
    print(f"held out: loss {loss(logits, held_out):.3f}, accuracy {(guesses == labels[held_out]).float().mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--features", type=Path, required=True, help="where ALBERT's features are kept between runs")
    parser.add_argument("--pairs", type=int, default=20_000)
    parser.add_argument("--openings", type=int, default=4_000)
    arguments = parser.parse_args()

    texts = [text for text in read_texts(arguments.data, Options(language="en")) if len(text) >= 3]
    chance = random.Random(0)
    pairs, relations = zip(*related_pairs(texts, arguments.pairs, chance), strict=True)
    firsts, are_openings = zip(*openings(texts, arguments.openings, chance), strict=True)
    if not arguments.features.exists():
        reader = PairReader(device=choose_device("auto"))
        save_file({"features": reader.features(pairs + firsts).half().cpu()}, arguments.features)
    pair_features, opening_features = load_file(arguments.features)["features"].float().split([len(pairs), len(firsts)])

    torch.manual_seed(0)
    heads = Heads()
    fit(heads.relation, pair_features, torch.tensor(relations), epochs=8, rate=1e-3, decay=0.3)
    fit(heads.opening, opening_features, torch.tensor(are_openings).long(), epochs=10, rate=1e-3, decay=1.0)
    arguments.output.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: value.half() for name, value in heads.state_dict().items()}, arguments.output / "model.safetensors"
    )


if __name__ == "__main__":
    main()
