import json

import numpy as np
import pytest
from conftest import STORY, reference_data

from cohorder import Sentence
from cohorder.evaluation.agreement import kendall_tau
from cohorder.evaluation.labels import Labels
from cohorder.evaluation.scores import kendall
from cohorder.evaluation.statistics import mean_of

DOCUMENT = {"id": "a", "text": " ".join(STORY)}


def evaluate(run, *arguments):
    return json.loads(run("evaluate", *arguments, "--format", "json").stdout)


def test_tau():
    assert [kendall_tau(places) for places in ([0, 1, 2], [2, 1, 0], [1, 0, 2, 3])] == pytest.approx([1, -1, 2 / 3])


def test_tau_within_groups_ignores_differences_between_them():
    scores, ratings, groups = np.array([1, 2, 3, 4]), np.array([2, 1, 4, 3]), np.array([0, 0, 1, 1])
    assert (kendall(scores, ratings), kendall(scores, ratings, groups)) == pytest.approx((1 / 3, -1))


def test_intervals_match_the_normal_approximation():
    estimate = mean_of([0.0, 1.0] * 200 + [None])
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)


def test_order_figures_by_hand(run, write):
    rows = [
        {"documents": [DOCUMENT], "extract": extract} for extract in (STORY[:2], [STORY[i] for i in (0, 1, 3, 2)], [])
    ]
    found = evaluate(run, "order", write("rows.jsonl", rows), "--order", "source")
    expected = {"rows": 2, "tau": (1 + 2 / 3) / 2, "accuracy": 4 / 6, "pmr": 0.5, "first": 1, "last": 0.5}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_the_right_order_does_not_leak_and_pairing_finds_a_better_orderer(run, write):
    found = evaluate(run, "order", write("rows.jsonl", [{"sentences": STORY}] * 40), "--against", "source")
    assert abs(found["against"]["tau"]) < 0.2
    assert found["difference"]["tau"]["low"] > 0
    assert found["difference"]["tau"]["p"] < 0.01


def test_summary_figures(run, write):
    text = "Ana Ruiz sells boats. He said boats sell. Ana Ruiz likes rain."
    data = write("rows.jsonl", [{"documents": [{"text": text}], "references": [text]}])
    whole = evaluate(run, "summarize", data, "--order", "source")
    assert (whole["rouge2"], whole["stranded"], whole["words"]) == (1, 0, 12)
    data = write("rows.jsonl", [{"documents": [{"text": "He left. Rain fell."}], "references": ["Rain fell."]}])
    assert evaluate(run, "summarize", data, "--extractor", "lead")["stranded"] == 1


def labelled_row(texts, **labels):
    text = " ".join(texts)
    spans = [[0, text.index(each), text.index(each) + len(each)] for each in texts]
    empty = {"junk": [], "leans": [], "referents": [], "same": []}
    return {"documents": [{"text": text}], "references": [text], "sentences": spans} | empty | labels


QUILL = [{"what": "Quill", "introduced_by": [0], "assumed_by": [3]}]


@pytest.mark.parametrize(
    ("told", "expected"),
    [
        ([0, 1, 3], [None, None, None]),
        ([3, 0], ["unintroduced", None]),
        ([0, 3, 1], [None, None, "stranded"]),
        ([1], ["stranded"]),
        ([4, 2, 0, 3], ["junk", None, None, "repeat"]),
    ],
)
def test_faults_by_hand(told, expected):
    labels = Labels.of(labelled_row(STORY, junk=[4], leans=[1], referents=QUILL, same=[[2, 3]]))
    assert labels.faults([Sentence(STORY[index], 0) for index in told]) == expected


def test_labels_carry_over_to_another_split():
    labels = Labels.of(labelled_row(STORY))
    texts = (f"{STORY[1]}  {STORY[2]}", "the help of her", "Otters are shy.")
    assert [labels.parts_of(Sentence(text, 0)) for text in texts] == [[1, 2], [3], []]


def test_faults_are_reported_for_labelled_rows(run, write):
    labelled = labelled_row(STORY, junk=[4], same=[[2, 3]], opens=[0], key=[0, 2])
    rows = [labelled, labelled_row(STORY), {"documents": [DOCUMENT], "references": ["A fire."]}]
    options = ("--extractor", "sumy-lexrank", "--order", "source", "--metric", "coherence")
    found = evaluate(run, "summarize", write("rows.jsonl", rows), *options)
    expected = {"faults": 1, "faultless": 0.5, "faults_junk": 0.5, "faults_repeat": 0.5, "faults_stranded": 0}
    expected |= {"good_opening": 1, "key_facts": 0.4}
    assert {name: found[name] for name in expected} == expected
    assert "faults" not in evaluate(run, "summarize", write("plain.jsonl", rows[2:]), *options)
    broken = write("broken.jsonl", [labelled | {"sentences": STORY}])
    assert "line 1: A labelled row needs" in run("evaluate", "summarize", broken, status=1).stderr


def test_the_shipped_editor_on_labelled_clusters(run):
    data = reference_data("labelled/sentences/multinews-val.jsonl.gz")
    found = evaluate(run, "summarize", data, "--words", 200, "--limit", 12, "--metric", "coherence")
    assert found["faults"] < 1.8
    assert found["words"] >= 180


def test_score_figures(run, write):
    rated = write("rated.jsonl", [{"sentences": STORY, "coherence": 5}, {"sentences": STORY[::-1], "coherence": 1}])
    assert evaluate(run, "score", rated)["flow_tau"] == 1
    assert evaluate(run, "score", write("plain.jsonl", [{"sentences": STORY}]))["flow_prefers_original"] == 1


def test_a_bad_row_is_named(run, write):
    data = write("rows.jsonl", [{"sentences": STORY}, {"sentences": "no"}])
    assert 'line 2: "sentences" must be a list' in run("evaluate", "order", data, status=1).stderr


@pytest.mark.parametrize(("order", "rows", "floor"), [("neural", 100, 0.38), ("ga", 30, 0.25)])
def test_the_shipped_orderers_on_news_summaries(run, order, rows, floor):
    data = reference_data("ordering/multinews/val.jsonl.gz")
    assert evaluate(run, "order", data, "--order", order, "--limit", rows)["tau"] > floor
