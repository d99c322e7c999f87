"""The functions for many texts, documents' own metadata, and the spaCy component."""

import itertools

import pytest
import spacy
from conftest import SAMPLE, STORY
from spacy.tokens import Doc

import cohorder
from cohorder import CohorderError, Document

TEXTS = [STORY[::-1], " ".join(STORY[:3]), "Le pont est fermé depuis lundi. Il rouvrira au mois de juin.", STORY[1:]]
REPORT = Document(" ".join(STORY), url="https://example.org/quill", metadata={"desk": "food", "rank": 3})


def test_many_give_what_one_gives_in_order():
    assert [each.permutation for each in cohorder.order_many(TEXTS, batch_size=3)] == [
        cohorder.order(text).permutation for text in TEXTS
    ]
    assert [each.flow for each in cohorder.score_many(TEXTS)] == pytest.approx(
        [cohorder.score(text).flow for text in TEXTS], abs=0.01
    )
    inboxes = [SAMPLE, [REPORT]]
    assert [each.text for each in cohorder.summarize_many(inboxes, words=60)] == [
        cohorder.summarize(each, words=60).text for each in inboxes
    ]


def test_only_one_batch_is_read_ahead():
    counter = itertools.count()
    results = cohorder.score_many((f"Boat {number} sank." for number in counter), batch_size=4)
    assert next(counter) == 0
    assert next(results).sentences[0].text == "Boat 1 sank."
    assert next(counter) == 5


def test_a_bad_item_fails_in_its_own_place():
    results = cohorder.order_many(["Rain fell.", "", "Snow fell."])
    assert next(results).text == "Rain fell."
    with pytest.raises(CohorderError, match="Item 1: The text has no sentences"):
        next(results)
    found = cohorder.summarize_many([REPORT, 5, Document("Rain fell.")], words=3, return_errors=True)
    assert [isinstance(each, CohorderError) for each in found] == [True, True, False]


@pytest.mark.parametrize(
    "given", [{"texts": "One text."}, {"texts": [], "batch_size": 0}, {"texts": [], "metric": "x"}]
)
def test_wrong_usage_fails_at_the_call(given):
    with pytest.raises(CohorderError):
        cohorder.score_many(**given)


def test_a_documents_address_and_metadata_come_back():
    [own] = cohorder.score_many([{"sentences": STORY[:2], "documents": [REPORT]}])
    [shared] = cohorder.order_many([STORY[:2]], REPORT)
    for result in (cohorder.summarize(REPORT), cohorder.digest(REPORT).stories[0].summary, own, shared):
        assert (result.sentences[0].url, result.sentences[0].metadata) == (REPORT.url, {"desk": "food", "rank": 3})
        assert result.to_dict()["sentences"][0]["metadata"] == {"desk": "food", "rank": 3}
    assert cohorder.read(REPORT)[0].metadata == REPORT.metadata


def test_the_spacy_component_scores_a_doc_that_can_still_be_saved():
    nlp = spacy.blank("en")
    nlp.add_pipe("cohorder", config={"explain": True})
    doc = nlp(" ".join(STORY))
    assert doc._.cohorder == cohorder.score(" ".join(STORY), explain=True)
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.cohorder == doc._.cohorder


def test_the_spacy_component_keeps_the_pipelines_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("cohorder")
    first, empty = nlp.pipe(["Rain fell; roads shut. Schools closed.", ""])
    assert [each.text for each in first._.cohorder.sentences] == ["Rain fell;", "roads shut. Schools closed."]
    assert empty._.cohorder is None
