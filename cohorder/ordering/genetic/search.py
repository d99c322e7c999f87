"""Two searches over the permutations of 0..n-1: ours, with local improvement and elitism, and the paper's."""

import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
from deap import base, tools

from cohorder.ordering.genetic.settings import Settings
from cohorder.ordering.genetic.terms import Term

_TOURNAMENT = 3
_STALE_GENERATIONS = 20
_CLIMBERS = 3
_LONGEST_MOVED_RUN = 3
# Scoring an order costs the square of its length, so long texts try a sample of the moves, and fewer times.
_WORK_PER_STEP = 1_000_000
_MOST_CLIMBING_WORK = 600_000_000
_CROSSOVER_ATTEMPTS = 20
_random_lock = threading.RLock()


class _Fitness(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class Individual(list[int]):
    """Written out, because DEAP's `creator` would make it a module global."""

    def __init__(self, genes: Sequence[int]) -> None:
        super().__init__(genes)
        self.fitness = _Fitness()


def search(size: int, fitness: Term, settings: Settings, seed: int) -> list[int]:
    if size < 2:
        return list(range(size))
    with _seeded(seed):
        population = [Individual(random.sample(range(size), size)) for _ in range(settings.population)]
        _evaluate(population, fitness)
        evolve = _evolve_as_published if settings.operators == "paper" else _evolve
        return list(evolve(population, fitness, settings))


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """DEAP draws from the global generator, which belongs to the caller."""
    with _random_lock:
        state = random.getstate()
        random.seed(int(seed))
        try:
            yield
        finally:
            random.setstate(state)


def _evaluate(population: list[Individual], fitness: Term) -> None:
    if new := [each for each in population if not each.fitness.valid]:
        for individual, value in zip(new, fitness(np.array(new)).tolist(), strict=True):
            individual.fitness.values = (value,)


def _evolve(population: list[Individual], fitness: Term, settings: Settings) -> Individual:
    climber = _Climber(len(population[0]), fitness)
    best, stale = tools.selBest(population, 1)[0], 0
    for _ in range(settings.generations):
        children = [Individual(each) for each in tools.selTournament(population, len(population), _TOURNAMENT)]
        for first, second in zip(children[::2], children[1::2], strict=False):
            if random.random() < settings.crossover:
                tools.cxOrdered(first, second)
        for child in children:
            if random.random() < settings.mutation:
                _exchange_runs(child)
        _evaluate(children, fitness)
        known = set(map(tuple, population))
        novel = [child for child in children if tuple(child) not in known]
        children += [climber.climb(child) for child in random.sample(novel, min(len(novel), _CLIMBERS))]
        distinct = {tuple(each): each for each in [*population, *children]}
        population = tools.selBest(list(distinct.values()), settings.population)
        stale = 0 if population[0].fitness.values[0] > best.fitness.values[0] + 1e-12 else stale + 1
        best = population[0]
        if stale == _STALE_GENERATIONS:
            break
    return Individual(best)


def _exchange_runs(individual: Individual) -> None:
    start, middle, end = sorted(random.sample(range(len(individual) + 1), 3))
    individual[start:end] = individual[middle:end] + individual[start:middle]


class _Climber:
    """Moves a short run of sentences to its best place, again and again, while that helps."""

    def __init__(self, size: int, fitness: Term) -> None:
        self.size, self.fitness = size, fitness
        self.moves_per_step = max(20, _WORK_PER_STEP // size**2)
        self.work_left = _MOST_CLIMBING_WORK

    def climb(self, start: Individual) -> Individual:
        order, value = np.array(start), start.fitness.values[0]
        while self.work_left > 0:
            moves = _moves(self.size)
            if len(moves) > self.moves_per_step:
                moves = moves[random.sample(range(len(moves)), self.moves_per_step)]
            self.work_left -= len(moves) * self.size**2
            turns = np.arange(self.size)
            first, middle, end = moves.T[:, :, None]
            shifted = first + (turns - first + middle - first) % (end - first)
            neighbours = order[np.where((first <= turns) & (turns < end), shifted, turns)]
            values = self.fitness(neighbours)
            if values.max() <= value + 1e-12:
                break
            order, value = neighbours[values.argmax()], float(values.max())
        climbed = Individual(order.tolist())
        climbed.fitness.values = (value,)
        return climbed


@cache
def _moves(size: int) -> np.ndarray:
    """(start, middle, end) of every exchange of two adjoining runs, one of them short."""
    spans = [(start, end) for start in range(size) for end in range(start + 2, size + 1)]
    runs = range(1, _LONGEST_MOVED_RUN + 1)
    return np.array(sorted({(a, m, b) for a, b in spans for run in runs for m in (a + run, b - run) if a < m < b}))


def _evolve_as_published(population: list[Individual], fitness: Term, settings: Settings) -> Individual:
    """Section 3.2: tournaments, two-point crossover retried until valid, swaps, and no elite."""
    for _ in range(settings.generations):
        population = tools.selTournament(population, len(population), _TOURNAMENT)
        for index in range(0, len(population) - 1, 2):
            if random.random() < settings.crossover:
                population[index : index + 2] = _valid_children(*population[index : index + 2])
        for index, parent in enumerate(population):
            if random.random() < settings.mutation:
                first, second = random.sample(range(len(parent)), 2)
                child = population[index] = Individual(parent)
                child[first], child[second] = child[second], child[first]
        _evaluate(population, fitness)
    return Individual(tools.selBest(population, 1)[0])


def _valid_children(mother: Individual, father: Individual) -> list[Individual]:
    for _ in range(_CROSSOVER_ATTEMPTS):
        children = list(tools.cxTwoPoint(Individual(mother), Individual(father)))
        if len(set(children[0])) == len(mother):
            return children
    return [mother, father]
