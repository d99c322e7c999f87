"""How alike two words are, by an encoder's word table."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cohorder.analysis.transformer.pretrained import load_tokenizer, load_weights
from cohorder.analysis.words import stem


def likeness(words: Sequence[str], encoder: str) -> Tensor:
    """(words, words): the cosines of their mean pieces."""
    with torch.autocast("cpu", enabled=False):
        vectors = _unit_vectors(words, encoder)
        return (vectors @ vectors.T).round(decimals=4)


def best_matches(words: Sequence[str], others: Sequence[str], encoder: str, language: str) -> np.ndarray:
    """For each word, its highest cosine with one of the `others`; 1 if one has its stem."""
    if not others:
        return np.zeros(len(words))
    stems = {stem(other, language) for other in others}
    return np.where([stem(word, language) in stems for word in words], 1.0, cosines(words, others, encoder).max(axis=1))


def cosines(words: Sequence[str], others: Sequence[str], encoder: str) -> np.ndarray:
    """(words, others)."""
    return (_unit_vectors(words, encoder) @ _unit_vectors(others, encoder).T).numpy().astype(float).round(4)


def _unit_vectors(words: Sequence[str], encoder: str) -> Tensor:
    tokenizer = load_tokenizer(encoder)
    table, centre = _word_table(encoder)
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids or [0] for word in words]
    return functional.normalize(torch.stack([table[ids].mean(dim=0) for ids in pieces]) - centre)


@cache
def _word_table(encoder: str) -> tuple[Tensor, Tensor]:
    table = load_weights(encoder)["embeddings.word_embeddings.weight"]
    return table, table.mean(dim=0)
