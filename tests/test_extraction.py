import numpy as np
import pytest
from conftest import SAMPLE
from sumy.models.dom import Sentence as SumySentence

import cohorder
from cohorder import Document, Sentence
from cohorder.analysis.dependence import People, dependence
from cohorder.analysis.vectors import TermSpace, count_terms, unit_rows
from cohorder.extraction.furniture import is_furniture, without_dateline
from cohorder.extraction.lexrank import lexrank
from cohorder.extraction.sumy_baselines import Tokenizer, summarizer, sumy_ratings
from cohorder.options import EXTRACTORS, ORDERS
from cohorder.reading.sources import make_corpus

TEXTS = [each.text for each in make_corpus(cohorder.read(SAMPLE), "en").sentences]


def test_ours_ranks_as_sumy_does_at_its_settings():
    reference = summarizer("sumy-lexrank", "en")
    counts = count_terms([reference._to_words_set(SumySentence(text, Tokenizer())) for text in TEXTS], {})
    idf = np.log(len(TEXTS) / (1 + np.bincount(counts.indices)))
    ours = lexrank(unit_rows(counts * idf), damping=1, threshold=reference.threshold, tolerance=1e-12)
    reference_class = type(reference)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reference_class, "epsilon", 1e-12)
        theirs = sumy_ratings("sumy-lexrank", TEXTS, "en")
    assert np.ptp(ours) > 0.01
    assert ours == pytest.approx(theirs / theirs.sum(), abs=1e-6)


def test_the_linear_walk_equals_the_dense_one():
    vectors = TermSpace.of(TEXTS[2:8], "en").vectors
    links = (vectors @ vectors.T).toarray() * (1 - np.eye(6))
    prior = np.arange(1.0, 7) / 21
    steps = np.where(links.sum(axis=1, keepdims=True) > 0, links / links.sum(axis=1, keepdims=True).clip(1e-12), prior)
    expected = np.linalg.solve(np.eye(6) - 0.85 * steps.T, 0.15 * prior)
    assert lexrank(vectors, prior) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("extractor", EXTRACTORS)
def test_every_extractor_fills_its_budget_with_slices_of_the_sources(extractor):
    summary = cohorder.summarize(SAMPLE, extractor=extractor, words=120, order="source")
    texts = {document.name: document.text for document in cohorder.read(SAMPLE)}
    assert 102 <= len(summary.text.split()) <= 120
    assert all(texts[each.source][each.start : each.end] == each.text for each in summary.sentences)


def test_lead_takes_each_documents_opening():
    summary = cohorder.summarize(SAMPLE, extractor="lead", sentences=5, order="source")
    assert len({sentence.source for sentence in summary.sentences}) == 5
    assert summary.sentences[0].text.startswith("The harbour bridge in Keldmouth was closed")


@pytest.mark.parametrize("order", ORDERS)
def test_a_leaning_sentence_stays_after_its_neighbour(order):
    lines = cohorder.summarize(SAMPLE, query="expects work months ambulance", words=150, order=order).text.split("\n")
    assert lines[lines.index("He expects the work to take about three months.") - 1].startswith("County engineer")
    asked = lines.index("She has also asked the county to station an ambulance on the north shore.")
    assert lines[asked - 1].startswith("Mayor Petra Halloran")


def test_a_leaning_sentence_gives_way_when_its_neighbour_does_not_fit():
    summary = cohorder.summarize(SAMPLE, query="expects three months", sentences=1)
    assert dependence(summary.text, "en") is None


def test_a_paraphrase_is_left_out():
    documents = [
        Document("A powerful earthquake killed dozens of people in Peru on Sunday. Roads to the coast are blocked."),
        Document("Dozens died on Sunday when a strong quake struck Peru. Aid flights begin tomorrow from Lima."),
    ]
    text = cohorder.summarize(documents).text
    assert (text.count("Sunday"), len(text.split("\n"))) == (1, 3)


def test_look_alikes_with_their_own_figures_make_up_a_number():
    document = Document(" ".join(f"Flood gate {number} on the river was closed by engineers." for number in range(50)))
    assert len(cohorder.summarize(document, sentences=4).sentences) == 4


def test_a_caption_without_a_verb_gives_way():
    text = "Ambulances at the harbour bridge in Varde after the crash. A barge hit the harbour bridge at dawn."
    assert cohorder.summarize(Document(text), sentences=1).text.startswith("A barge")


def test_a_stray_document_is_passed_over():
    stray = Document("Whisk the eggs with the sugar until pale. Fold the flour into the eggs and the sugar.", "cake")
    assert "cake" not in {each.source for each in cohorder.summarize([stray, SAMPLE], words=150).sentences}


def test_a_long_quotation_is_not_cut_in_half():
    filler = "We looked at every bolt and beam of the old bridge over many long and difficult weeks of work. " * 2
    rest = "Nobody on the team had seen such rust before in all their years along this coast of ours. " * 3
    text = f'Ana Ruiz led the survey of the bridge. She said: "The bridge is rotten. {filler}{rest}The bridge must go."'
    assert cohorder.summarize(Document(text), words=30).text == "Ana Ruiz led the survey of the bridge."


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("He expects delays.", "pronoun"),
        ('"It will hold," she said.', "pronoun"),
        ("On Monday, he resigned.", "pronoun"),
        ("However, costs rose.", "connective"),
        ("The move angered drivers.", "reference"),
        ('"We will rebuild."', "quotation"),
        ('We left at dawn," said Ana Ruiz.', "quotation"),
        ("It is unclear whether the pier will hold.", None),
        ("The decision to close the port angered drivers.", None),
        ("This week the port reopened.", None),
        ("Ruiz said that she would stay.", None),
        ("Herring stocks fell.", None),
    ],
)
def test_dependence(text, kind):
    found = dependence(text, "en")
    assert (found and found.kind) == kind


def test_surnames():
    texts = ["Oberlin praised the Council.", "County engineer Tomas Oberlin spoke at the Town Council."]
    assert People(texts).introductions(texts) == [(1, 0, "Oberlin")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sign up for our newsletter.", True),
        ("The pier at dawn. (AP Photo/Ana Ruiz)", True),
        ("Read more: Ten bridges to see.", True),
        ("By Ana Ruiz and Tom Roe", True),
        ("Click rates fell after the redesign.", False),
        ("Subscribers left the paper in droves.", False),
        ("By Monday the port had reopened.", False),
        ("Share prices rose on Monday.", False),
    ],
)
def test_furniture(text, expected):
    assert is_furniture(Sentence(text)) is expected


@pytest.mark.parametrize(
    "dateline",
    ["LEEDS (Wire) - ", "NEW YORK — ", "ST. LOUIS, Mo. (AP) — ", "(CNN) ", "Varde, Denmark – ", "Friday, May 2, 2025 "],
)
def test_datelines_are_cut_with_their_offsets(dateline):
    trimmed = without_dateline(Sentence(f"{dateline}Floods hit.", start=10))
    assert (trimmed.text, trimmed.start) == ("Floods hit.", 10 + len(dateline))
