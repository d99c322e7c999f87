"""Words such as "today" get the right date, or none."""

import datetime
import json
import os
import subprocess

import pytest
from conftest import COMMAND
from hypothesis import given
from hypothesis import strategies as st

import cohorder
from cohorder import Document
from cohorder.analysis.figures import figures
from cohorder.analysis.times.resolving import mentions, resolve
from cohorder.options import LANGUAGES

TUESDAY = datetime.date(2005, 7, 12)


def dates_in(text, language="en", today=TUESDAY):
    [found] = resolve([(text, today)], language)
    return {text[mention.start : mention.end]: period.iso for mention, period in found}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police searched six houses today.", {"today": "2005-07-12"}),
        ("Yesterday the council met, and it votes tomorrow.", {"Yesterday": "2005-07-11", "tomorrow": "2005-07-13"}),
        ("A barge struck the pier last night.", {"last night": "2005-07-11"}),
        ("The bridge closed on Monday.", {"Monday": "2005-07-11"}),
        ("The bridge will reopen on Monday.", {"Monday": "2005-07-18"}),
        ("The mayor said on Tuesday that nobody was hurt.", {"Tuesday": "2005-07-12"}),
        ("Divers found two cracks on Friday.", {"Friday": "2005-07-08"}),
        ("Divers found two cracks on Thursday.", {"Thursday": "2005-07-07"}),
        ("The council is expected to vote on Friday.", {"Friday": "2005-07-15"}),
        ("The ferry was launched last Thursday.", {"last Thursday": "2005-07-07"}),
        ("Work began last week and will end next month.", {"last week": "2005-07", "next month": "2005-08"}),
        ("The pier was inspected last year.", {"last year": "2004"}),
        ("The ferry sank three days ago.", {"three days ago": "2005-07-09"}),
        ("The pier was inspected in March.", {"March": "2005-03"}),
        ("The trial will begin on February 6.", {"February 6": "2006-02-06"}),
        ("The pier was built in May of last year.", {"May of last year": "2004-05"}),
        ("The bridge opened on Monday, 4 July 1955.", {}),
        ("The story was reported by USA Today.", {}),
        ("The market is held every Friday.", {}),
        ("Prime Minister Theresa May visited the town.", {}),
        ("The form was dated 31 June.", {}),
    ],
)
def test_english_times(text, expected):
    assert dates_in(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "Fermé hier, le pont rouvre aujourd’hui.", {"hier": "2005-07-11", "aujourd’hui": "2005-07-12"}),
        ("fr", "Il a fermé avant-hier, et non vendredi.", {"avant-hier": "2005-07-10"}),
        ("de", "Gestern Morgen wurde die Brücke gesperrt.", {"Gestern": "2005-07-11"}),
        ("es", "El puente cerró el lunes por la mañana.", {"lunes": "2005-07-11"}),
        ("zh", "大桥昨天关闭。", {"昨天": "2005-07-11"}),
        ("hi", "पुल कल बंद हुआ।", {}),
    ],
)
def test_times_in_other_languages(language, text, expected):
    assert dates_in(text, language) == expected


def test_a_week_is_given_as_the_month_or_year_that_holds_it():
    text = "The council met last week."
    assert dates_in(text, today=datetime.date(2005, 7, 5)) == {"last week": "2005"}
    [sentence] = cohorder.summarize(Document(text, date="2005-01-05")).sentences
    assert sentence.times == ()


@given(st.dates(), st.sampled_from(LANGUAGES), st.sampled_from(["last", "next", "this", "LAST"]))
def test_any_date_gives_readings_in_order(today, language, which):
    text = f"Today, hier, 昨天, Feb. 29, {which} Monday, {which} weekend, {which} year, {which} May, 99 years ago."
    for mention in mentions(text, today, language):
        assert mention.past.first <= mention.future.first
        assert text[mention.start : mention.end].strip()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Twenty-one died, and a dozen are missing.", [21, 12]),
        ("It cost 6.4 million euros, or $7m.", [6_400_000, 7_000_000]),
        ("222,570 or 222 570 or 1,5", [222_570, 222_570, 1.5]),
        ("One of them took the A380.", []),
    ],
)
def test_figures_are_compared_by_value(text, values):
    assert [each.value for each in figures(text, "en")] == values


@pytest.fixture
def reports(write, tmp_path):
    write("news/2005-07-12.txt", "Police raided six houses in Dunmore today in a hunt for the harbour arsonist.")
    write("news/2005-07-21.txt", "A Dunmore court yesterday jailed Ivor Penn, 41, for setting fire to the harbour.")
    return tmp_path / "news"


def test_a_timeline_shows_each_sentence_after_its_date(run, reports):
    assert run("summarize", reports, "--timeline").stdout.splitlines() == [
        "12 July 2005: Police raided six houses in Dunmore today [12 July 2005] in a hunt for the harbour arsonist.",
        "21 July 2005: A Dunmore court yesterday [20 July 2005] jailed Ivor Penn, 41, for setting fire to the harbour.",
    ]


def test_a_pipe_gets_unchanged_sentences_and_json_the_times(run, reports):
    piped = run("summarize", reports)
    assert sorted(piped.stdout.splitlines()) == sorted(path.read_text() for path in reports.iterdir())
    assert "--timeline" in piped.stderr
    first = json.loads(run("summarize", reports, "--order", "source", "--format", "json").stdout)["sentences"][0]
    assert (first["date"], first["page"], first["section"], first["url"]) == ("2005-07-12", None, None, None)
    assert first["times"] == [{"text": "today", "start": 36, "end": 41, "date": "2005-07-12"}]


@pytest.mark.parametrize("format_name", ["markdown", "html"])
def test_pages_show_dates_only_if_the_sources_span_days(run, reports, format_name):
    assert "[20 July 2005" in run("summarize", reports, "--format", format_name).stdout
    (reports / "2005-07-21.txt").rename(reports / "2005-07-14.txt")
    assert "[13 July 2005" not in run("summarize", reports, "--format", format_name).stdout


def test_a_terminal_shows_dates(reports):
    ours, theirs = pytest.importorskip("pty").openpty()
    subprocess.run([*COMMAND, "summarize", reports, "--order", "source", "-q"], stdout=theirs, check=True)
    assert "yesterday [20 July 2005]" in os.read(ours, 4_096).decode()
    os.close(ours)
    os.close(theirs)


def test_a_timeline_puts_the_undated_last_and_says_if_all_are(run, write, reports):
    note = write("news/a-note.txt", "The Dunmore harbour fire destroyed two warehouses and a fishing boat.")
    assert run("summarize", reports, "--timeline").stdout.splitlines()[-1] == f"Undated: {note.read_text()}"
    alone = run("summarize", note, "--timeline")
    assert (alone.stdout.strip(), "no timeline" in alone.stderr) == (note.read_text(), True)
