"""The training loop."""

import hashlib
import json
import math
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from cohorder.analysis.parsing import Parse
from cohorder.analysis.transformer.devices import choose_device, has_bfloat16
from cohorder.architecture import Architecture
from cohorder.errors import CohorderError
from cohorder.evaluation.agreement import kendall_tau
from cohorder.options import changed_fields
from cohorder.ordering.neural.search import beam_search
from cohorder.ordering.neural.storage import Model, bilstm_model, load_model, save_model, transformer_model
from cohorder.reading.language import detect_language
from cohorder.reporting import counted, notice, progress
from cohorder.resources.folders import network_folder, orderer_folder
from cohorder.training.analysed import Passage, analyse, with_content_words
from cohorder.training.checkpoint import CHECKPOINT, READING_VERSION, Progress, load_checkpoint, save_checkpoint
from cohorder.training.objective import loss, make_optimiser, rate_factor, shuffled_batch
from cohorder.training.sampling import LONGEST_PASSAGE, LONGEST_SAMPLE, cut_passages, epoch_batches
from cohorder.training.settings import Recipe
from cohorder.training.word_vectors import first_vectors, vocabulary

Texts = Sequence[Sequence[str]]

_CHECKPOINT_SECONDS = 60
_MOST_STEPS_BETWEEN_CHECKS = 500
_VALIDATION_BEAM = 4


