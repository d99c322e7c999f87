"""No command overwrites what it was not asked to, or passes what it should fail."""

import gzip
import json
import logging
import os
import subprocess

import pytest
from conftest import COMMAND, STORY

import cohorder
from cohorder import CohorderError, Document
from cohorder.analysis import parsing
from cohorder.ordering.rules import RuleOrderer

TEXT = " ".join(STORY)


@pytest.mark.parametrize(
    "arguments",
    [
        "summarize docs/a.txt -o docs/a.txt",
        "summarize docs -o docs/a.txt",
        "summarize docs -o link.txt",
        "order - --sources docs -o docs/a.txt",
        "score docs/a.txt -o ./docs/../docs/a.txt",
        "evaluate order docs/a.txt -o docs/a.txt",
        "order docs/a.txt --format json -o docs/a.txt",
        "order docs/a.txt -o docs/a.txt",
    ],
)
def test_an_input_is_not_written_over(run, write, tmp_path, monkeypatch, arguments):
    paragraphs = f"{STORY[0]} {STORY[1]}\n\n{STORY[2]} {STORY[3]}\n"
    path = write("docs/a.txt", paragraphs)
    (tmp_path / "link.txt").symlink_to(path)
    monkeypatch.chdir(tmp_path)
    assert "another -o" in run(*arguments.split(), stdin=TEXT, status=1).stderr
    assert path.read_text() == paragraphs


@pytest.mark.parametrize(("name", "text"), [("a.txt", "{} {}"), ("a.md", "# T\n\n- *{}*\n- {}\n\nEnd.\n")])
def test_order_may_write_over_its_input_if_nothing_is_lost(run, write, name, text):
    path = write(name, text.format(STORY[1], STORY[0]))
    run("order", path, "-o", path)
    assert path.read_text().index(STORY[0]) < path.read_text().index(STORY[1])


@pytest.mark.parametrize("command", ["summarize", "order", "score"])
def test_a_read_only_file_is_not_replaced(run, write, command):
    path = write("kept.txt", "mine")
    path.chmod(0o444)
    assert "read-only" in run(command, "-", "-o", path, stdin=TEXT, status=1).stderr
    assert path.read_text() == "mine"


def test_a_log_keeps_its_lines_and_closed_errors_stay_out_of_it(write):
    log = write("log", "earlier\n")
    command = [*COMMAND, "order", write("a.txt", "Rain fell."), "--order", "source", "--format", "json"]
    with log.open("a") as stream:
        subprocess.run(["sh", "-c", '"$@" -o /dev/stdout 2>&-', "sh", *command], stdout=stream, check=True)
    earlier, line = log.read_text().splitlines()
    assert (earlier, json.loads(line)["text"]) == ("earlier", "Rain fell.")


def test_a_gate_fails_into_a_closed_pipe(write):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "score", write("a.txt", TEXT), "--fail-under", "flow=0.999"]
    assert subprocess.run(command, stdout=writer, stderr=writer).returncode == 1
    os.close(writer)


@pytest.mark.parametrize("floors", [("0.999", "0.01"), ("0.01", "0.999")])
def test_every_floor_holds(run, floors):
    gates = [part for floor in floors for part in ("--fail-under", f"flow={floor}")]
    assert "under 0.999" in run("score", "-", *gates, stdin=TEXT, status=1).stderr


def test_rows_with_one_id_are_two_sources(write):
    paths = [write(f"{name}.jsonl", [{"id": 1, "text": text}]) for name, text in zip("ab", STORY[::2], strict=False)]
    assert sorted(cohorder.summarize(paths, cite=True, sentences=2).citations) == [f"{path}#1" for path in paths]
    assert [each.name for each in cohorder.read([Document("Rain.", "x"), Document("Sun.", "x")])] == ["x", "x (2)"]


@pytest.mark.parametrize(
    "arguments",
    ["order --population 1000000000", f"batch score in -o out --jobs {'9' * 25}", f"order --seed {'9' * 25}"],
)
def test_absurd_numbers_are_wrong_usage(run, arguments):
    assert run(*arguments.split(), stdin=TEXT, status=2).stdout == ""


def test_too_many_rows_are_refused(write):
    with pytest.raises(CohorderError, match="1,000,000 rows"):
        cohorder.read(write("rows.jsonl.gz", gzip.compress(b'{"text": "a"}\n' * 4_000_000, 1)))


def test_the_api_takes_what_its_manual_shows(write, caplog):
    assert cohorder.order(STORY[::-1], write("a.txt", TEXT), order="source").text.split("\n") == STORY
    for wrong in ({"query": 5}, {"metric": 5}, {"model": 5}):
        with pytest.raises(CohorderError):
            cohorder.summarize(Document(TEXT), **wrong)
    with caplog.at_level(logging.INFO, "cohorder"):
        cohorder.order(STORY, order="source", words=3)
    assert caplog.messages == ["words does not apply to `order`, so it has no effect."]


def test_the_signature_names_what_was_really_used(write, monkeypatch, tmp_path):
    assert "|judge:" not in cohorder.order(STORY).signature
    assert "|judge:" in cohorder.order(STORY, model="large").signature
    first, second = (
        cohorder.score(STORY, embedder=write(f"{number}/glove.txt", f"bakery 1 {number}\nfire 2 1\n")).signature
        for number in (1, 2)
    )
    assert first != second
    write("en_core_web_sm/__init__.py", "")
    write("en_core_web_sm/en_core_web_sm-3.7.1/config.cfg", "")
    monkeypatch.syspath_prepend(tmp_path)
    assert parsing.pipeline_release("en") == "en_core_web_sm-3.7.1"


def test_an_order_that_is_no_permutation_is_never_printed(run, monkeypatch):
    monkeypatch.setattr(RuleOrderer, "order", lambda self, draft: [0, 1, 1, 3, 4])
    result = run("order", "--order", "source", stdin=TEXT, status=1)
    assert (result.stdout, "impossible result" in result.stderr) == ("", True)
