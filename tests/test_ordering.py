import json
import random
from itertools import pairwise

import numpy as np
import pytest
from conftest import SAMPLE, STORY
from hypothesis import given, settings
from hypothesis import strategies as st

import cohorder
from cohorder import Document
from cohorder.options import ORDERS
from cohorder.ordering.themes import order_by_chain, order_by_sum

LATE = Document("Shops reopened on Friday. Trade was brisk.", "late", "2025-03-07")
EARLY = Document("Storm hits\nA storm hit the town. Roofs were lost. Power failed.", "early", "2025-03-03")
GIVEN = ["Power failed.", "Trade was brisk.", "A storm hit the town.", "Shops reopened on Friday."]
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
    story = [
        "A ferry carrying 200 people ran aground off the coast of Norway on Monday, officials said.",
        "The ferry's captain, Ola Berg, said that the engine had failed.",
        "He added that all of the passengers were safe.",
    ]
    assert cohorder.order(story[::-1], **options).text == "\n".join(story)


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
    good = STORY
    assert cohorder.order(good, if_better=True, order="ga", fitness={"position": -1}).permutation == [0, 1, 2, 3, 4]
    assert cohorder.order(good[::-1], if_better=True).permutation[0] == 4
    assert "about as good" in run("order", "--fitness", "position=-1", stdin=" ".join(good)).stderr


def test_two_hundred_sentences():
    sentences = [f"{STORY[number % 5][:-1]} near pier {number}." for number in range(200)]
    assert sorted(cohorder.order(sentences).permutation) == list(range(200))
