"""Train models/standing, for both encoders, and print its figures on stories that it has not seen. See its card."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.metrics import average_precision_score

from cohorder.analysis.news.network import ENCODERS, QUESTIONS, Network
from cohorder.reading.jsonl import read_rows
from cohorder.resources.folders import FORMAT_VERSION
from cohorder.training.standing.examples import InEnglish, Story, reports_of, story_of
from cohorder.training.standing.loop import train


def stories_in(path: Path, analyser: InEnglish) -> list[Story]:
    return [story_of(row, reports_of(row, analyser)) for row in read_rows(path, dict)]


def figures(network: Network, stories: Sequence[Story]) -> str:
    """How often the likeliest opening is a good one; then average precision, with the share of true cases."""
    logits = [network(story.inputs) for story in stories]
    openings = [(story.answers[:, 0], own[:, 0].argmax()) for story, own in zip(stories, logits, strict=True)]
    cells = [f"first choice {np.mean([is_good[best] for is_good, best in openings if is_good.any()]):.2f}"]
    answers, is_asked = torch.cat([each.answers for each in stories]), torch.cat([each.is_asked for each in stories])
    for question, truth, guess, asked in zip(QUESTIONS, answers.T, torch.cat(logits).T, is_asked.T, strict=True):
        if asked.any():
            precision = average_precision_score(truth[asked], guess[asked])
            cells.append(f"{question} {precision:.2f} ({truth[asked].float().mean():.2f})")
    return ", ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path, help="dated stories, with outdated, outcome and opens")
    parser.add_argument("--validation", nargs="+", type=Path, default=[])
    parser.add_argument("-o", "--output", type=Path, required=True)
    given = parser.parse_args()

    networks = torch.nn.ModuleDict()
    for encoder in ENCODERS:
        analyser = InEnglish(encoder)
        networks[encoder] = network = train([story for path in given.stories for story in stories_in(path, analyser)])
        for path in given.validation:
            print(f"{encoder}, {path.stem}: {figures(network, stories_in(path, analyser))}", flush=True)
    given.output.mkdir(parents=True, exist_ok=True)
    save_file({name: value.half() for name, value in networks.state_dict().items()}, given.output / "model.safetensors")
    (given.output / "config.json").write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")


if __name__ == "__main__":
    main()
