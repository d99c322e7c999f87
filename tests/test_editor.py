"""The shipped editors, and their training."""

import random

import pytest
import torch
from conftest import ROOT

import cohorder
from cohorder import Document
from cohorder.analysis.analyser import Analyser
from cohorder.analysis.editor.editor import load_editor
from cohorder.analysis.editor.network import Design, Network
from cohorder.analysis.transformer.pretrained import load_tokenizer
from cohorder.reading.jsonl import read_rows
from cohorder.reading.sources import make_corpus
from cohorder.training.editor.examples import from_cluster, from_lines
from cohorder.training.editor.loop import average_precision, examine, train

CAPTION = "Firefighters stand outside the Dunmore paper mill on Tuesday, May 6, 2025, in Dunmore, Ohio."
LEAD = "A fire destroyed a paper mill in Dunmore on Tuesday, putting 300 people out of work."
MANAGER = "The mill's manager, Ola Brandt, said that the company would rebuild."
LEANING = "He added that the work could take two years."
SURNAME = "Brandt met the governor on Wednesday to ask for a loan."
SECOND_LEAD = "Some 300 workers lost their jobs on Tuesday when a blaze gutted a Dunmore paper mill."
CAUSE = "Investigators believe that the fire started in a faulty dryer."
ARTICLES = [Document("\n\n".join(each)) for each in ([CAPTION, LEAD, MANAGER, LEANING, SURNAME], [SECOND_LEAD, CAUSE])]
OPENINGS = {
    "en": "A storm closed the port of Varde on Monday.",
    "fr": "Une tempête a fermé le port de Varde lundi.",
    "de": "Ein Sturm hat am Montag den Hafen von Varde lahmgelegt.",
}


@pytest.fixture(scope="module")
def review():
    return Analyser("en").review(make_corpus(ARTICLES, "en").sentences, range(7))


def test_each_head(review):
    assert (review.junk > 0.5).tolist() == [True] + [False] * 6
    assert (review.leans[1:] > 0.5).tolist() == [False, False, True, False, False, False]
    assert review.same[1, 5] > 0.5 > review.same[1, [2, 3, 4, 6]].max()
    assert set(review.opens.argsort()[-2:]) == {1, 5}


def test_a_surname_is_linked_to_the_sentence_that_introduces_it(review):
    slot = review.referents[4].index("Brandt")
    assert review.assumes[4, slot] > 0.5
    assert review.introduces[4, slot, 2] > 0.5 > review.introduces[4, slot, [1, 5, 6]].max()


@pytest.mark.parametrize("order", ["neural", "ga"])
def test_a_summary_has_one_lead_no_caption_and_no_stranger(order):
    summary = cohorder.summarize(ARTICLES, order=order)
    first, *rest = summary.text.split("\n")
    assert first in (LEAD, SECOND_LEAD)
    assert sorted(rest) == sorted([MANAGER, LEANING, SURNAME, CAUSE])
    assert rest.index(MANAGER) == rest.index(LEANING) - 1 < rest.index(SURNAME)
    assert summary.doubts == ()


def is_kept(text, language):
    article = Document(f"{OPENINGS[language]}\n\n{text}")
    return text in cohorder.summarize(article, sentences=2, order="source", language=language).text.split("\n")


@pytest.mark.parametrize(
    "text",
    [
        "Getty Images sued a rival.",
        "Hackers took the Wayback Machine offline.",
        "Login failures locked out 2 million customers.",
        "Click fraud costs advertisers billions.",
        "Click rates fell after the redesign.",
        "Subscribers left the paper in droves.",
        "By Monday the port had reopened.",
        "Share prices rose on Monday.",
        "The mill shut.",
        "The port of Varde reopened on Friday after a storm.",
    ],
)
def test_news_in_the_words_of_debris_is_kept(text):
    assert is_kept(text, "en")
    assert text in cohorder.summarize([Document(OPENINGS["en"]), Document(text)]).text


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sign up for our newsletter.", "en"),
        ("The pier at dawn (AP Photo/Ana Ruiz).", "en"),
        ("Read more: Ten bridges to see.", "en"),
        ("Ana Ruiz and Tom Roe contributed to this report.", "en"),
        ("Abonnez-vous pour recevoir chaque matin nos alertes.", "fr"),
        ("Bitte aktivieren Sie Cookies, um diese Seite zu nutzen.", "de"),
    ],
)
def test_debris_is_left_out_even_when_there_is_room(text, language):
    assert not is_kept(text, language)


def test_a_repeat_in_other_french_words_is_left_out():
    documents = [
        Document("Un puissant séisme a tué des dizaines de personnes dimanche au Pérou. Les routes sont coupées."),
        Document("Des dizaines de morts ont été recensés dimanche après un fort tremblement de terre au Pérou."),
    ]
    text = cohorder.summarize(documents, language="fr").text
    assert (text.count("dimanche"), text.count("routes")) == (1, 1)


def test_training_learns_its_labels_and_carries_on_from_its_checkpoint(tmp_path):
    sentences = make_corpus(ARTICLES, "en").sentences
    row = {
        "documents": [{"text": each.text} for each in ARTICLES],
        "sentences": [[each.document, each.start, each.end] for each in sentences],
        "junk": [0],
        "leans": [3],
        "referents": [{"what": "Brandt", "introduced_by": [2], "assumed_by": [4]}],
        "same": [[1, 5]],
        "debris": [{"at": 5, "glued": False, "text": "Smoke rises."}, {"at": 6, "glued": True, "text": "The cause"}],
    }
    tokenizer = load_tokenizer("minilm")
    example = from_cluster(row, tokenizer)
    assert example.junk.tolist() == [1, 0, 0, 0, 0, 1, 0, 1]
    lines = list(read_rows(ROOT / "corpora" / "written" / "en.jsonl", dict))[::200]
    examples = [example] * 12 + list(from_lines(lines, tokenizer, random.Random(0)))

    for _ in range(2):  # the second network is new, and finds nothing left to train
        torch.manual_seed(0)
        network = Network(Design("minilm", frozen_layers=5))
        train(network, examples, [example], tmp_path, epochs=3)
        for each in (network, load_editor(tmp_path, torch.device("cpu")).network):
            assert min(map(average_precision, examine(each, [example]).values())) > 0.95
