"""One run's analyses. Each sentence is analysed once, and many at a time when asked together."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from cohorder.analysis.parsing import Parse, are_commands, parse
from cohorder.analysis.relations import Judgement, Pair
from cohorder.analysis.review import Review
from cohorder.document import Sentence
from cohorder.resources.locations import shipped

if TYPE_CHECKING:
    import torch

    from cohorder.analysis.editor.editor import Editor
    from cohorder.analysis.embedding import Embedder
    from cohorder.analysis.judge import Judge

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Analyser:
    """Serves texts in one language."""

    def __init__(self, language: str, *, device: str = "auto", embedder: str | None = None) -> None:
        self.language, self._device_name, self._embedder_name = language, device, embedder
        self._nouns: dict[str, Parse] = {}
        self._names: dict[str, Parse] = {}
        self._commands: dict[str, bool] = {}
        self._vectors: dict[str, dict[str, np.ndarray]] = {}
        self._judgements: dict[Pair, Judgement] = {}

    @cached_property
    def device(self) -> "torch.device":
        from cohorder.analysis.transformer.devices import choose_device

        return choose_device(self._device_name)

    @property
    def encoder(self) -> str:
        """The hub encoder that our models for this language are built on."""
        return "minilm" if self.language == "en" else "multilingual"

    @property
    def embedder(self) -> "Embedder":
        return self._embedder(self._embedder_name)

    @property
    def judge(self) -> "Judge":
        from cohorder.analysis.judge import load_judge

        return load_judge(self.device)

    @property
    def editor_folder(self) -> Path:
        return shipped("editor" if self.language == "en" else "editor-multilingual")

    @property
    def editor(self) -> "Editor":
        from cohorder.analysis.editor.editor import load_editor

        return load_editor(self.editor_folder, self.device)

    def review(self, sentences: Sequence[Sentence], shortlist: Sequence[int]) -> Review:
        """See `Editor.review`."""
        return self.editor.review(sentences, shortlist, self.language)

    def nouns(self, sentences: Sequence[str]) -> list[Parse]:
        return _recall(self._nouns, sentences, lambda new: parse(new, self.language, names=False))

    def names(self, sentences: Sequence[str]) -> list[frozenset[str]]:
        parses = _recall(self._names, sentences, lambda new: parse(new, self.language, nouns=False))
        return [each.names for each in parses]

    def commands(self, sentences: Sequence[str]) -> list[bool]:
        """Whether each English sentence is one."""
        return _recall(self._commands, sentences, are_commands)

    def vectors(self, sentences: Sequence[str]) -> np.ndarray:
        """Unit vectors from the chosen embedder."""
        return self._embed(self.embedder, sentences)

    def cosines(self, sentences: Sequence[str]) -> np.ndarray:
        vectors = self.vectors(sentences).astype(np.float64)
        return np.round(vectors @ vectors.T, 6)

    def meanings(self, sentences: Sequence[str]) -> np.ndarray:
        """Unit vectors from the default embedder, whose scale our thresholds assume."""
        return self._embed(self._embedder(None), sentences)

    def judgements(self, pairs: Sequence[Pair]) -> list[Judgement]:
        return _recall(self._judgements, pairs, lambda new: self.judge.judge(new))

    def _embedder(self, name: str | None) -> "Embedder":
        from cohorder.analysis.embedding import load_embedder

        return load_embedder(name, self.encoder, self.device)

    def _embed(self, embedder: "Embedder", sentences: Sequence[str]) -> np.ndarray:
        if embedder.is_contextual:
            return embedder.embed(sentences)
        known = self._vectors.setdefault(embedder.name, {})
        return np.stack(_recall(known, sentences, lambda new: list(embedder.embed(new))))


def _recall(known: dict[Key, Value], keys: Sequence[Key], compute: Callable[[list[Key]], list[Value]]) -> list[Value]:
    # Sorted, so that rounding within a batch cannot depend on the input's order.
    if new := sorted({key for key in keys if key not in known}, key=str):
        known.update(zip(new, compute(new), strict=True))
    return [known[key] for key in keys]
