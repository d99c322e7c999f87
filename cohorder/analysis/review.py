"""What the editor makes of a shortlist of sentences."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Review:
    """Probabilities, by each sentence's index in the shortlist.

    junk: fit for no summary. leans: understood only straight after the sentence before it.
    opens: tells a reader who knows nothing what happened. key: tells a fact that a summary should have.
    same: (sentences, sentences), that two tell one fact.
    referents: for each sentence, the few words that it is likeliest to take as known.
    assumes: (sentences, referents), that it does. introduces: (sentences, referents, others), that another explains it.
    states: (sentences, width), no probabilities, but how the editor has read each.
    """

    junk: np.ndarray
    leans: np.ndarray
    opens: np.ndarray
    key: np.ndarray
    same: np.ndarray
    referents: list[list[str]]
    assumes: np.ndarray
    introduces: np.ndarray
    states: np.ndarray
