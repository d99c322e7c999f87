import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import STORY

import cohorder
from cohorder import Document, Sentence
from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.ordering.locating import locate
from cohorder.ordering.sources.network import Verdict, load_source_network
from cohorder.ordering.sources.signals import Signals, source_signals
from cohorder.reading.sources import make_corpus
from cohorder.training.sources.extracts import retellings
from cohorder.training.sources.loop import Schedule, loss, save, train

RETOLD = [
    "In 2019 Marta Quill opened her Dunmore bakery.",
    "Six people were hired in its first year.",
    "Last March the bakery was destroyed by fire.",
    "Neighbours helped Quill, and it was rebuilt.",
    "On Saturday the new shop opened.",
]
DOCUMENTS = [Document(" ".join(STORY), "first", "2025-03-01"), Document(" ".join(RETOLD), "second", "2025-03-02")]


def signals_of(texts):
    corpus = make_corpus(DOCUMENTS, "en")
    return source_signals(Draft(tuple(locate([Sentence(text) for text in texts], corpus)), corpus), Analyser("en"))


def test_signals_say_where_each_sentence_stands():
    signals = signals_of([STORY[3], RETOLD[0], "Otters are shy.", STORY[2]])
    assert signals.of_sentences["found"].tolist() == [True, True, False, True]
    assert signals.of_sentences["depth"] == pytest.approx(np.log([4, 1, 1, 3]))
    assert np.argwhere(signals.of_pairs["adjacent"]).tolist() == [[3, 0]]
    assert signals.of_pairs["days_later"][0].tolist() == [0, 1, 0, 0]
    assert all(np.isfinite(table).all() for table in (signals.of_sentences | signals.of_pairs).values())


def test_sentences_of_two_documents_are_ordered_by_how_each_tells_both():
    assert signals_of([STORY[4], RETOLD[1]]).of_pairs["told_before"][1, 0] > 0.5
    extract = [STORY[0], RETOLD[1], STORY[2], RETOLD[3], STORY[4]]
    assert cohorder.order(extract[::-1], sources=DOCUMENTS).text.split("\n") == extract


@pytest.mark.parametrize("count", [1, 2, 400])
def test_any_number_of_sentences_with_sources(count):
    sentences = [f"{STORY[number % 5][:-1]} near pier {number}." for number in range(count)]
    sources = [Document(" ".join(sentences[::2])), Document(" ".join(["Rain fell.", *sentences[1::2]]))]
    assert sorted(cohorder.order(sentences, sources=sources).permutation) == list(range(count))


def test_a_retelling_keeps_the_order_of_the_story():
    found = [draft for seed in range(4) for draft in retellings(make_corpus(DOCUMENTS, "en"), random.Random(seed))]
    assert any(len({each.document for each in draft.sentences}) == 2 for draft in found)
    for draft in found:
        positions = [each.position for each in draft.sentences]
        assert positions == sorted(set(positions))


def test_the_loss_of_a_network_that_knows_nothing():
    verdict = Verdict(torch.zeros(1, 3, 3), torch.zeros(1, 4, 3))
    assert loss(verdict).item() == pytest.approx(2 * np.log(2) + np.log(3 * 2 * 1) / 3)


def test_a_source_network_learns_a_signal_and_survives_saving(tmp_path):
    chance = np.random.default_rng(0)
    examples = [Signals({"x": np.sort(chance.random(4))}, {"noise": chance.random((4, 4))}) for _ in range(64)]
    save(train(examples, [], Schedule(width=8, rate=0.02)), tmp_path)
    verdict = load_source_network(tmp_path).judge(
        replace(examples[0], of_sentences={"x": np.array([0.9, 0.1, 0.5, 0.3])})
    )
    assert np.argsort(-verdict.precedence.sum(axis=1)).tolist() == [1, 3, 2, 0]
