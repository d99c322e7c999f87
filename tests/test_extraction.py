import numpy as np
import pytest
from conftest import SAMPLE
from sumy.models.dom import Sentence as SumySentence

import cohorder
from cohorder import Document, Sentence
from cohorder.analysis.vectors import TermSpace, count_terms, unit_rows
from cohorder.extraction.datelines import without_dateline
from cohorder.extraction.lexrank import lexrank
from cohorder.extraction.sumy_baselines import Tokenizer, summarizer, sumy_ratings
from cohorder.options import EXTRACTORS, ORDERS, PRESETS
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
def test_a_dependent_sentence_stays_after_its_neighbour(order):
    # Without their dates, as the later reports overtake both of these sentences.
    prose = [each for each in make_corpus(cohorder.read(SAMPLE), "en").sentences if each.kind == "prose"]
    undated = [Document(" ".join(each.text for each in prose if each.document == at)) for at in range(5)]
    lines = cohorder.summarize(undated, query="expects work months ambulance", words=150, order=order).text.split("\n")
    assert lines[lines.index("He expects the work to take about three months.") - 1].startswith("County engineer")
    asked = lines.index("She has also asked the county to station an ambulance on the north shore.")
    assert lines[asked - 1].startswith("Mayor Petra Halloran")


def test_a_dependent_sentence_is_left_out_when_its_neighbour_does_not_fit():
    summary = cohorder.summarize(SAMPLE, query="expects three months", sentences=1)
    assert summary.text in TEXTS
    assert not summary.text.startswith("He expects")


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
    "dateline",
    [
        "LEEDS (Wire) - ",
        "NEW YORK — ",
        "ST. LOUIS, Mo. (AP) — ",
        "(CNN) ",
        "Hong Kong (CNN Business) ",
        "Varde, Denmark – ",
        "SÃO PAULO - ",
        "SEOUL/TOKYO (Wire) - ",
        "LOS ANGELES/CHARLESTON, S.C. (Wire) - ",
        "BRUSSELS / PARIS, May 2 (Wire) - ",
        "PORT-AU-PRINCE, Haiti — ",
        "Friday, May 2, 2025 ",
    ],
)
def test_datelines_are_cut_with_their_offsets(dateline):
    trimmed = without_dateline(Sentence(f"{dateline}Floods hit.", start=10))
    assert (trimmed.text, trimmed.start) == ("Floods hit.", 10 + len(dateline))


def test_a_dateline_is_cut_from_a_sentence_with_an_aside():
    text = "The mayor — a former pilot — resigned."
    assert without_dateline(Sentence(f"LEEDS — {text}")).text == text


@pytest.mark.parametrize(
    "text",
    [
        "The World Health Organization (WHO) Director-General declared an emergency.",
        "Cable News Network (CNN) President Ana Ruiz resigned.",
        "Apple Inc. (AAPL) CEO Tim Cook resigned.",
        "NATO — Europe's main defence alliance — will meet.",
        "The World Bank (IBRD) — Washington's largest lender — raised its forecast.",
        "Varde, Denmark – Europe's windiest town – lost power.",
        "UNICEF--New York's best-known agency--cut its staff.",
    ],
)
def test_a_subject_is_not_taken_for_a_dateline(text):
    assert cohorder.summarize(Document(text)).text == text


@pytest.mark.parametrize("preset", PRESETS[-2:])
@pytest.mark.parametrize("extractor", ["lexrank", "lead", "sumy-lexrank"])
def test_a_selecting_preset_never_gives_an_empty_summary(preset, extractor):
    long = "The county council met on Monday to discuss raising the river wall by spring."
    short = "Engineers will raise the river wall by spring."
    summary = cohorder.summarize(
        Document(f"{long} {short}"), preset=preset, words=10, extractor=extractor, generations=2
    )
    assert summary.text == short


def test_a_long_summary_is_planned_in_parts_and_repeats_nothing():
    towns = [
        f"{first}{second}" for first in ("Ash", "Bel", "Cor", "Dun", "Elm", "Fen") for second in ("by", "ford", "ton")
    ]
    news = [sentence for sentence in TEXTS if sentence.endswith(".") and "newsletter" not in sentence][:12]
    documents = [Document(" ".join([f"A storm closed the port of {town} on Monday.", *news])) for town in towns]
    lines = cohorder.summarize(documents, sentences=90, order="source").text.split("\n")
    assert len(lines) == len(set(lines))
    assert len([line for line in lines if line.startswith("A storm closed")]) == len(towns)
