"""How alike two words are, by an encoder's word table."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from cohorder.analysis.transformer.pretrained import load_tokenizer, load_weights


def likeness(words: Sequence[str], encoder: str) -> Tensor:
    """(words, words): the cosines of their mean pieces."""
    tokenizer = load_tokenizer(encoder)
    table, centre = _word_table(encoder)
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids or [0] for word in words]
    with torch.autocast("cpu", enabled=False):
        vectors = functional.normalize(torch.stack([table[ids].mean(dim=0) for ids in pieces]) - centre)
        return (vectors @ vectors.T).round(decimals=4)


@cache
def _word_table(encoder: str) -> tuple[Tensor, Tensor]:
    table = load_weights(encoder)["embeddings.word_embeddings.weight"]
    return table, table.mean(dim=0)
