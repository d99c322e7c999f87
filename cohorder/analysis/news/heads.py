"""The `news` model: logistic regressions that find a report's findings, and what a reader has seen already."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from scipy import sparse
from scipy.special import expit

from cohorder.analysis.vectors import count_terms
from cohorder.analysis.words import words
from cohorder.resources.folders import damaged, read_config
from cohorder.resources.locations import shipped


@dataclass(frozen=True)
class Heads:
    """`weights` has, for each question, one for every input and then the bias."""

    weights: dict[str, np.ndarray]
    vocabulary: Sequence[str]

    def chances(self, question: str, inputs: np.ndarray) -> np.ndarray:
        weights = self.weights[question]
        # Rounded, so that the last bits of a sum, which vary with the machine, seldom change a summary.
        return expit(inputs @ weights[:-1] + weights[-1]).round(4)


def wording_inputs(texts: Sequence[str], meanings: np.ndarray, vocabulary: Sequence[str]) -> np.ndarray:
    return np.column_stack([meanings, _word_marks(texts, vocabulary)])


def _word_marks(texts: Sequence[str], vocabulary: Sequence[str]) -> np.ndarray:
    """(texts, vocabulary): 1 where the text has the word."""
    columns = {word: column for column, word in enumerate(vocabulary)}
    counts: sparse.csr_array = count_terms([words(text.lower()) for text in texts], columns)
    return counts[:, : len(vocabulary)].sign().toarray()


@cache
def load_heads(encoder: str) -> Heads:
    folder = shipped("news")
    try:
        stored = load_file(folder / "model.safetensors")
        vocabulary = read_config(folder)["vocabulary"][encoder]
    except (OSError, KeyError, SafetensorError) as error:
        raise damaged(folder, error) from error
    prefix = f"{encoder}."
    own = {name.removeprefix(prefix): each.astype(float) for name, each in stored.items() if name.startswith(prefix)}
    return Heads(own, vocabulary)
