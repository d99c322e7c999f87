import json
import random
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from conftest import ROOT, SAMPLE, STORY
from hypothesis import given, settings
from hypothesis import strategies as st

import cohorder
from cohorder import Document, Sentence
from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.evaluation.agreement import kendall_tau
from cohorder.options import ORDERS, Options
from cohorder.ordering.confidence import compare, confidence, kinds_of
from cohorder.ordering.neural.orderer import Opinion
from cohorder.ordering.themes import order_by_chain, order_by_sum
from cohorder.output.wording import order_lines

LATE = Document("Shops reopened on Friday. Trade was brisk.", "late", "2025-03-07")
EARLY = Document("Storm hits\nA storm hit the town. Roofs were lost. Power failed.", "early", "2025-03-03")
GIVEN = ["Power failed.", "Trade was brisk.", "A storm hit the town.", "Shops reopened on Friday."]
FERRY = [
    "A ferry carrying 200 people ran aground off the coast of Norway on Monday, officials said.",
    "The ferry's captain, Ola Berg, said that the engine had failed.",
    "He added that all of the passengers were safe.",
]
SENTENCES = st.lists(st.sampled_from([*STORY, "", " x ", "Ünï\u0301 大桥", "a\nb"]) | st.text(max_size=12), max_size=6)


@pytest.mark.parametrize("order", ORDERS)
@settings(max_examples=12)
@given(SENTENCES, st.booleans())
def test_no_sentence_is_lost_repeated_or_altered(order, others, keep_first):
    sentences = ["Rain fell.", *others]
    result = cohorder.order(
        sentences, order=order, sources=[Document(" ".join(STORY))], keep_first=keep_first, language="en"
    )
    assert sorted(result.permutation) == list(range(len(sentences)))
    assert [each.text for each in result.sentences] == [sentences[index] for index in result.permutation]
    assert not keep_first or result.permutation[0] == 0


@pytest.mark.parametrize(
    ("order", "expected"), [("source", [3, 1, 2, 0]), ("chronological", [2, 0, 3, 1]), ("place", [3, 2, 1, 0])]
)
def test_plain_orders(order, expected):
    assert cohorder.order(GIVEN, order=order, sources=[LATE, EARLY]).permutation == expected


@pytest.mark.parametrize("order", ["thematic", "majority", "augmented"])
def test_thematic_orders_follow_the_sources_usual_order(order):
    documents = [Document(f"Storm winds hit {town}. Insurance claims rose in {town}.") for town in ("Varde", "Lund")]
    sentences = ["Insurance claims rose in Varde.", "Storm winds hit Lund."]
    assert cohorder.order(sentences, order=order, sources=documents).permutation == [1, 0]


def test_the_two_thematic_strategies():
    precedence = np.array([[0, 0.45, 0.4], [0.55, 0, 0.1], [0.6, 0.9, 0]])
    assert order_by_sum(precedence) == [2, 0, 1]
    assert order_by_chain(precedence) == [2, 1, 0]


def test_rank_is_by_salience():
    salience = [each.salience for each in cohorder.summarize(SAMPLE, order="rank", extractor="sumy-lexrank").sentences]
    assert salience == sorted(salience, reverse=True)


def test_orders_without_their_sources(run):
    assert run("order", "--order", "source", stdin="B left. A came.").stdout == "B left.\nA came.\n"
    assert "Give --sources" in run("order", "--order", "place", stdin="B left. A came.", status=2).stderr


@pytest.mark.parametrize("options", [{}, {"order": "ga"}, {"model": "large"}])
def test_a_shuffled_story_is_put_right(options):
    assert cohorder.order(FERRY[::-1], **options).text == "\n".join(FERRY)


@pytest.mark.parametrize(("model", "least"), [(None, 0.85), ("small", 0.8)])
def test_the_shipped_models_keep_their_tau_on_a_dozen_texts(model, least):
    texts = [each.splitlines() for each in (ROOT / "tests" / "cases" / "well-ordered.txt").read_text().split("\n\n")]
    orders = [[len(text) - 1 - at for at in cohorder.order(text[::-1], model=model).permutation] for text in texts]
    assert len(orders) == 12
    assert np.mean([kendall_tau(order) for order in orders]) >= least


def test_edited_sentences_are_found_and_strangers_are_named(run):
    text = (
        "The repairs cost 5.9m euros, a little less than the council set aside.\nOtters are shy.\n"
        "Divers found two deep cracks in the bridge's central pier."
    )
    result = run("order", "--lines", "--order", "source", "--sources", SAMPLE, "--format", "json", stdin=text)
    assert json.loads(result.stdout)["permutation"] == [2, 0, 1]
    assert "1 sentence of 3 could not be found" in result.stderr


def test_an_extract_of_one_document_keeps_its_order():
    path = SAMPLE / "2025-03-05-inspection.txt"
    sentences = cohorder.summarize(path, sentences=6, order="source").text.split("\n")
    assert cohorder.order(random.Random(1).sample(sentences, 6), sources=path).text.split("\n") == sentences


def test_of_two_reports_on_a_topic_the_earlier_goes_first():
    lead, first, second = (
        "A ferry sank off Varde.",
        "The toll from the sinking rose to 40.",
        "The toll from the sinking stands at 12.",
    )
    for dates in (("2025-03-01", "2025-03-02"), ("2025-03-02", "2025-03-01")):
        sources = [
            Document(text, date=date) for text, date in zip((lead, first, second), ("2025-02-28", *dates), strict=True)
        ]
        expected = [0, 1, 2] if dates[0] < dates[1] else [0, 2, 1]
        assert cohorder.order([lead, first, second], sources=sources).permutation == expected


