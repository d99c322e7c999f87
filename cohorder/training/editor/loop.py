"""The editor's training loop: one cluster a step, with a checkpoint after each epoch."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from sklearn.metrics import average_precision_score

from cohorder.analysis.editor.inputs import without_context
from cohorder.analysis.editor.network import Network
from cohorder.reporting import notice
from cohorder.resources.folders import FORMAT_VERSION
from cohorder.training.editor.examples import Example
from cohorder.training.editor.objective import Question, loss, questions

_ENCODER_RATE, _HEAD_RATE = 1.6e-4, 1.5e-3
# So that the editor does not judge by place alone.
_WITHOUT_CONTEXT = 0.1


def train(
    network: Network,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    folder: Path,
    *,
    epochs: int,
    pace: float = 1.0,
) -> None:
    """Carries on from the checkpoint in `folder`, if there is one."""
    weights = network.learned_weights()
    encoder = [value for name, value in weights.items() if name.startswith("transformer.")]
    heads = [value for name, value in weights.items() if not name.startswith("transformer.")]
    groups: list[dict[str, Any]] = [
        {"params": encoder, "lr": pace * _ENCODER_RATE},
        {"params": heads, "lr": pace * _HEAD_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = epochs * len(examples)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(20 * (step + 1), steps - step) / steps)

    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / "checkpoint.pt"
    parts: dict[str, Any] = {"optimiser": optimiser, "schedule": schedule, "network": network}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint).items():
            parts[name].load_state_dict(state)

    frozen = [network.frozen_states(example.inputs).half() for example in examples]
    for epoch in range(schedule.last_epoch // len(examples), epochs):
        torch.manual_seed(epoch)
        network.train()
        for number in torch.randperm(len(examples)).tolist():
            inputs = examples[number].inputs
            logits = network(
                without_context(inputs) if torch.rand(()) < _WITHOUT_CONTEXT else inputs, frozen[number].float()
            )
            optimiser.zero_grad()
            loss(logits, examples[number]).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 2.0)
            optimiser.step()
            schedule.step()
        torch.save({name: part.state_dict() for name, part in parts.items()}, checkpoint)
        save(network, folder)
        figures = ", ".join(
            f"{name} {average_precision(each):.3f}" for name, each in examine(network, held_out).items()
        )
        notice(f"Epoch {epoch + 1}, average precision: {figures}")


@torch.no_grad()
def examine(network: Network, examples: Sequence[Example]) -> dict[str, Question]:
    """Each kind of question, over all the examples."""
    network.eval()
    torch.manual_seed(0)
    asked: dict[str, list[Question]] = defaultdict(list)
    for example in examples:
        logits = network(example.inputs, network.frozen_states(example.inputs))
        for name, question in questions(logits, example).items():
            asked[name].append(question)
    asked.pop("named", None)  # its answer is always yes
    return {name: Question(*map(torch.cat, zip(*found, strict=True))) for name, found in asked.items()}


def average_precision(question: Question) -> float:
    return average_precision_score(question.answers, question.chances)


def save(network: Network, folder: Path) -> None:
    save_file(
        {name: value.detach().half() for name, value in network.learned_weights().items()}, folder / "model.safetensors"
    )
    config = {"format_version": FORMAT_VERSION, **asdict(network.design)}
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")
