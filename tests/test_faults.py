import json

import pytest
from conftest import ROOT, STORY

import cohorder
from cohorder.scoring.critic.loops import find_loop

LOOP = "The city is known for the nightlife, the nightlife, the nightlife and the nightlife."
CITY = ["Porto Velha is a busy port city on the south coast.", LOOP, "Most of its visitors come in summer."]


def found(sentences, **options):
    return [(each.sentence, each.kind) for each in cohorder.score(sentences, **options).faults]


def test_a_sound_text_is_good():
    score = cohorder.score(STORY)
    assert (score.band, score.faults) == ("good", ())


def test_a_loop_is_named_and_makes_the_text_poor():
    score = cohorder.score(CITY)
    [fault] = score.faults
    assert (fault.sentence, fault.kind, score.band) == (1, "loop", "poor")
    assert fault.message == "'the nightlife' comes 4 times. Say it once, or delete the sentence."
    assert score.transitions[0].causes == (fault.message,)


def test_one_sentence_has_faults_but_no_flow():
    score = cohorder.score([LOOP])
    assert (score.flow, score.band, score.faults[0].kind) == (None, None, "loop")


@pytest.mark.parametrize(
    "sentence",
    [
        "Day after day, she baked bread for the school in Walla Walla.",
        "She paid 5 pounds for flour, 3 pounds for sugar and 2 pounds for salt.",
        "Her son's team won 6-4, 6-4 and then drew 2-2.",
    ],
)
def test_ordinary_repetition_is_no_loop(sentence):
    assert (2, "loop") not in found([*STORY[:2], sentence])


@pytest.mark.parametrize(
    ("text", "phrase", "times"),
    [
        (LOOP, "the nightlife", 4),
        ("It was very very very cold.", "very", 3),
        ("Rain fell.", "", 0),
        ("", "", 0),
        ("go " * 900, "go", 900),
    ],
)
def test_the_looping_phrase(text, phrase, times):
    assert find_loop(text, "en")[:2] == (phrase, times)


def test_one_fact_in_four_wordings():
    wordings = [
        "Regulators approved the merger of Halden Steel and Norwell on Monday.",
        "On Monday the Halden Steel and Norwell merger won approval from regulators.",
        "Regulators gave Halden Steel and Norwell the green light to merge.",
        "The merger between Norwell and Halden Steel has been cleared by regulators.",
    ]
    score = cohorder.score(wordings)
    assert [(each.sentence, each.kind) for each in score.faults] == [(1, "repeat"), (2, "repeat"), (3, "repeat")]
    assert "as sentence 1. Delete one" in score.faults[0].message
    assert score.band == "poor"


@pytest.mark.parametrize(
    "pair",
    [
        ("The merger was approved.", "The merger was rejected."),
        ("Sales rose 4% in France.", "Sales fell 9% in Spain."),
    ],
)
def test_the_same_words_for_another_fact_are_no_repeat(pair):
    assert (1, "repeat") not in found(pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("Marta Quill opened a bakery in Dunmore in 2019.", "She keeps bees."),
        ("Each week brings a new leak from the ministry.", "This weekly scandal is wearing thin."),
    ],
)
def test_a_word_that_points_back_is_no_fault_where_it_has_something_to_point_to(pair):
    score = cohorder.score(pair)
    assert (1, "stranded") not in found(pair)
    assert "antecedent" not in json.dumps(score.to_dict())


def test_a_stranded_sentence_is_told_where_to_go():
    [fault] = cohorder.score([STORY[1], STORY[0], *STORY[2:]]).faults
    assert (fault.sentence, fault.kind) == (0, "stranded")
    assert fault.message == "'She' seems to need another sentence before it. Move sentence 1 after 2."


def test_a_surname_is_told_what_introduces_it():
    text = [
        "Oberlin said on Tuesday that repairs would take three months.",
        "A barge struck the harbour bridge in Keldmouth during a storm on Monday.",
        "County engineer Tomas Oberlin inspected the bridge after the crash.",
    ]
    fault = cohorder.score(text).faults[0]
    assert (fault.sentence, fault.kind) == (0, "unintroduced")
    assert fault.message == "'Oberlin' is used as if the reader already knew it. Move sentence 3 before 1."


