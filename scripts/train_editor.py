"""Train models/editor or models/editor-multilingual on labelled clusters. The commands are in their card."""

import argparse
import random
from pathlib import Path

import torch

from cohorder.analysis.editor.editor import load_network
from cohorder.analysis.editor.network import Design, Network
from cohorder.analysis.transformer.pretrained import load_tokenizer
from cohorder.cli.terminal import reporting
from cohorder.reading.jsonl import read_rows
from cohorder.training.editor.examples import from_cluster, from_lines
from cohorder.training.editor.loop import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", nargs="+", type=Path, help="labelled clusters, with their text")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--lines", nargs="*", type=Path, default=[], help="single lines, marked as junk or not")
    parser.add_argument("--validation", nargs="+", type=Path, required=True)
    parser.add_argument("--encoder", default="minilm")
    parser.add_argument("--frozen-layers", type=int, default=2)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--pace", type=float, default=1.0, help="a factor on the learning rates")
    parser.add_argument("--from", dest="start", type=Path, help="an editor to carry on from, which sets the encoder")
    given = parser.parse_args()

    torch.manual_seed(0)
    network = load_network(given.start) if given.start else Network(Design(given.encoder, given.frozen_layers))
    tokenizer = load_tokenizer(network.design.encoder)
    examples, held_out = (
        [from_cluster(row, tokenizer) for path in paths for row in read_rows(path, dict)]
        for paths in (given.clusters, given.validation)
    )
    examples += from_lines([row for path in given.lines for row in read_rows(path, dict)], tokenizer, random.Random(0))
    with reporting(quiet=False):
        train(network, examples, held_out, given.output, epochs=given.epochs, pace=given.pace)


if __name__ == "__main__":
    main()
