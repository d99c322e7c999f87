import json
import math

import pytest
from conftest import SAMPLE, STORY

import cohorder
from cohorder.analysis.dependence import dependence
from cohorder.analysis.parsing import Noun, Parse, Role, name_key
from cohorder.scoring.coherence import coherence, entity_overlap, similarity
from cohorder.scoring.discourse import discourse_role_features
from cohorder.scoring.entities import entity_graph, entity_grid_features

S, O, X = Role  # noqa: E741
GRID = [
    Parse((Noun("ship", S, True), Noun("pier", O, True))),
    Parse((Noun("pier", S, True),)),
    Parse((Noun("ship", X, True),)),
]


def test_equations_30_to_32():
    assert entity_overlap({"a", "b", "c"}, {"b", "d"}) == 0.5
    assert entity_overlap({"a"}, set()) == 0
    assert similarity(0.5, 0.25, 0.8) == pytest.approx(0.45)
    assert coherence([0.45, 0.05]) == pytest.approx(0.25)
    assert coherence([]) is None


def test_a_whole_score_worked_out_by_hand(write):
    """Paris is in two sentences of three, so its IDF is ln 2; London and Rome weigh ln 4."""
    glove = write("vectors.txt", "paris 1 0\nlondon 0 1\nrome 0 -1\n")
    sentences = ["We flew from London to Paris on Monday.", "We liked Paris on Monday.", "We went home to Rome."]
    result = cohorder.score(sentences, embedder=glove, entity_weight=0.6)
    assert [each.entity_overlap for each in result.transitions] == [1, 0]
    assert [each.cosine for each in result.transitions] == pytest.approx([1 / math.sqrt(5), 0], abs=1e-6)
    assert result.coherence == pytest.approx((0.6 + 0.4 / math.sqrt(5)) / 2, abs=1e-6)
    assert "lambda:0.6" in result.signature


def test_names_are_compared_without_article_case_or_possessive():
    assert name_key("The United  Nations’s") == name_key("united nations") == "united nations"


def test_word_sums_from_the_encoders_table():
    result = cohorder.score(["The ship sank.", "The boat sank.", "Taxes rose."], embedder="words")
    assert result.transitions[0].cosine > result.transitions[1].cosine + 0.3


@pytest.mark.parametrize(
    "damaged",
    [
        STORY[::-1],
        STORY[1:],
        [*STORY[:3], STORY[2], *STORY[3:]],
        [*STORY[:2], "Whisk the eggs until pale.", *STORY[2:]],
    ],
    ids=["reversed", "no opening", "repeat", "intruder"],
)
def test_flow_falls_with_damage(damaged):
    assert 0 <= cohorder.score(damaged).flow < cohorder.score(STORY).flow - 0.03 <= 1


def test_explain_names_the_causes(run):
    text = [*STORY[:2], "Whisk the eggs until they are pale and thick.", *STORY[2:]]
    shown = " ".join(run("score", "-", "--explain", stdin=" ".join(text)).stdout.split())
    assert "2 → 3 (flow 0." in shown.partition("Weakest links:")[2]
    assert cohorder.score(text).transitions[1].causes != ()
    assert [each.causes for each in cohorder.score(STORY).transitions] == [()] * (len(STORY) - 1)


def test_a_short_opening_is_not_blamed():
    assert cohorder.score(["Norwell Mills shut in May.", "It reopened a month later."]).opening.causes == ()


def test_fail_under_is_a_gate(run):
    assert "flow" in run("score", "-", "--fail-under", "flow=0.5", stdin=" ".join(STORY)).stdout
    failed = run("score", "-", "--fail-under", "flow=0.5", stdin=" ".join(STORY[::-1]), status=1)
    assert failed.stderr.endswith("under 0.5.\n")
    assert "flow is null" in run("score", "-", "--fail-under", "flow=0.5", stdin="Rain fell.", status=1).stderr


def test_entity_graph_by_hand():
    assert entity_graph(GRID) == pytest.approx((3 * 1 / 2 + 2 * 3 / 1) / 3)


def test_entity_grid_by_hand():
    assert entity_grid_features(GRID) == {
        "salient S -": 0.5, "salient - X": 0.25, "salient O S": 0.25, "salient S - X": 0.5, "salient O S -": 0.5,
    }  # fmt: skip


def test_a_connective_gives_both_sentences_a_role():
    assert "salient Comparison.Arg1 Comparison.Arg2" in discourse_role_features(
        ["Prices rose.", "But prices may fall."]
    )


def test_further_metrics_prefer_articles_to_their_interleavings(run):
    def totals(texts):
        options = ["--lines", "--metric", "entity-grid", "--metric", "discourse-role", "--format", "json"]
        scores = [json.loads(run("score", "-", *options, stdin="\n".join(text)).stdout) for text in texts]
        return [sum(each[metric] for each in scores) for metric in ("entity-grid", "discourse-role")]

    texts = [cohorder.summarize(path, order="source").text.split("\n") for path in sorted(SAMPLE.iterdir())]
    mixed = [text[1::3] + text[::3] + text[2::3] for text in texts]
    assert all(whole > broken for whole, broken in zip(totals(texts), totals(mixed), strict=True))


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
    found = dependence(text)
    assert (found and found.kind) == kind
