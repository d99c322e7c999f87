"""The names that programs rely on: flags, statuses, JSON fields and the Python API."""

import dataclasses
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pytest
import torch
from conftest import SAMPLE, STORY, spawn

import cohorder
from cohorder import CohorderError, Document, api
from cohorder.options import OPTION_NAMES
from cohorder.resources.locations import shipped

TEXT = " ".join(STORY)


def test_json_fields(run):
    summary = json.loads(run("summarize", SAMPLE, "--format", "json").stdout)
    assert list(summary)[:7] == ["text", "order", "sentences", "scores", "scores_before", "signature", "coverage"]
    assert list(summary)[7:] == ["doubts", "title", "mixed", "nothing_new"]
    sentence = list(summary["sentences"][0])
    assert sentence[:5] == ["text", "source", "start", "end", "salience"]
    assert sentence[5:] == ["date", "title", "url", "page", "section", "speaker", "first_person", "times", "metadata"]
    assert summary == cohorder.summarize([SAMPLE]).to_dict()
    assert summary["scores_before"] == cohorder.summarize(SAMPLE, order="rank").scores.to_dict()

    ordering = json.loads(run("order", "--format", "json", stdin=TEXT).stdout)
    assert list(ordering)[:7] == ["text", "order", "permutation", "sentences", "scores", "scores_before", "signature"]
    assert list(ordering)[7:] == ["confidence", "unsure", "doubtful_changes"]
    assert ordering["scores_before"] == {"coherence": cohorder.score(TEXT).coherence, "flow": None}

    score = json.loads(run("score", "-", "--format", "json", stdin=TEXT).stdout)
    assert {"source", "coherence", "flow", "sentences", "transitions", "signature"} <= set(score)
    assert {"entity_overlap", "cosine", "similarity", "flow"} <= set(score["transitions"][0])


def test_every_option_is_a_typed_keyword():
    hints = [
        get_type_hints(each, {"Sources": object, **vars(api)})["options"]
        for each in (api.summarize, api.order, api.score)
    ]
    keywords = [set(get_args(hint)[0].__annotations__) for hint in hints]
    assert set.union(*keywords) | {"each"} == set(OPTION_NAMES)
    assert [("words" in each, "unit" in each) for each in keywords] == [(True, False), (False, True), (False, False)]


def test_the_result_alone_is_on_standard_output(run):
    summary = run("summarize", SAMPLE)
    assert summary.stderr.splitlines()[-1].startswith("Used ")
    assert run("order", "--lines", "--order", "source", "--quiet", stdin=summary.stdout).output == summary.stdout


def test_a_summary_ends_with_what_to_act_on(run):
    summary = cohorder.summarize(SAMPLE)
    dates = sorted(Path(sentence.source).name[:10] for sentence in summary.sentences)
    used = len(set(dates))
    assert summary.to_dict()["coverage"] == {"used": used, "read": 5, "first_date": dates[0], "last_date": dates[-1]}
    closing = run("summarize", SAMPLE).stderr
    assert f"Used {used} of 5 sources, dated {dates[0]} to {dates[-1]}." in closing
    assert closing.endswith(f"Coherence probability {summary.scores.coherence:.3f}.\n")
    assert " before, " not in closing
    assert " before, " in run("summarize", SAMPLE, "--explain").stderr


def test_a_fault_that_cannot_be_avoided_is_named(run):
    text = "He said that the work would take three months."
    assert [(each.sentence, each.kind) for each in cohorder.summarize(Document(text)).doubts] == [(0, "stranded")]
    assert "Check sentence 1: it may depend on" in run("summarize", "-", stdin=text).stderr
    assert "doubt" not in run("summarize", "-", "--extractor", "sumy-lexrank", stdin=text).stderr


def test_several_files_give_a_table_or_a_line_each(run, write):
    files = [write("a.txt", TEXT), write("b.txt", "Rain fell.")]
    header, first, second, _, legend = run("score", *files).stdout.splitlines()
    assert header.split() == ["source", "sentences", "coherence", "flow", "band", "faults"]
    assert (first.split()[1], second.split()[1:]) == ("5", ["1", "null", "null", "null", "0"])
    assert "blind to direction" in legend
    assert [
        json.loads(line)["source"] for line in run("score", *files, "--format", "json").stdout.splitlines()
    ] == list(map(str, files))


def test_citations(run):
    body, references = run("summarize", SAMPLE, "--cite", "--sentences", 3).stdout.split("\n\n")
    for line, sentence in zip(body.splitlines(), cohorder.summarize(SAMPLE, sentences=3).sentences, strict=True):
        assert f"{line.removeprefix(sentence.text).strip()} {sentence.source} (" in references


def test_markdown_breaks_where_the_topic_turns(run):
    bridge = [
        f"The harbour bridge in Varde carried {n} lorries and {n} cars across the river on day {n} of the trial."
        for n in range(4)
    ]
    otters = [
        f"A family of {n} otters was seen eating fish and playing in the reeds by the weir this spring."
        for n in range(3)
    ]
    printed = run("order", "--order", "source", "--format", "markdown", stdin=" ".join(bridge + otters)).stdout
    assert printed == f"{' '.join(bridge)}\n\n{' '.join(otters)}\n"