def train(
    texts: Texts,
    validation: Texts,
    folder: Path,
    architecture: Architecture,
    recipe: Recipe,
    *,
    device: str = "auto",
    resume: bool = False,
) -> float:
    """Train on texts in their right order, keep the best model in `folder`, and return its validation tau."""
    _check_folder(folder, resume)
    passages = [passage for text in texts for passage in cut_passages(text)]
    held_out = [text[: LONGEST_PASSAGE if recipe.whole else LONGEST_SAMPLE] for text in validation if len(text) > 1]
    held_out = random.Random(0).sample(held_out, min(len(held_out), recipe.validation_texts))
    if not passages or not held_out:
        raise CohorderError(
            f"The {'validation' if passages else 'training'} data has no text of two or more sentences."
        )
    if shared := len(set(map(tuple, validation)).intersection(tuple(text) for text in texts if len(text) > 1)):
        notice(f"Validation shares {counted(shared, 'text')} with training, so its tau will be too high.")
    folder.mkdir(parents=True, exist_ok=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(recipe.seed)
        run = _Run(_first_model(passages, architecture, recipe), folder, recipe, choose_device(device))
        return run.fit(passages, held_out)


def _check_folder(folder: Path, resume: bool) -> None:
    if (folder / CHECKPOINT).exists():
        if not resume:
            raise CohorderError(f"{folder} already holds a model. Add --resume to carry on, or choose another -o.")
    elif (folder / "model.safetensors").exists():
        raise CohorderError(f"{folder} holds a model with no checkpoint. Choose another -o; --from trains it further.")
    elif taken := [name for name in ("config.json", "tokenizer.json") if (folder / name).exists()]:
        raise CohorderError(f"{folder} already holds a {taken[0]}, which training would replace. Choose another -o.")


def _first_model(passages: Texts, architecture: Architecture, recipe: Recipe) -> Model:
    if recipe.start_from:
        return _with_entities(load_model(network_folder(orderer_folder(recipe.start_from))), architecture.entities)
    if architecture.encoder != "bilstm":
        return transformer_model(architecture)
    tokenizer = vocabulary(sentence for passage in passages for sentence in passage)
    return bilstm_model(architecture, tokenizer, first_vectors(tokenizer, recipe.glove))


def _with_entities(model: Model, entities: str) -> Model:
    """The graph's nodes are the one thing that a trained network can change: no weight depends on their kind."""
    if entities == Architecture.entities:
        return model
    model.network.architecture = replace(model.architecture, entities=entities)
    return model


class _Run:
    def __init__(self, model: Model, folder: Path, recipe: Recipe, device: torch.device) -> None:
        self.model, self.folder, self.recipe, self.device = model, folder, recipe, device
        model.network.to(device)
        self.optimiser = make_optimiser(model, recipe)
        self.rates = [group["lr"] for group in self.optimiser.param_groups]

    def fit(self, texts: Texts, validation: Texts) -> float:
        recipe, checkpoint = self.recipe, self.folder / CHECKPOINT
        settings = [changed_fields(self.model.architecture), changed_fields(recipe)]
        run = hashlib.sha256(json.dumps([texts, validation, settings], default=str).encode()).hexdigest()
        state = Progress(run, settings=json.dumps(settings, default=str), reading=READING_VERSION)
        if checkpoint.exists():
            state = load_checkpoint(checkpoint, self.model, self.optimiser, state)
        passages, held_out = self._analysed(texts), self._analysed(validation)
        per_epoch = math.ceil(len(passages) / recipe.batch_size)
        steps = math.ceil(recipe.epochs * per_epoch)
        check_every = recipe.validate_every or min(per_epoch, _MOST_STEPS_BETWEEN_CHECKS)
        if not state.step:
            save_checkpoint(checkpoint, self.model, self.optimiser, state)
        if recipe.start_from and not state.history:  # adapting must not leave a worse model than it began with
            self._validate(held_out, state, steps)

        batches: list[list[Passage]] = []
        saved = time.monotonic()
        with progress("Training", steps, "steps") as advance:
            advance(state.step)
            while state.step < steps and state.checks_since_best < recipe.patience:
                epoch, index = divmod(state.step, per_epoch)
                if index == 0 or not batches:
                    batches = epoch_batches(passages, recipe.batch_size, recipe.whole, f"{recipe.seed} {epoch}")
                self._learn(batches[index], state.step, steps)
                state.step += 1
                advance(1)
                if checking := state.step % check_every == 0 or state.step == steps:
                    self._validate(held_out, state, steps)
                if checking or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    save_checkpoint(checkpoint, self.model, self.optimiser, state)
                    saved = time.monotonic()
        if state.step < steps:
            notice(f"Stopped early: no gain in the last {recipe.patience} validations.")
        return state.best_tau

    def _analysed(self, texts: Texts) -> list[Passage]:
        if not self.model.architecture.needs_nouns:
            return [Passage(tuple(text), (Parse(),) * len(text)) for text in texts]
        if self.model.architecture.is_multilingual:  # its data may mix languages
            return [with_content_words(text, detect_language(" ".join(text))) for text in texts]
        return analyse(texts, self.recipe.language)

    def _learn(self, batch: list[Passage], step: int, steps: int) -> None:
        chance = random.Random(f"{self.recipe.seed} step {step}")
        torch.manual_seed(chance.getrandbits(32))  # so that a resumed run draws the same dropout
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * rate_factor(self.model, step, steps)
        self.model.network.train()
        self.optimiser.zero_grad()
        loss(self.model, batch, chance, self.device).backward()
        limit = 5.0 if self.model.architecture.encoder == "bilstm" else 1.0
        if not torch.nn.utils.clip_grad_norm_(self.model.trained_weights().values(), limit).isfinite():
            raise CohorderError("Training diverged. Start again with a lower --learning-rate.")
        self.optimiser.step()

    def _validate(self, passages: list[Passage], state: Progress, steps: int) -> None:
        tau = validation_tau(self.model, passages, self.device)
        state.history.append((state.step, tau))
        notice(f"Step {state.step:,} of {steps:,}: validation tau {tau:.3f}")
        if state.checks_since_best == 0:
            settings = asdict(self.recipe) | {"glove": self.recipe.glove and self.recipe.glove.name}
            save_model(self.model, self.folder, settings | {"step": state.step, "validation_tau": round(tau, 4)})


@torch.no_grad()
def validation_tau(model: Model, passages: list[Passage], device: torch.device) -> float:
    model.network.eval()
    chance = random.Random(0)
    taus = []
    for first in range(0, len(passages), 16):
        batch, shuffles = shuffled_batch(model, passages[first : first + 16], chance, device)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            memory = model.network(batch)
            orders = beam_search(model.network.pointer, memory, _VALIDATION_BEAM)[0][:, 0].tolist()
        taus += [
            kendall_tau([shuffle[i] for i in order[: len(shuffle)]])
            for shuffle, order in zip(shuffles, orders, strict=True)
        ]
    return sum(taus) / len(taus)
