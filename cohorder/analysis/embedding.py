"""Sentence vectors, for the cosine of the coherence probability and for spotting paraphrases."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from cohorder.analysis.glove import read_glove
from cohorder.analysis.transformer.devices import in_batches, token_budget
from cohorder.analysis.transformer.packing import pack
from cohorder.analysis.transformer.pretrained import load_tokenizer, load_transformer
from cohorder.analysis.words import words
from cohorder.errors import ResourceError
from cohorder.resources.folders import file_fingerprint
from cohorder.resources.hub import HUB_MODELS
from cohorder.resources.locations import cache_home

_MOST_TOKENS = {"minilm": 256, "multilingual": 128}  # as sentence-transformers cuts them


class Embedder(Protocol):
    """`is_contextual` embedders weigh words by the other sentences that they are given."""

    name: str
    is_contextual: bool

    def embed(self, sentences: Sequence[str]) -> np.ndarray: ...


@cache
def load_embedder(name: str | None, encoder: str, device: torch.device) -> Embedder:
    """`name` is `words`, a GloVe file, or a sentence-transformers model; `encoder` serves when it is None."""
    if name == "words":
        return WordSumEmbedder(encoder=encoder)
    if name and Path(name).is_file():
        return WordSumEmbedder(encoder=encoder, glove=Path(name))
    for own in _MOST_TOKENS:
        repository = HUB_MODELS[own].repository
        if name in (own, repository, repository.partition("/")[2]):
            return load_embedder(None, own, device)
    return LibraryEmbedder(name=name, device=device) if name else MeanPoolEmbedder(encoder=encoder, device=device)


class MeanPoolEmbedder:
    is_contextual = False

    def __init__(self, *, encoder: str, device: torch.device) -> None:
        self.name = HUB_MODELS[encoder].repository.partition("/")[2]
        self.device, self.most_tokens = device, _MOST_TOKENS[encoder]
        self.tokenizer = load_tokenizer(encoder)
        self.transformer = load_transformer(encoder).to(device)

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        encoded = [self.tokenizer.encode(sentence).ids for sentence in sentences]
        cut = [ids[:-1][: self.most_tokens - 1] + ids[-1:] for ids in encoded]
        return _unit(np.stack(in_batches(self._pool, cut, [len(ids) for ids in cut], token_budget(self.device))))

    @torch.no_grad()
    def _pool(self, encoded: Sequence[list[int]]) -> list[np.ndarray]:
        tokens = pack(encoded, self.device, tightly=True)
        return list(tokens.mean(self.transformer(tokens)).cpu().numpy())


class WordSumEmbedder:
    """The graph paper's embedding: word vectors summed, each weighted by its IDF among the text's sentences."""

    is_contextual = True

    def __init__(self, *, encoder: str, glove: Path | None = None) -> None:
        self.name = f"words({glove.name}@{file_fingerprint(glove)})" if glove else f"words({encoder})"
        self.encoder, self.glove = encoder, glove
        self.table = read_glove(glove)[1] if glove else load_transformer(encoder, layers=1).word_table.numpy()

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        rows = [self._rows(sentence) for sentence in sentences]
        spread = Counter(row for sentence in rows for row in set(sentence))
        weights = [np.log((len(rows) + 1) / np.array([spread[row] for row in sentence])) for sentence in rows]
        return _unit(np.stack([weight @ self.table[sentence] for weight, sentence in zip(weights, rows, strict=True)]))

    def word_vectors(self, tokens: Sequence[str]) -> np.ndarray:
        return _unit(np.stack([self.table[self._rows(token)].sum(axis=0) for token in tokens]))

    def _rows(self, text: str) -> list[int]:
        if self.glove is None:
            return list(load_tokenizer(self.encoder).encode(text, add_special_tokens=False).ids)
        numbers = read_glove(self.glove)[0]
        return [numbers[word] for word in words(text.lower()) if word in numbers]


class LibraryEmbedder:
    is_contextual = False

    def __init__(self, *, name: str, device: torch.device) -> None:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.name = name
        failure = None
        # A saved token is sent only if the model cannot be had without it, as a stale one is refused.
        for cached_only, token in ((True, False), (False, False), (False, None)):
            try:
                with torch.random.fork_rng(devices=[]):
                    self.model = SentenceTransformer(
                        name,
                        device=str(device),
                        cache_folder=str(cache_home() / "embedders"),
                        local_files_only=cached_only,
                        token=token,
                    )
                return
            except Exception as error:  # the hub, the config and the weights each fail in their own way
                failure = error
        raise ResourceError(
            f"Cannot load the embedder {name!r}. Give `words`, a GloVe file, or a sentence-transformers model "
            "that is in the cache or can be downloaded."
        ) from failure

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        return _unit(np.asarray(self.model.encode(list(sentences), show_progress_bar=False)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
