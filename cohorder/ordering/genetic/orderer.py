"""Turns a draft into a search problem, and the best individual back into an order."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.ordering.draft import Draft
from cohorder.ordering.genetic.features import DEFAULT_FITNESS, Context
from cohorder.ordering.genetic.registry import FEATURES, signed_weights
from cohorder.ordering.genetic.search import search
from cohorder.ordering.genetic.settings import PRESET_FITNESS, Settings
from cohorder.ordering.genetic.terms import Pairs, Term, weighted_sum
from cohorder.results import FeatureChange

Estimator = Callable[[Sequence[Draft]], list[np.ndarray]]


class GeneticOrderer:
    """`estimator` gives the network's precedence tables; it runs only if a feature asks for them."""

    def __init__(self, analyser: Analyser, estimator: Estimator) -> None:
        self.analyser, self.estimator = analyser, estimator
        options = analyser.options
        self.settings = Settings.of(options)
        self.weights = signed_weights(options.fitness or PRESET_FITNESS.get(options.preset or "", DEFAULT_FITNESS))
        self._terms: dict[Draft, dict[str, Term]] = {}

    def order(self, drafts: Sequence[Draft]) -> list[list[int]]:
        if any(len(draft.sentences) > limits.SEARCH_SENTENCES for draft in drafts):
            raise limits.too_long_to_search()
        estimates = cache(lambda: self.estimator(drafts))
        orders = []
        for number, draft in enumerate(drafts):
            canonical = draft.canonical_order()

            def estimate(number: int = number, canonical: list[int] = canonical) -> np.ndarray:
                return estimates()[number][np.ix_(canonical, canonical)]

            context = Context(draft.rearranged(canonical), self.analyser, estimate)
            terms = self._terms[draft] = {name: FEATURES[name].build(context) for name in self.weights}
            fitness = weighted_sum(
                [*((self.weights[name], term) for name, term in terms.items()), *self._rules(context.draft)]
            )
            orders.append([canonical[index] for index in self._best(context.draft, fitness)])
        return orders

    def changes(self, draft: Draft, before: Sequence[int], after: Sequence[int]) -> tuple[FeatureChange, ...]:
        """Each feature's value for two orders of a draft that `order` has seen."""
        places = np.argsort(draft.canonical_order())
        return tuple(
            FeatureChange(
                name, self.weights[name], *(round(float(term(places[None, order])[0]), 6) for order in (before, after))
            )
            for name, term in self._terms[draft].items()
        )

    def _rules(self, draft: Draft) -> list[tuple[float, Term]]:
        """One sentence out of turn costs more than all the features can give."""
        weight = len(draft.sentences) ** 2 * sum(map(abs, self.weights.values()))
        return [(-weight, Pairs(draft.out_of_turn()))] if draft.prerequisites else []

    def _best(self, draft: Draft, fitness: Term) -> list[int]:
        """A gene is a chain of bonded sentences; the opening's chain is not searched."""
        fixed = next((chain for chain in draft.chains() if chain[0] == draft.opening), [])
        genes = [chain for chain in draft.chains() if chain != fixed]
        express = _Selecting(draft, fixed, genes) if draft.budget is not None else _Ordering(fixed, genes)
        best = search(
            len(genes), lambda genomes: express.score(genomes, fitness), self.settings, self.analyser.options.seed
        )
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