def test_the_output_files_ending_chooses_the_format(run, tmp_path):
    assert run("order", "-o", tmp_path / "out.json", stdin=TEXT).stdout == ""
    assert json.loads((tmp_path / "out.json").read_text())["order"] == "neural"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("summarize nowhere", 1, "Error: nowhere does not exist."),
        ("summarize {empty}", 1, "is empty."),
        ("score {empty}", 1, "is a folder, not a file."),
        ("order --model nowhere", 1, "There is no model 'nowhere'."),
        ("order -o nowhere/out.txt", 1, "the folder nowhere does not exist."),
        ("order --order best", 2, "Unknown order 'best'. Choose from: neural, ga,"),
        ("order --ga --neural", 2, "Give only one of --order, --ga and --neural."),
        ("order --neural --preset sumg1", 2, "--preset is for the genetic orderer"),
        ("order --fitness entity=high", 2, "Cannot read 'entity=high'"),
        ("order --fitness entity=nan", 2, "finite weights"),
        ("order --fitness colour=1", 2, "Unknown fitness feature 'colour'"),
        ("order --language xx", 2, "Unknown language 'xx'"),
        ("order --encoding hex", 2, "Unknown encoding 'hex'"),
        ("order --format pdf", 2, "choose from text, json"),
        ("summarize - --words 9 --ratio 0.5", 2, "Give only one of --words, --sentences and --ratio."),
        ("summarize - --ratio nan", 2, "--ratio must be between 0 and 1."),
        ("score - --fail-under flow", 2, "Write it as flow=0.5."),
        ("download everything", 2, "Unknown model 'everything'"),
    ],
)
def test_errors(run, tmp_path, arguments, status, message):
    result = run(*arguments.format(empty=tmp_path).split(), stdin=TEXT, status=status)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_device_that_is_not_there(run, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "no CUDA device" in run("order", "--device", "cuda", stdin=TEXT, status=1).stderr


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("model.safetensors", lambda data: data[:1000], "is damaged"),
        ("model.safetensors", None, "model.safetensors is missing"),
        ("config.json", lambda data: data[:40], "is damaged"),
        ("config.json", lambda data: data.replace(b'"width": 256', b'"width": 64'), "is damaged"),
        ("config.json", lambda data: data.replace(b'"format_version": 1', b'"format_version": 9'), "newer cohorder"),
    ],
)
def test_a_damaged_model(run, tmp_path, file, damage, message):
    path = shutil.copytree(shipped("base"), tmp_path / "model") / file
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    error = run("order", "--model", path.parent, stdin=TEXT, status=1).stderr
    assert message in error
    assert len(error.splitlines()) <= 2


def test_debug_shows_the_traceback():
    assert "Traceback" in spawn("summarize", "nowhere", env={"COHORDER_DEBUG": "1"}).stderr


def test_order_on_a_terminal_shows_usage():
    leader, follower = pytest.importorskip("pty").openpty()
    result = spawn("order", stdin=follower, timeout=60)
    os.close(leader), os.close(follower)
    assert result.returncode == 2
    assert result.stderr.startswith("Usage: cohorder order")


def test_progress_is_drawn_on_a_terminal():
    leader, follower = pytest.importorskip("pty").openpty()
    code = "from cohorder.cli.terminal import reporting; import cohorder, sys\n"
    code += "with reporting(False): cohorder.read(sys.argv[1])"
    subprocess.run(
        [sys.executable, "-c", code, SAMPLE], stderr=follower, env=os.environ | {"TERM": "xterm"}, check=True
    )
    assert b"of 5 files" in os.read(leader, 10_000)


def imported_by(*arguments):
    lines = spawn(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time")}


@pytest.mark.parametrize(
    "arguments", [["--help"], ["--version"], ["train", "--help"], ["summarize", "x", "--words", "0"]]
)
def test_help_imports_nothing_heavy(arguments):
    modules = imported_by(*arguments)
    assert "typer" in modules
    assert not modules & {"torch", "numpy", "spacy", "scipy"}


def test_the_default_path_leaves_the_papers_variants_unimported():
    modules = imported_by("summarize", SAMPLE)
    assert "torch" in modules
    assert not modules & {"transformers", "sentence_transformers", "nltk", "sumy", "deap", "sklearn", "huggingface_hub"}
    assert "cohorder.ordering.neural.baselines" not in modules


def test_shell_completion():
    words = {"_COHORDER_COMPLETE": "complete_bash", "COMP_WORDS": "cohorder order --order ch", "COMP_CWORD": "3"}
    assert spawn(env=words).stdout.split() == ["chronological"]


def test_the_library_is_silent_and_leaves_random_state_alone(capfd, tmp_path):
    model = shutil.copytree(shipped("base"), tmp_path / "fresh")
    states = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    result = cohorder.summarize(
        [SAMPLE, Document("Rain fell.")], order="ga", model=model, extractor="mrmr", sentences=99
    )
    assert (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()) == states
    assert capfd.readouterr() == ("", "")
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.text = ""


@pytest.mark.parametrize(
    "call",
    [
        lambda: cohorder.order([]),
        lambda: cohorder.order(None),
        lambda: cohorder.score(["Fine.", 3]),
        lambda: cohorder.score(" "),
        lambda: cohorder.summarize([]),
        lambda: cohorder.summarize(TEXT * 5),
        lambda: cohorder.summarize([Document("")]),
        lambda: cohorder.summarize(SAMPLE, words="many"),
        lambda: cohorder.summarize(SAMPLE, colour="red"),
        lambda: Document(b"bytes"),
        lambda: Document("Fine.", date="03/04/2025"),
    ],
)
def test_the_library_raises_its_own_error(call):
    with pytest.raises(CohorderError):
        call()


def test_help_lists_options_under_headings(run):
    sections = dict(part.split(":\n", 1) for part in run("summarize", "--help").stdout.split("\n\n") if ":\n" in part)
    assert "--words" in sections["Length and content"]
    assert "--population" in sections["Genetic search"]
    assert "--quiet" in sections["Other options"]
