import pytest

from cohorder.analysis.referents import Form, referents
from cohorder.architecture import Architecture
from cohorder.errors import OptionError
from cohorder.ordering.neural.graph import referent_graph

NEW, KNOWN, BARE = Form


def test_a_short_form_is_a_mention_of_the_whole_name():
    found = referents(
        [
            "On Monday, Ola Berg joined the World Food Programme.",
            "Colleagues say that Berg asked the WFP for a ship.",
            "The ships sailed with Ola aboard.",
        ],
        "en",
    )
    assert found["Ola Berg"] == {0: NEW, 1: KNOWN, 2: KNOWN}
    assert found["World Food Programme"] == {0: NEW, 1: KNOWN}
    assert found["ship"] == {1: NEW, 2: KNOWN}
    assert not {"Berg", "WFP", "Colleagues", "Ola"} & found.keys()


def test_a_word_that_no_article_ever_marks_is_no_referent():
    assert referents(["Rain fell on a roof.", "Roofs leaked."], "en") == {"roof": {0: NEW, 1: BARE}}


@pytest.mark.parametrize("sentences", [[], [""], ["...", "大桥"], ["A", "The", '"']])
def test_odd_sentences_give_an_empty_graph(sentences):
    assert referent_graph(sentences, Architecture(entities="referents")).entities == []


def test_words_that_are_alike_are_joined_across_sentences():
    sentences = ["There was an explosion.", "The blast woke us.", "We made a salad."]
    graph = referent_graph(sentences, Architecture(entities="referents"))
    assert {(graph.entities[a], graph.entities[b]) for a, b, _ in graph.entity_edges} == {
        ("blast", "explosion"),
        ("explosion", "blast"),
    }
    assert referent_graph(sentences, Architecture(arch="se-graph", entities="referents")).entities == []


def test_referents_are_for_english():
    with pytest.raises(OptionError, match="for English"):
        Architecture(entities="referents", encoder="multilingual")
