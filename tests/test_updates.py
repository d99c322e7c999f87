"""A briefing says where a story stands now, and what is new."""

import datetime
import json

import pytest
from conftest import SAMPLE

import cohorder
from cohorder import CohorderError, Document

FLOOD = [
    Document(
        "A dam burst above the town of Vessen on Monday and flooded its centre. No deaths have yet been reported. "
        "Soldiers carried patients out of the Vessen hospital.",
        "first",
        "2021-05-03",
    ),
    Document(
        "The death toll from the Vessen dam burst has risen to 14, police said. "
        "Rescuers are still searching the flooded town for 30 missing people.",
        "second",
        "2021-05-06",
    ),
    Document(
        "The Vessen dam burst killed 41 people, officials said as the search ended. "
        "An inquiry blamed a rusted sluice gate for the disaster.",
        "third",
        "2021-06-20",
    ),
]
SEEN = Document(
    "The harbour bridge in Keldmouth was closed on Monday after a barge struck it. "
    "Twelve people were injured in the collision."
)
RETOLD = "A barge hit Keldmouth's harbour bridge on Monday, forcing it to shut. The collision left 12 people hurt."


@pytest.mark.parametrize("words", [45, 250])
def test_the_later_figure_wins(words):
    lines = cohorder.summarize(FLOOD, words=words).text.split("\n")
    assert "dam burst" in lines[0]
    assert any("killed 41" in line for line in lines)
    assert not any(stale in line for line in lines for stale in ("No deaths", "risen to 14", "still searching"))


def test_a_timeline_has_an_earlier_figure_only_with_the_later_one():
    lines = cohorder.summarize(FLOOD, timeline=True).text.split("\n")
    assert lines[0].startswith("3 May 2021: A dam burst above the town of Vessen on Monday [3 May 2021]")
    assert any(line.startswith("20 June 2021: The Vessen dam burst killed 41") for line in lines)


def test_a_short_timeline_runs_from_the_first_event_to_the_last():
    dates = [each.date for each in cohorder.summarize(SAMPLE, timeline=True, words=60).sentences]
    assert (str(dates[0]), str(dates[-1])) == ("2025-03-03", "2025-06-16")


def test_a_stale_claim_that_must_be_used_is_doubted():
    summary = cohorder.summarize(FLOOD, sentences=7)
    doubted = [summary.sentences[each.sentence].text for each in summary.doubts if each.kind == "outdated"]
    assert "No deaths have yet been reported." in doubted


def test_a_short_briefing_has_the_outcome():
    assert "reopened" in cohorder.summarize(SAMPLE, words=60).text


AFTERMATH = {
    "2022-02-09": "Pupils at a school in Orrin have raised 900 euros for the victims of the Talmar ferry disaster. "
    "They sold cakes and washed cars for two weekends. The head teacher said that she was proud of them.",
    "2022-03-01": "The singer Lena Brask will give a concert for the families of the Talmar ferry's crew. "
    "Tickets go on sale at the town hall. Brask grew up on the island.",
    "2022-04-12": "A salvage firm has won the contract to lift the wreck of the Talmar ferry. "
    "The work will take months. A storm capsized the Talmar ferry off Orrin on 20 January, killing 112 people.",
    "2022-06-03": "A stamp will mark the Talmar ferry disaster, the post office has announced. "
    "It shows a lighthouse at dusk. Collectors can order it by post.",
    "2022-11-15": "An inquiry has found that the Talmar ferry sank because its bow door was left open. "
    "It called for alarms on all such doors. The owner said that it accepted the findings.",
}


def test_reports_on_side_matters_give_the_main_event_and_its_outcome():
    reports = [Document(text, date, date) for date, text in AFTERMATH.items()]
    first, *rest = cohorder.summarize(reports, sentences=2).text.split("\n")
    assert first == "A storm capsized the Talmar ferry off Orrin on 20 January, killing 112 people."
    assert rest == ["An inquiry has found that the Talmar ferry sank because its bow door was left open."]


@pytest.mark.xfail(strict=True, reason="the editor wrongly finds a name unexplained, so a side matter opens")
def test_the_main_event_opens_though_it_starts_with_a_name():
    plain, named = "A storm capsized the Talmar ferry", "The Talmar ferry capsized in a storm"
    reports = [Document(text.replace(plain, named), date, date) for date, text in AFTERMATH.items()]
    first = cohorder.summarize(reports, sentences=2).sentences[0].text
    assert first == "The Talmar ferry capsized in a storm off Orrin on 20 January, killing 112 people."


def test_a_briefing_tells_how_it_began_why_and_how_it_ended():
    text = cohorder.summarize(SAMPLE, words=100).text
    assert text.startswith("The harbour bridge in Keldmouth was closed")
    assert all(fact in text for fact in ("worn mooring lines", "reopened to traffic", "5.9 million"))


