"""One atomically written file from which training carries on exactly where it was."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from cohorder.atomic import replacing
from cohorder.errors import CohorderError
from cohorder.ordering.neural.storage import Model
from cohorder.reporting import notice
from cohorder.resources.folders import FORMAT_VERSION

CHECKPOINT = "checkpoint.safetensors"
# Raised whenever the same files would give other sentences, so that an upgrade does not strand a checkpoint.
READING_VERSION = 2


@dataclass
class Progress:
    """`run` is a hash of the sentences and settings; `history` holds (step, validation tau)."""

    run: str
    step: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)
    settings: str | None = None
    reading: int = 1

    @property
    def best_tau(self) -> float:
        return max(tau for _, tau in self.history)

    @property
    def checks_since_best(self) -> int:
        taus = [tau for _, tau in self.history]
        return len(taus) - 1 - taus.index(max(taus)) if taus else 0


def save_checkpoint(path: Path, model: Model, optimiser: torch.optim.Optimizer, progress: Progress) -> None:
    tensors = {f"weights/{name}": value.detach().cpu() for name, value in model.trained_weights().items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{number}/{name}": value.cpu() for name, value in state.items()}
    with replacing(path) as scratch:
        save_file(tensors, scratch, {"format_version": str(FORMAT_VERSION), "progress": json.dumps(asdict(progress))})


def load_checkpoint(path: Path, model: Model, optimiser: torch.optim.Optimizer, fresh: Progress) -> Progress:
    weights: dict[str, Tensor] = {}
    states: dict[int, dict[str, Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            if int(file.metadata()["format_version"]) > FORMAT_VERSION:
                raise CohorderError(f"{path} was saved by a newer cohorder. Upgrade cohorder to resume it.")
            progress = Progress(**json.loads(file.metadata()["progress"]))
            _check_same_run(path, progress, fresh)
            for key in file.keys():  # noqa: SIM118
                part, _, name = key.partition("/")
                if part == "weights":
                    weights[name] = file.get_tensor(key)
                else:
                    number, _, name = name.partition("/")
                    states.setdefault(int(number), {})[name] = file.get_tensor(key).clone()
        model.restore(weights)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise CohorderError(f"The checkpoint {path} is damaged. Delete its folder to train afresh.") from error
    optimiser.load_state_dict({"state": states, "param_groups": optimiser.state_dict()["param_groups"]})
    return progress


def is_older_checkpoint(folder: Path) -> bool:
    """Whether the folder's checkpoint is from before copies of a text were held out together."""
    try:
        with safe_open(folder / CHECKPOINT, "pt") as file:
            return int(json.loads(file.metadata()["progress"]).get("reading", 1)) == 1
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):  # loading it will say what is wrong
        return False


def _check_same_run(path: Path, stored: Progress, fresh: Progress) -> None:
    if stored.run == fresh.run:
        return
    if stored.reading == fresh.reading or stored.settings not in (None, fresh.settings):
        raise CohorderError(
            f"{path} was made from other data or settings. Repeat the first command, or choose another -o."
        )
    notice(
        f"{path} is from a release that split sentences differently, so the data cannot be checked against it. "
        "Carrying on; stop now if this is not the command that began it."
    )
