"""Extractive summaries that read well: extract, reorder and score."""

from cohorder.api import digest, fitness_feature, order, read, score, summarize
from cohorder.document import Document, Sentence
from cohorder.errors import CohorderError
from cohorder.many import order_many, score_many, summarize_many
from cohorder.results import Digest, Fault, Ordering, Score, Scores, Story, Summary, Transition
from cohorder.version import VERSION as __version__  # noqa: N811

__all__ = [
    "CohorderError",
    "Digest",
    "Document",
    "Fault",
    "Ordering",
    "Score",
    "Scores",
    "Sentence",
    "Story",
    "Summary",
    "Transition",
    "__version__",
    "digest",
    "fitness_feature",
    "order",
    "order_many",
    "read",
    "score",
    "score_many",
    "summarize",
    "summarize_many",
]
