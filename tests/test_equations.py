"""The two papers' equations, against values worked out by hand."""

from math import exp, log, sqrt, tanh

import numpy as np
import pytest
import torch
from scipy import sparse
from test_network import CPU, paragraph, small_network

from cohorder import Document, Sentence
from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus
from cohorder.draft import Draft
from cohorder.extraction.mrmr import term_scores
from cohorder.ordering import themes
from cohorder.ordering.genetic.features import Context, entity_term, redundancy_term, thematic_term
from cohorder.ordering.neural.inputs import Batch
from cohorder.ordering.neural.recurrent import Messages, Update
from cohorder.ordering.rules import RuleOrderer


def sigmoid(value):
    return 1 / (1 + exp(-value))


def with_weights(module, **weights):
    module.load_state_dict({name.replace("__", "."): torch.tensor(value) for name, value in weights.items()})
    return module.requires_grad_(False)


def test_equations_11_to_14():
    update = with_weights(
        Update(inputs=2, width=1),
        from_input__weight=[[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]],  # reset, keep, candidate
        from_input__bias=[0.0, 0.0, 0.0],
        gates__weight=[[2.0], [-2.0]],
        candidate__weight=[[4.0]],
    )
    state = update([torch.tensor([[1.0]]), torch.tensor([[-2.0]])], torch.tensor([[0.5]]))
    reset, keep = sigmoid(1 + 1), sigmoid(-2 - 1)
    assert state.item() == pytest.approx((1 - keep) * tanh(-1 + 4 * reset * 0.5) + keep * 0.5)


def test_equations_17_and_18():
    messages = with_weights(
        Messages(receiver=1, sender=1, edge=1),
        receiver__weight=[[1.0]],
        receiver__bias=[0.0],
        sender__weight=[[-1.0]],
        edge__weight=[[2.0]],
    )
    states, relatedness = torch.tensor([[1.0], [2.0], [3.0]]), torch.tensor([[0.5], [1.5]])
    heard = messages(states, states, torch.tensor([0, 0]), torch.tensor([1, 2]), relatedness)
    assert heard.flatten().tolist() == pytest.approx([2 * sigmoid(1 - 2 + 1) + 3 * sigmoid(1 - 3 + 3), 0, 0])


@pytest.mark.parametrize(("is_scaled", "expected"), [(False, 12), (True, 6)])
def test_equation_8_with_24_neighbours(is_scaled, expected):
    zeros = {"receiver__weight": [[0.0]], "receiver__bias": [0.0], "sender__weight": [[0.0]]}
    messages = with_weights(Messages(receiver=1, sender=1, is_scaled=is_scaled), **zeros)
    assert messages(torch.ones(1, 1), torch.ones(24, 1), torch.zeros(24, dtype=int), torch.arange(24)) == expected


@pytest.mark.parametrize("as_published", [True, False])
def test_the_published_equation_6_has_keys_that_the_graph_does_not_touch(as_published):
    network = small_network(as_published=as_published, pair_features=False)
    linked, unlinked = (paragraph(5, network.architecture, lemmas=lemmas) for lemmas in (("ship", "boat"), ()))
    first, second = (network(Batch([each], CPU)) for each in (linked, unlinked))
    assert torch.equal(first.keys, second.keys) == as_published
    assert not torch.equal(first.initial, second.initial)


def test_mrmr_ranks_each_topics_own_terms():
    # Terms: one in both sentences of the first topic, its twin, one in half of them, one of the other topic.
    present = sparse.csc_array([[1.0, 1, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 1]])
    first = np.array([True, True, False, False])
    assert term_scores(present, first) == pytest.approx([log(2), 0, 0, 0])
    assert term_scores(present, ~first) == pytest.approx([0, 0, 0, log(2)])

    # Two terms that each mark half of a topic share less with each other than with it.
    halves = sparse.csc_array([[1.0, 0], [0, 1], [0, 0], [0, 0]])
    relevance = log(2) / 4 + log(2 / 3) / 4 + log(4 / 3) / 2
    redundancy = log(4 / 3) / 2 + log(8 / 9) / 2
    assert term_scores(halves, first) == pytest.approx([relevance, relevance - redundancy])


def topical_corpus(monkeypatch, *documents):
    """Each letter is a sentence of that topic, and a space starts a paragraph. Documents are a day apart."""
    sentences = []
    for number, document in enumerate(documents):
        letters = [(letter, block) for block, run in enumerate(document.split()) for letter in run]
        sentences += [Sentence(letter, number, at, paragraph=block) for at, (letter, block) in enumerate(letters)]
    monkeypatch.setattr(themes, "cluster", lambda *_: np.array(["abc".index(each.text) for each in sentences]))
    dated = [Document(text, date=f"2025-03-0{day}") for day, text in enumerate(documents, 1)]
    return Corpus(tuple(dated), tuple(sentences), "en")


def test_thematic_precedence(monkeypatch):
    precedence = themes.Themes(topical_corpus(monkeypatch, "aab", "bac"), 0).precedence()
    assert precedence == pytest.approx(np.array([[0, 2 / 3, 1], [1 / 3, 0, 1], [0, 0, 0]]))


def test_equation_4(monkeypatch):
    corpus = topical_corpus(monkeypatch, "abc")
    term = thematic_term(Context(Draft(corpus.sentences, corpus), Analyser("en"), np.zeros((3, 3)), "sum"))
    expected = [1, 1 / (1 + sqrt(2)), 1 / (1 + sqrt(8))]
    assert term(np.array([[0, 1, 2], [1, 0, 2], [2, 1, 0]])) == pytest.approx(expected)


@pytest.mark.parametrize(("order", "expected"), [("augmented", "abc"), ("majority", "cab"), ("thematic", "acb")])
def test_the_three_thematic_orders_differ(monkeypatch, order, expected):
    """The first report has a, b, c. Most documents bring up c first; but most sentences on a precede those on c."""
    corpus = topical_corpus(monkeypatch, "aaaaa b c", "c a b", "c a b", "c b")
    draft = Draft(corpus.sentences[4:7], corpus)
    assert "".join(draft.texts[index] for index in RuleOrderer(order, "sum").order(draft)) == expected


def test_equations_2_and_6_are_sums_where_the_search_also_selects():
    texts = ["The ferry sank.", "The ferry leaked.", "The ferry burned.", "Prices rose."]
    draft = Draft(tuple(map(Sentence, texts)), costs=(3, 3, 3, 2), budget=9)
    context = Context(draft, Analyser("en"), np.zeros((4, 4)))
    entity, redundancy = entity_term(context), redundancy_term(context)
    assert [entity(np.array([order])) for order in ([0, 1], [0, 1, 2])] == [0.5, 1]
    pairs = [redundancy(np.array([pair])) for pair in ([0, 1], [0, 2], [1, 2])]
    assert redundancy(np.array([[0, 1, 2]])) == pytest.approx(sum(pairs))
