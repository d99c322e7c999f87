"""How well an orderer restores shuffled texts."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cohorder.evaluation.agreement import kendall_tau
from cohorder.evaluation.findings import Findings, in_parts, load
from cohorder.evaluation.statistics import Estimate, bootstrap
from cohorder.options import Options
from cohorder.pipeline.arranging import Arranger
from cohorder.pipeline.order import permutations
from cohorder.pipeline.signature import join_parts
from cohorder.pipeline.texts import Text, make_text
from cohorder.reading.formats.rows import row_input
from cohorder.reading.jsonl import Row
from cohorder.reading.sources import make_corpus, row_documents

_FIGURES = ("tau", "accuracy", "pmr", "first", "last")


@dataclass(frozen=True)
class Problem:
    """A shuffled text; `turns[i]` is the right turn of its sentence i."""

    text: Text
    turns: tuple[int, ...]


def load_problems(path: Path, options: Options, *, first: int | None = None, limit: int | None = None) -> list[Problem]:
    """Rows with `text`, `sentences`, or an `extract` and its `documents`; `first` keeps only their openings."""
    chance = random.Random(options.seed)

    def convert(row: Row) -> Problem | None:
        if "extract" in row:
            row = row | {"sentences": row["extract"] or []}
        if ("documents" in row and not row.get("sentences")) or not row_input(row):
            return None
        corpus = make_corpus(row_documents(row, options), options.language) if "documents" in row else None
        text = make_text(row_input(row), options, corpus=corpus)
        return shuffled(text, chance, first, options.keep_first) if min(len(text.sentences), first or 2) > 1 else None

    return load(path, convert, options, limit, 'two or more sentences in "text", "sentences" or "extract"')


def shuffled(text: Text, chance: random.Random, first: int | None = None, keep_first: bool = False) -> Problem:
    count = len(text.sentences[:first])
    turns = [0] * keep_first + chance.sample(range(keep_first, count), count - keep_first)
    return Problem(text.rearranged(turns), tuple(turns))


def evaluate_orders(problems: Sequence[Problem], options: Options, against: Options | None = None) -> Findings:
    own = outcomes(problems, options)
    findings = _findings(own, problems, options)
    if against is None:
        return findings
    other = outcomes(problems, against)
    difference = {name: _estimate(name, own, other) for name in _FIGURES}
    return replace(findings, against=_findings(other, problems, against), difference=difference)


def outcomes(problems: Sequence[Problem], options: Options) -> dict[str, np.ndarray]:
    """Each figure for each row, and each row's number of sentences."""
    orders = in_parts("Ordering", problems, lambda part: permutations([problem.text for problem in part], options))
    placed = [np.array(problem.turns)[order] for problem, order in zip(problems, orders, strict=True)]
    right = [turns == np.arange(len(turns)) for turns in placed]
    return {
        "tau": np.array([kendall_tau(turns.tolist()) for turns in placed]),
        "accuracy": np.array([each.mean() for each in right]),
        "pmr": np.array([each.all() for each in right], dtype=float),
        "first": np.array([each[0] for each in right], dtype=float),
        "last": np.array([each[-1] for each in right], dtype=float),
        "sentences": np.array([len(each) for each in right]),
    }


def _estimate(name: str, own: dict[str, np.ndarray], other: dict[str, np.ndarray] | None = None) -> Estimate:
    values = own[name] - other[name] if other else own[name]
    # Accuracy is pooled over sentences; the rest are means over texts.
    weights = own["sentences"] if name == "accuracy" else np.ones(len(values))
    return bootstrap(
        lambda rows: float(np.average(values[rows], weights=weights[rows])), len(values), is_difference=bool(other)
    )


def _findings(found: dict[str, np.ndarray], problems: Sequence[Problem], options: Options) -> Findings:
    choices = Arranger(problems[0].text.language, options).choices()
    system = options.preset or (options.model if options.order == "neural" else None) or options.order
    figures = {name: _estimate(name, found) for name in _FIGURES}
    return Findings(system, len(problems), figures, join_parts(choices | {"seed": options.seed}))
