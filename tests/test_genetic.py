import json
import random
from itertools import permutations

import numpy as np
import pytest
from conftest import SAMPLE, STORY

import cohorder
from cohorder import CohorderError, Sentence
from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.options import PRESETS, Options
from cohorder.ordering.genetic.features import Context, common_entities, word_match
from cohorder.ordering.genetic.search import search
from cohorder.ordering.genetic.settings import PAPER, Settings
from cohorder.ordering.genetic.terms import Neighbours, Pairs, weighted_sum

QUICK = {"population": 30, "generations": 15}


def context(*texts):
    return Context(Draft(tuple(map(Sentence, texts))), Analyser("en"), None)


@pytest.mark.parametrize("size", range(1, 8))
def test_the_search_finds_the_brute_force_optimum(size):
    for seed in range(5):
        tables = np.random.default_rng(seed).random((2, size, size))
        fitness = weighted_sum([(1, Neighbours(tables[0])), (-2, Pairs(tables[1]))])
        best = fitness(np.array(list(permutations(range(size))))).max()
        assert fitness(np.array([search(size, fitness, Settings(), seed)]))[0] == pytest.approx(best)


def test_presets_use_the_papers_rates():
    assert Settings.of(Options.of(preset="SUMG1")) == PAPER == Settings("paper", 300, 300, 0.01, 0.001)
    assert Settings.of(Options.of(preset="sumg1", mutation=0.2)).mutation == 0.2


def test_the_papers_operators_keep_permutations():
    fitness = Pairs(np.triu(np.ones((6, 6))))
    assert search(6, fitness, Settings("paper", 60, 40, crossover=0.9, mutation=0.3), 0) == list(range(6))


def test_equation_1():
    table = common_entities(context("The barge hit the pier.", "Divers inspected the piers and the barge."))
    assert table[0, 1] == pytest.approx(2 * 2 / (5 + 7))


def test_equation_5():
    table = word_match(context("The ship sank.", "A ship sank.", "The boat capsized.", "Taxes rose."))
    assert table[0, 1] == pytest.approx(1, abs=1e-5)
    assert table[0, 3] < table[0, 2] < 0.9


def test_redundancy_parts_near_duplicates():
    sentences = ["The ferry sank at dawn.", "At dawn the ferry sank.", "Taxes rose."]
    assert cohorder.order(sentences, fitness={"redundancy": -1}).permutation[1] == 2
    assert cohorder.order(sentences, fitness={"redundancy": 1}).permutation[1] != 2


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_never_exceed_the_budget(preset):
    lines = cohorder.summarize(SAMPLE, preset=preset, words=100, **QUICK).text.split("\n")
    assert 70 <= len(" ".join(lines).split()) <= 100
    assert len(set(lines)) == len(lines)


def test_selecting_presets_draw_on_more_than_the_budget():
    plain = set(cohorder.summarize(SAMPLE, sentences=4, order="rank").text.split("\n"))
    wider = set(cohorder.summarize(SAMPLE, sentences=6, order="rank").text.split("\n"))
    chosen = set(
        cohorder.summarize(SAMPLE, sentences=4, preset="sumg6", fitness={"relevance": -1}, **QUICK).text.split("\n")
    )
    assert chosen < wider
    assert chosen != plain


@pytest.mark.parametrize("name", ["coherence", "flow"])
def test_a_score_as_the_fitness_is_maximised(name):
    best = max(getattr(cohorder.score(list(order)), name) for order in permutations(STORY[:3]))
    assert getattr(cohorder.order(STORY[2::-1], fitness={name: 1}, metric=name).scores, name) == pytest.approx(
        best, abs=0.02
    )


def test_a_users_own_feature():
    @cohorder.fitness_feature("growing", sign=-1)
    def growing(sentences):
        lengths = [len(sentence.text) for sentence in sentences]
        return np.corrcoef(lengths, range(len(lengths)))[0, 1]

    sentences = ["Bb bb.", "A.", "Dddd dddd dddd.", "Ccc ccc."]
    assert cohorder.order(sentences, fitness={"growing": 1}, language="en").permutation == [1, 0, 3, 2]
    assert cohorder.order(sentences, fitness={"growing": None}, language="en").permutation == [2, 3, 0, 1]
    cohorder.fitness_feature("broken")(lambda sentences: float("nan"))
    with pytest.raises(CohorderError, match="'broken' gave nan"):
        cohorder.order(STORY, fitness={"broken": 1})


def test_the_seed_decides_and_the_callers_generator_is_left_alone():
    def ordered(seed):
        return tuple(cohorder.order(STORY, fitness={"redundancy": -1}, seed=seed).permutation)

    state = random.getstate()
    assert ordered(1) == ordered(1)
    assert len({ordered(seed) for seed in range(5)}) > 1
    assert random.getstate() == state


def test_explain_shows_each_feature(run):
    arguments = ("order", "--fitness", "position=1,entity=0.5", "--explain")
    position, entity = json.loads(run(*arguments, "--format", "json", stdin=" ".join(STORY[::-1])).stdout)["fitness"]
    assert (position["name"], entity["name"], entity["weight"]) == ("position", "entity", 0.5)
    assert position["after"] > position["before"]
    assert "+0.5" in run(*arguments, stdin=" ".join(STORY)).stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            [],
            "supplies 83% of the fitness's weight: without sources, its opinion is also used for thematic and position",
        ),
        (["--preset", "sumg2"], "supplies 100% of the fitness's weight: without sources"),
        (["--preset", "sumg3"], None),
    ],
)
def test_explain_says_how_much_of_the_fitness_is_the_networks(run, arguments, expected):
    said = run("order", "--ga", "--explain", *arguments, stdin=" ".join(STORY[:2])).stderr
    assert expected in said if expected else "neural network" not in said


def test_a_run_that_comes_before_its_prerequisite_waits_for_it():
    sentences = tuple(Sentence(text) for text in "abc")
    draft = Draft(sentences, costs=(1, 1, 1), budget=2, prerequisites=((1, 0),))
    assert draft.within_budget([[0], [1], [2]]) == [1, 0]
