"""Turns a draft into a search problem, and the best individual back into an order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cohorder.draft import Draft
from cohorder.ordering.genetic.features import Context
from cohorder.ordering.genetic.registry import FEATURES
from cohorder.ordering.genetic.search import search
from cohorder.ordering.genetic.settings import Settings
from cohorder.ordering.genetic.terms import Pairs, Term, weighted_sum


@dataclass(frozen=True)
class GeneticOrderer:
    """`weights` are signed, by feature."""

    weights: Mapping[str, float]
    settings: Settings

    def order(self, context: Context) -> list[int]:
        canonical = context.draft.canonical_order()
        draft = context.draft.rearranged(canonical)
        context = replace(context, draft=draft, precedence=context.precedence[np.ix_(canonical, canonical)])
        terms = [(weight, FEATURES[name].build(context)) for name, weight in self.weights.items()]
        if draft.prerequisites:  # one sentence out of turn costs more than all the features can give
            most = len(draft.sentences) ** 2 * sum(map(abs, self.weights.values()))
            terms.append((-most, Pairs(draft.out_of_turn())))
        return [canonical[index] for index in self._best(draft, weighted_sum(terms), context.seed)]

    def values(self, context: Context, orders: Sequence[Sequence[int]]) -> np.ndarray:
        """(features, orders): each feature's value for each order."""
        terms = [FEATURES[name].build(context) for name in self.weights]
        return np.array([[term(np.array([order]))[0] for order in orders] for term in terms])

    def _best(self, draft: Draft, fitness: Term, seed: int) -> list[int]:
        """A gene is a run of bonded sentences; the opening's run is not searched."""
        fixed = next((run for run in draft.runs() if run[0] == draft.opening), [])
        genes = [run for run in draft.runs() if run != fixed]
        express = _Selecting(draft, fixed, genes) if draft.budget is not None else _Ordering(fixed, genes)
        best = search(len(genes), lambda genomes: express.score(genomes, fitness), self.settings, seed)
        return express.sentences(best) if draft.budget is not None else draft.constrained(express.sentences(best))


class _Ordering:
    def __init__(self, fixed: list[int], genes: list[list[int]]) -> None:
        self.fixed, self.genes = fixed, genes
        self.table = np.full((len(genes), max(map(len, genes), default=0)), -1)
        for row, gene in zip(self.table, genes, strict=True):
            row[: len(gene)] = gene

    def sentences(self, genome: Sequence[int]) -> list[int]:
        return self.fixed + [index for gene in genome for index in self.genes[gene]]

    def score(self, genomes: np.ndarray, fitness: Term) -> np.ndarray:
        padded = self.table[genomes]
        orders = padded[padded >= 0].reshape(len(genomes), -1)
        return fitness(np.hstack([np.tile(self.fixed, (len(genomes), 1)), orders]) if self.fixed else orders)


class _Selecting:
    """SUMG5 and SUMG6: a genome's genes are taken in turn if they fit, so no individual exceeds the budget."""

    def __init__(self, draft: Draft, fixed: list[int], genes: list[list[int]]) -> None:
        self.draft, self.fixed, self.genes = draft, fixed, genes

    def sentences(self, genome: Sequence[int]) -> list[int]:
        return self.draft.within_budget([self.fixed, *(self.genes[gene] for gene in genome)])

    def score(self, genomes: np.ndarray, fitness: Term) -> np.ndarray:
        return np.array([fitness(np.array([self.sentences(genome)]))[0] for genome in genomes.tolist()])