def test_the_sample_draft_has_the_faults_that_the_manual_shows():
    faults = found((ROOT / "corpora/draft.txt").read_text(), sources=ROOT / "corpora/sample")
    assert faults == [(0, "unintroduced"), (2, "unsupported"), (4, "junk")]


def test_page_debris_is_junk():
    assert found([*STORY, "Click here to sign up for our daily newsletter."]) == [(5, "junk")]


def test_a_text_that_was_cut_off_has_junk_at_its_end():
    [fault] = cohorder.score([*STORY[:2], "A fire destroyed the bakery last March and the neighbours who had"]).faults
    assert (fault.sentence, fault.kind) == (2, "junk")
    assert "has no full stop" in fault.message


def test_a_copied_sentence_is_a_repeat_in_any_language():
    assert found(["东京下了大雪。", "东京下了大雪。", "道路封闭了。"]) == [(1, "repeat")]


def test_blank_lines_and_a_lone_heading_are_no_faults():
    assert found([STORY[0], "", " ", STORY[1]]) == []
    assert found("# Title\n\n```\ncode\n```\n") == []


def test_bullets_need_no_full_stop():
    text = "# Status\n\nThe bakery reopened on Saturday.\n\n- Six staff are back at work\n- A new oven arrives in May\n"
    assert found(text) == []


def test_a_repeat_is_found_far_down_a_long_text():
    sentences = [
        each
        for path in sorted((ROOT / "corpora/sample").iterdir())
        for each in cohorder.score(path.read_text()).sentences
    ]
    texts = [each.text for each in sentences] * 2
    faults = {each.sentence: each for each in cohorder.score(texts).faults}
    assert len(sentences) > 40
    assert faults[len(sentences) + 10].message.endswith("sentence 11. Delete one of the two.")


def test_other_languages_have_faults_but_no_band():
    text = [
        "Une tempête a fermé le pont de Keldmouth lundi matin.",
        "La ville est connue pour la vie nocturne, la vie nocturne, la vie nocturne et la vie nocturne.",
        "Le pont rouvrira en juin.",
    ]
    assert found(text, language="fr") == [(1, "loop")]
    assert cohorder.score(text, language="fr").band is None


def test_tokenised_text_scores_the_same():
    spaced = [each.replace(".", " .") for each in STORY]
    assert cohorder.score(spaced).flow == cohorder.score(STORY).flow


def test_a_timeline_scores_higher_in_the_right_order():
    timeline = cohorder.summarize(ROOT / "corpora/sample", words=100, timeline=True)
    told = [each.text for each in timeline.sentences]
    assert cohorder.score(told).flow > max(0.5, cohorder.score([told[0], *told[:0:-1]]).flow)


@pytest.mark.parametrize(("kinds", "status"), [(["loop"], 1), (["any"], 1), (["junk"], 0), (["junk", "loop"], 1)])
def test_fail_on_is_a_gate(run, kinds, status):
    result = run("score", "-", *(f"--fail-on={kind}" for kind in kinds), stdin=" ".join(CITY), status=status)
    assert "Sentence 2, loop: 'the nightlife'" in result.stdout
    assert ("Sentence 2, loop" in result.stderr) == bool(status)


@pytest.mark.parametrize(("kind", "said"), [("loops", "loop"), ("unsupported", "needs --sources")])
def test_a_gate_that_could_not_fail_is_refused(run, kind, said):
    assert said in run("score", "-", "--fail-on", kind, stdin=" ".join(STORY), status=2).stderr


@pytest.mark.parametrize("format_name", ["text", "json", "markdown", "html"])
def test_every_format_has_the_faults_the_band_and_the_coherence_probability(run, format_name):
    shown = run("score", "-", "--format", format_name, stdin=" ".join(CITY)).stdout
    assert all(each in shown for each in ("comes 4 times", "poor", "coherence"))


@pytest.mark.parametrize("format_name", ["markdown", "html"])
def test_quoted_words_stay_text(run, format_name):
    text = [*STORY, "<script>alert(1)</script> Click here to subscribe now!"]
    shown = run("score", "-", "--lines", "--format", format_name, stdin="\n".join(text)).stdout
    assert "junk" in shown
    assert "<script>" not in shown
