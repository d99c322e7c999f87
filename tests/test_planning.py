"""The planner's search, and the ties that it hands to the orderers."""

from itertools import permutations

import numpy as np
import pytest
from conftest import STORY

from cohorder import Document, Sentence
from cohorder.analysis.review import Review
from cohorder.draft import Draft, Risk
from cohorder.extraction.content import Content
from cohorder.extraction.planning import best_plan
from cohorder.extraction.risks import Risks
from cohorder.extraction.settings import Settings
from cohorder.options import ORDERS, Options
from cohorder.pipeline.arranging import Arranger
from cohorder.reading.sources import make_corpus

CORPUS = make_corpus([Document(" ".join(STORY))], "en")


@pytest.mark.parametrize("seed", range(10))
def test_the_search_equals_brute_force(seed):
    chance = np.random.default_rng(seed)
    steps, costs, room = chance.normal(size=(7, 6)), chance.integers(4, 12, size=6), 25
    settings = Settings(beam=200)

    def worth(plan):
        unused = max(0, settings.full * room - costs[list(plan)].sum()) / costs.mean()
        lacking = max(0, settings.enough * room - costs[list(plan)].sum()) / costs.mean()
        return steps[[-1, *plan[:-1]], plan].sum() - settings.shortfall * unused - settings.lack * lacking

    plans = [plan for size in range(1, 7) for plan in permutations(range(6), size) if costs[list(plan)].sum() <= room]
    found = best_plan(lambda told: steps[told[-1] if told else -1], costs, room, settings)
    assert tuple(found) == max(plans, key=worth)


def test_word_pairs_count_for_less_once_told():
    sentences = [Sentence(text, 0) for text in ("Storm shuts port", "Storm shuts school", "Ferry sails again")]
    content = Content(sentences, np.ones(3), "en", Settings(told_again=0.5, consensus=1))
    # "storm shuts" weighs 2, and each other pair 1; the mean sentence is the unit.
    assert content.gains([]) * 8 / 3 == pytest.approx([3, 3, 2])
    assert content.gains([0]) * 8 / 3 == pytest.approx([1.5, 2, 2])


@pytest.fixture
def risks():
    """The second sentence leans, the fourth needs the first, and the last two tell one fact."""
    same, assumes, introduces = np.zeros((5, 5)), np.zeros((5, 1)), np.zeros((5, 1, 5))
    same[3, 4] = same[4, 3] = 0.6
    assumes[3], introduces[3, 0, 0], introduces[3, 0, 4] = 0.8, 0.75, 1
    junk, leans = np.array([0, 0, 0.1, 0, 0]), np.array([0, 0.9, 0, 0, 0])
    review = Review(junk, leans, np.zeros(5), np.zeros(5), same, [["Quill"]] * 5, assumes, introduces, np.zeros((5, 0)))
    risks = Risks(CORPUS.sentences, review, CORPUS)
    risks.junk = junk  # without the fitted adjustment for its surroundings
    return risks


def test_expected_faults_by_hand(risks):
    assert risks.after([]).of_none() == pytest.approx([1, 0.1, 0.9, 0.2, 1])
    assert risks.after([0]).of_none()[1:] == pytest.approx([1, 0.9, 0.8, 1])
    # The last sentence comes later in its article, so it is not counted on to introduce the fourth.
    assert risks.after([4]).of_none()[3] == pytest.approx(0.2 * 0.4)
    assert risks.likely(3, []) == Risk("unintroduced", word="Quill")
    assert risks.likely(4, [0, 3]) == Risk("repeat", repeated=CORPUS.sentences[3])
    assert risks.likely(2, []) is None


@pytest.mark.parametrize(
    ("word", "date", "known"),
    [("law", "2021-05-02", 1), ("law", "2021-06-01", 0.8), ("Ruiz", "2021-06-01", 1), ("dam", "2021-06-01", 1)],
)
def test_a_thing_of_an_older_report_may_be_another(word, date, known):
    """Two of the three reports speak of a law, and all of the dam."""
    texts = {
        "2021-05-01": "Ruiz signed a dam law.",
        date: "The law on the dam is Ruiz's.",
        "2021-07-01": "A dam burst.",
    }
    corpus = make_corpus([Document(text, day, day) for day, text in texts.items()], "en")
    nothing, everything = np.zeros(3), np.ones((3, 1))
    review = Review(*[nothing] * 4, np.zeros((3, 3)), [[word]] * 3, everything, np.ones((3, 1, 3)), np.zeros((3, 0)))
    assert Risks(corpus.sentences, review, corpus).after([0]).unintroduced[1] == pytest.approx(1 - known)


def test_ties_by_hand(risks):
    assert (risks.bonds([0, 1, 2, 3], 0.15), risks.prerequisites([0, 1, 2, 3], 0.15)) == ([(0, 1)], [(0, 3)])
    assert risks.bonds([0, 2, 1], 0.15) == []


@pytest.mark.parametrize("order", ORDERS)
def test_every_orderer_keeps_ties_that_run_against_its_own_taste(order):
    draft = Draft(CORPUS.sentences, CORPUS, (5, 4, 3, 2, 1), bonds=((0, 1),), prerequisites=((4, 1), (3, 2)))
    (found,) = [each.order for each in Arranger("en", Options(order=order)).arrange([draft])]
    assert sorted(found) == [0, 1, 2, 3, 4]
    assert found.index(4) < found.index(0) == found.index(1) - 1
    assert found.index(3) < found.index(2)


def test_prerequisites_in_a_circle_lose_no_sentence():
    draft = Draft(CORPUS.sentences, prerequisites=((0, 1), (1, 0), (3, 2)), opening=2)
    assert draft.constrained(range(5)) == [2, 3, 4, 0, 1]


def test_a_selecting_orderer_takes_the_start_of_a_run_that_is_too_long():
    draft = Draft(CORPUS.sentences, costs=(2, 2, 3, 1, 1), budget=5)
    assert draft.within_budget([[0], [1, 2, 3], [4]]) == [0, 1, 4]


def test_a_selecting_orderer_takes_no_sentence_without_its_prerequisite():
    draft = Draft(CORPUS.sentences, costs=(1,) * 5, budget=2, prerequisites=((0, 3),))
    assert draft.within_budget([[3], [2], [4], [0]]) == [2, 4]
    assert draft.within_budget([[0], [3], [4]]) == [0, 3]