def test_a_dated_collection_is_told_in_order():
    sources = [sentence.source for sentence in cohorder.summarize(SAMPLE, words=150).sentences]
    assert all(earlier <= later for earlier, later in pairwise(sources))


def test_if_better_keeps_a_good_order_and_mends_a_bad_one(run):
    assert cohorder.order(STORY, if_better=True, order="ga", fitness={"position": -1}).permutation == [0, 1, 2, 3, 4]
    assert cohorder.order(STORY[::-1], if_better=True).permutation[0] == 4
    assert "about as good" in run("order", "--fitness", "position=-1", stdin=" ".join(STORY)).stderr


@pytest.mark.parametrize("order", ["neural", "ga", "rank"])
def test_if_better_leaves_a_recipe_alone(order):
    recipe = (
        "Preheat the oven to 180 degrees. Mix the flour, sugar and butter in a bowl. Add two eggs and beat until "
        "smooth. Pour the batter into a greased tin. Bake for thirty minutes. Let the cake cool before slicing."
    )
    assert cohorder.order(recipe, order=order, if_better=True).permutation == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Open the bonnet. Wipe the dipstick. The oil should reach the upper mark.", "instructions"),
        ("You should unplug it first. When it is cool, remove the filter. Dust builds up there.", "instructions"),
        ("It is hot. It smokes. Switch the oven off at the wall.", "instructions"),
        ("It is hot. It smokes. Dust burns. Switch it off. Open all of the windows in the room.", "instructions"),
        ("It is hot. It smokes. Dust burns. Switch the oven off at the wall.", "short"),
        ("The mayor will open the hall. She must pay for it. Critics say it should close.", "short"),
        (" ".join(STORY + FERRY), "long"),
    ],
)
def test_instructions_have_a_bar_of_their_own(text, kind):
    assert kinds_of([Draft(tuple(map(Sentence, re.split(r"(?<=\.) ", text))))], Analyser("en")) == [kind]


def test_if_better_refuses_a_new_order_that_is_no_better_than_a_bad_input():
    shuffled = [STORY[index] for index in (4, 1, 0, 3, 2)]
    ordering = cohorder.order(shuffled, if_better=True, fitness={"position": -1})
    assert (ordering.permutation, ordering.doubtful_changes) == ([0, 1, 2, 3, 4], 1)


@pytest.mark.parametrize("order", ["neural", "ga", "source"])
@pytest.mark.parametrize("scramble", [(0, 3, 1, 4, 2), (0, 1, 3, 2, 4)])
def test_if_better_heeds_the_sources(order, scramble):
    sources = [Document(" ".join(STORY)), LATE]
    ordering = cohorder.order([STORY[index] for index in scramble], sources, order=order, if_better=True)
    assert ordering.text.split("\n") == STORY


def test_if_better_judges_each_part_on_its_own(run):
    steps = "- Check the tyres\n- Fill the tank\n- Pack a map\n- Bring some water\n"
    text = f"# Bakery\n\n{' '.join(STORY[::-1])}\n\n# Trip\n\n{steps}"
    printed = run("order", "--if-better", stdin=text).stdout
    assert printed.startswith(f"# Bakery\n\n{STORY[0]}")
    assert printed.endswith(steps)


@pytest.mark.parametrize("order", ["neural", "ga"])
def test_an_unsure_order_is_called_so(run, order):
    facts = "The hall has a piano. The hall has a stage. The hall has a kitchen. The hall has a clock."
    unsure, sure = (run("order", "--order", order, "--format", "json", stdin=text) for text in (facts, " ".join(FERRY)))
    assert (json.loads(unsure.stdout)["unsure"], "unsure of this order" in unsure.stderr) == (True, True)
    assert (json.loads(sure.stdout)["unsure"], "unsure" in sure.stderr) == (False, False)
    assert "--model large" in unsure.stderr


@pytest.mark.parametrize(("model", "language"), [("large", "en"), (None, "fr")])
def test_the_large_model_is_not_suggested_where_it_cannot_help(model, language):
    ordering = replace(cohorder.order(FERRY, model=model, language=language), unsure=True)
    assert order_lines(ordering, Options(model=model))[-1].endswith("Check it, or give --sources.")


def test_confidence_and_gain_by_hand():
    precedence = np.array([[0.5, 0.2, 0.9], [0.8, 0.5, 0.6], [0.1, 0.4, 0.5]])
    draft, opinion = Draft(tuple(map(Sentence, "abc"))), Opinion(precedence, -2.0, None)
    assert compare(draft, [1, 0, 2], opinion) == pytest.approx((np.log(4) / 3, 0.8, -2))
    assert confidence([(draft, [1, 0, 2], opinion)]) == 0.767
    assert confidence([(replace(draft, bonds=((1, 0),)), [1, 0, 2], opinion)]) == 0.75


def test_quiet_changes_only_what_is_printed(run):
    arguments = "order", "--order", "rank", "--model", "nowhere"
    loud, quiet = (run(*arguments, *extra, stdin=" ".join(STORY)) for extra in ([], ["-q"]))
    assert (loud.stdout, quiet.stderr) == (quiet.stdout, "")


def test_two_hundred_sentences():
    sentences = [f"{STORY[number % 5][:-1]} near pier {number}." for number in range(200)]
    assert sorted(cohorder.order(sentences).permutation) == list(range(200))
