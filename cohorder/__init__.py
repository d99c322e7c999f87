"""Extractive summaries that read well: extract, reorder and score."""

from cohorder.api import fitness_feature, order, read, score, summarize
from cohorder.document import Document, Sentence
from cohorder.errors import CohorderError
from cohorder.results import Ordering, Score, Scores, Summary, Transition
from cohorder.version import VERSION as __version__  # noqa: N811

__all__ = [
    "CohorderError",
    "Document",
    "Ordering",
    "Score",
    "Scores",
    "Sentence",
    "Summary",
    "Transition",
    "__version__",
    "fitness_feature",
    "order",
    "read",
    "score",
    "summarize",
]
