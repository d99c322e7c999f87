"""Model folders: config.json, half-precision model.safetensors, and a BiLSTM's tokenizer.json."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor

from cohorder.analysis.transformer.pretrained import load_tokenizer, load_transformer
from cohorder.architecture import Architecture
from cohorder.atomic import replacing, write_text
from cohorder.ordering.neural.encoders import BiLstmEncoder, TransformerEncoder
from cohorder.ordering.neural.network import Network
from cohorder.resources.folders import FORMAT_VERSION, damaged, read_config
from cohorder.resources.hub import HUB_MODELS


@dataclass(frozen=True)
class Model:
    network: Network
    tokenizer: Tokenizer

    @property
    def architecture(self) -> Architecture:
        return self.network.architecture

    def trained_weights(self) -> dict[str, Tensor]:
        """The weights that training changes; the hub's encoder has the rest."""
        return {name: value for name, value in self.network.named_parameters() if value.requires_grad}

    def restore(self, weights: dict[str, Tensor]) -> None:
        if weights.keys() != self.trained_weights().keys():
            raise ValueError("its weights do not match its config")
        if not all(value.isfinite().all() for value in weights.values()):
            raise ValueError("some weights are not numbers")
        self.network.load_state_dict(weights, strict=False)


def transformer_model(architecture: Architecture) -> Model:
    transformer = load_transformer(architecture.encoder, layers=architecture.encoder_layers)
    encoder = TransformerEncoder(transformer=transformer, architecture=architecture)
    return Model(Network(architecture=architecture, encoder=encoder), load_tokenizer(architecture.encoder))


def bilstm_model(architecture: Architecture, tokenizer: Tokenizer, word_table: Tensor) -> Model:
    encoder = BiLstmEncoder(word_table=word_table, architecture=architecture)
    return Model(Network(architecture=architecture, encoder=encoder), tokenizer)


def save_model(model: Model, folder: Path, training: dict[str, Any]) -> None:
    architecture = model.architecture
    config = {"format_version": FORMAT_VERSION, "architecture": asdict(architecture), "training": training}
    folder.mkdir(parents=True, exist_ok=True)
    if architecture.encoder == "bilstm":
        write_text(folder / "tokenizer.json", model.tokenizer.to_str())
    else:
        config["encoder_sha256"] = HUB_MODELS[architecture.encoder].hashes["model.safetensors"]
    with replacing(folder / "model.safetensors") as scratch:
        scratch.write_bytes(
            save({name: value.detach().half().cpu() for name, value in model.trained_weights().items()})
        )
    write_text(folder / "config.json", json.dumps(config, indent=2) + "\n")


def load_model(folder: Path) -> Model:
    config = read_config(folder)
    try:
        architecture = Architecture(**config["architecture"])
        weights = load_file(folder / "model.safetensors")
        with torch.random.fork_rng(devices=[]):  # building layers draws from the caller's generator
            if architecture.encoder == "bilstm":
                tokenizer = _read_tokenizer(folder / "tokenizer.json")
                model = bilstm_model(architecture, tokenizer, weights["encoder.words.weight"].float())
            elif config["encoder_sha256"] != HUB_MODELS[architecture.encoder].hashes["model.safetensors"]:
                raise ValueError("it was trained over another copy of its encoder")
            else:
                model = transformer_model(architecture)
        model.restore(weights)
    except (KeyError, TypeError, ValueError, RuntimeError, OSError, SafetensorError) as error:
        raise damaged(folder, error) from error
    model.network.eval()
    return model


def _read_tokenizer(path: Path) -> Tokenizer:
    return Tokenizer.from_buffer(path.read_bytes())
