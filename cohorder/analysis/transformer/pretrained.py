"""Loads the hub's BERT, RoBERTa and ALBERT files into our `Transformer`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from cohorder.analysis.transformer.layers import Shape, Transformer
from cohorder.errors import ResourceError
from cohorder.resources.hub import encoder_folder

_ALBERT_LAYER = "encoder.albert_layer_groups.0.albert_layers.0."
# Our name for each part of a layer: (BERT's, ALBERT's).
_PARTS = {
    "attended": ("attention.output.dense", "attention.dense"),
    "attended_norm": ("attention.output.LayerNorm", "attention.LayerNorm"),
    "expand": ("intermediate.dense", "ffn"),
    "contract": ("output.dense", "ffn_output"),
    "output_norm": ("output.LayerNorm", "full_layer_layer_norm"),
}


@cache
def load_tokenizer(name: str) -> Tokenizer:
    with _reading(name) as folder:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a literal "[SEP]" in a sentence is text
    return tokenizer


def load_weights(name: str) -> dict[str, Tensor]:
    with _reading(name) as folder:
        stored = load_file(folder / "model.safetensors")
    return {key.removeprefix("albert.").removeprefix("roberta."): value for key, value in stored.items()}


def load_transformer(name: str, *, layers: int | None = None) -> Transformer:
    """A fresh copy of a hub encoder; `layers` keeps only the lowest ones."""
    with _reading(name) as folder:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    shape = Shape(
        embedding=config.get("embedding_size", config["hidden_size"]),
        width=config["hidden_size"],
        inner=config["intermediate_size"],
        heads=config["num_attention_heads"],
        layers=config["num_hidden_layers"],
        shares_layers=config["model_type"] == "albert",
        epsilon=config["layer_norm_eps"],
    )
    shape = replace(shape, layers=min(layers or shape.layers, shape.layers))
    weights = load_weights(name)
    if config["model_type"] == "roberta":  # it counts positions from 2, and has one kind of segment
        weights["embeddings.position_embeddings.weight"] = weights["embeddings.position_embeddings.weight"][2:]
        weights["embeddings.token_type_embeddings.weight"] = weights["embeddings.token_type_embeddings.weight"][[0, 0]]
    with torch.device("meta"):
        transformer = Transformer(shape=shape, word_table=weights["embeddings.word_embeddings.weight"])
    transformer.load_state_dict(_renamed(weights, shape), assign=True)
    return transformer.eval()


@contextmanager
def _reading(name: str) -> Iterator[Path]:
    folder = encoder_folder(name)
    try:
        yield folder
    except Exception as error:  # tokenizers and safetensors raise plain Exceptions
        raise ResourceError(f"The cached encoder in {folder} is damaged. Run `cohorder download {name}`.") from error


def _renamed(weights: dict[str, Tensor], shape: Shape) -> dict[str, Tensor]:
    albert = shape.shares_layers
    renamed = {
        "positions": weights["embeddings.position_embeddings.weight"],
        "segments": weights["embeddings.token_type_embeddings.weight"],
    }
    for kind in ("weight", "bias"):
        renamed[f"embedding_norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        if albert:
            renamed[f"widen.{kind}"] = weights[f"encoder.embedding_hidden_mapping_in.{kind}"]
        for depth in range(1 if albert else shape.layers):
            layer = _ALBERT_LAYER if albert else f"encoder.layer.{depth}."
            attention = layer + ("attention." if albert else "attention.self.")
            renamed[f"layers.{depth}.query_key_value.{kind}"] = torch.cat(
                [weights[f"{attention}{part}.{kind}"] for part in ("query", "key", "value")]
            )
            for ours, theirs in _PARTS.items():
                renamed[f"layers.{depth}.{ours}.{kind}"] = weights[f"{layer}{theirs[albert]}.{kind}"]
    return renamed