def test_the_main_event_is_told_once():
    again = "Vessen's centre was flooded on 3 May when a dam above the town gave way."
    fund = Document(f"A fund for Vessen has raised two million euros. {again}", "fourth", "2021-07-09")
    text = cohorder.summarize([*FLOOD, fund], words=60).text
    assert (again in text) != ("A dam burst above the town" in text)


def test_a_fact_in_other_words_is_not_new():
    summary = cohorder.summarize(Document(RETOLD), known=[SEEN])
    assert (summary.text, summary.sentences, summary.nothing_new) == ("", (), True)


@pytest.mark.parametrize(
    "news",
    [
        "Fifteen people were injured in the collision.",
        "The harbour bridge in Keldmouth reopened to lorries after divers repaired its pier.",
        "Police have charged the barge's skipper with drunkenness.",
    ],
)
def test_a_changed_figure_or_a_development_is_new(news):
    assert cohorder.summarize(Document(f"{RETOLD}\n\n{news}"), known=SEEN).text == news


@pytest.mark.parametrize("name", ["s.txt", "s.md", "s.html", "s.json"])
def test_an_earlier_summary_in_any_format_is_known(run, tmp_path, name):
    options = ("--words", 60, "--timeline", "--cite")
    told = json.loads(run("summarize", SAMPLE, *options, "--format", "json").stdout)["sentences"]
    run("summarize", SAMPLE, *options, "-o", tmp_path / name)
    rest = run("summarize", SAMPLE, "--known", tmp_path / name).stdout.splitlines()
    assert len(rest) > 4
    assert not {each["text"] for each in told}.intersection(rest)


@pytest.mark.parametrize("command", ["summarize", "digest"])
@pytest.mark.parametrize("why", [("--known", SAMPLE), ("--since", "2026-01-01"), ("--until", "2020-01-01")])
def test_nothing_new_is_said_and_is_no_failure(run, command, why):
    assert "Nothing is new" in run(command, SAMPLE, *why).stderr
    for format_name in ("markdown", "html"):
        assert "Nothing is new." in run(command, SAMPLE, *why, "--format", format_name).stdout
    told = json.loads(run(command, SAMPLE, *why, "--format", "json").stdout)
    assert (
        all(each["summary"]["nothing_new"] for each in told["stories"]) if command == "digest" else told["nothing_new"]
    )


def test_an_empty_summary_can_be_known_the_next_day(run, write):
    assert run("summarize", SAMPLE, "--known", write("none.txt", "")).stdout == run("summarize", SAMPLE).stdout


def test_both_ends_of_a_period_count(caplog):
    caplog.set_level("INFO", "cohorder")
    summary = cohorder.summarize(
        [SAMPLE, Document("Rain fell.", "note")], since="2025-03-05", until=datetime.date(2025, 3, 10)
    )
    assert {each.date for each in summary.sentences} == {"2025-03-05", "2025-03-10"}
    assert "Left out 1 document with no date: note." in caplog.messages


def test_a_period_that_cannot_apply_is_refused(run, write):
    assert "YYYY-MM-DD" in run("summarize", SAMPLE, "--since", "03/04/2025", status=2).stderr
    assert "is after" in run("summarize", SAMPLE, "--since", "2025-05-01", "--until", "2025-04-01", status=2).stderr
    with pytest.raises(CohorderError, match="no document has one"):
        cohorder.summarize(SEEN, since="2025-01-01")


def test_what_is_known_is_not_written_over(run, write):
    seen = write("seen.txt", SEEN.text)
    assert "one of the inputs" in run("summarize", SAMPLE, "--known", seen, "-o", seen, status=1).stderr


RACE = (
    "Ilse Maro won the Tour of Aldria on Sunday after three weeks of racing. Crowds lined the final climb in the rain. "
    "The sprinter Jon Drake was sent home after he failed a blood test. Her team will share a prize of 90,000 euros. "
    "Next year's race will start on the coast."
)
CRASH = (
    "A cargo plane crashed into the sea off Port Lorne on Friday. The crash killed all three of the crew. "
    "Investigators blame the accident on faulty speed sensors, which had iced up. "
    "Relatives held a memorial service near the site of the crash. The navy is recovering wreckage from the crash."
)


@pytest.mark.parametrize(
    ("text", "query", "answer"), [(RACE, "doping", "blood test"), (CRASH, "what caused the crash?", "speed sensors")]
)
def test_a_query_finds_its_answer_by_meaning(text, query, answer):
    assert answer in cohorder.summarize(Document(text), query=query, sentences=2).text


def test_a_query_on_another_subject_says_so(run):
    asked = run("summarize", SAMPLE, "--query", "quantum chromodynamics")
    assert "No sentence seems to be about" in asked.stderr
    assert asked.stdout == run("summarize", SAMPLE).stdout
