"""Make a slim copy of an orderer over a hub encoder, as models/small is of models/base. The command is in its card."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from statistics import mean

import torch

from cohorder.analysis.parsing import Parse
from cohorder.options import Options
from cohorder.ordering.neural.inputs import Batch, prepare
from cohorder.ordering.neural.storage import Model, load_model, save_model
from cohorder.resources.folders import orderer_folder
from cohorder.training.analysed import Passage, analyse
from cohorder.training.data import read_texts
from cohorder.training.sampling import cut_passages, epoch_batches
from cohorder.training.slim.distilling import distil
from cohorder.training.slim.pruning import pruned

TEXTS_A_STEP, PRUNING_STEPS, SAVE_EVERY = 6, 50, 100


def batches(passages: Sequence[Passage], model: Model) -> Iterator[Batch]:
    for epoch in count():
        for samples in epoch_batches(passages, TEXTS_A_STEP, False, f"slim {epoch}"):
            paragraphs = [prepare(each.sentences, each.parses, model.tokenizer, model.architecture) for each in samples]
            yield Batch(paragraphs, torch.device("cpu"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a name or a folder")
    parser.add_argument("data", nargs="+", type=Path, help="English texts")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--from", dest="start", type=Path, help="a slim copy to train further")
    parser.add_argument("--heads", type=int, default=8)
    parser.add_argument("--neurons", type=int, default=384)
    parser.add_argument("--steps", type=int, default=3_000)
    parser.add_argument("--rate", type=float, default=1e-4)
    given = parser.parse_args()

    torch.manual_seed(0)
    whole = load_model(orderer_folder(given.model))
    texts = [each for text in read_texts(given.data, Options(language="en")) for each in cut_passages(text)]
    bare = [Passage(tuple(text), (Parse(),) * len(text)) for text in texts]
    lessons = batches(analyse(texts, "en") if whole.architecture.needs_nouns else bare, whole)
    if given.start:
        slim = load_model(given.start)
    else:
        slim = pruned(whole, list(islice(lessons, PRUNING_STEPS)), heads=given.heads, neurons=given.neurons)
    losses = distil(slim.network, whole.network, lessons, steps=given.steps, rate=given.rate)
    step = 0
    while recent := list(islice(losses, SAVE_EVERY)):
        step += len(recent)
        print(f"Step {step:,} of {given.steps:,}: loss {mean(recent):.3f}", flush=True)
        save_model(slim, given.output, {"slimmed_from": given.model, "step": step, "learning_rate": given.rate})


if __name__ == "__main__":
    main()
