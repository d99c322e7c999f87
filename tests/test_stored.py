"""What format version 1 stored must open in every later release. Never regenerate tests/stored/1."""

import json
import shutil
from pathlib import Path

import pytest

import cohorder

STORED = Path(__file__).parent / "stored" / "1"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_a_model_folder_gives_the_order_that_it_learned():
    sentences = ["Omega dogs spoke.", "Gamma dogs arrived.", "Alpha dogs waited."]
    assert cohorder.order(sentences, model=STORED / "model", language="en").permutation == [1, 2, 0]


def test_a_checkpoint_resumes(run, stored):
    options = ("--encoder", "bilstm", "--width", 8, "--arch", "s-graph", "--epochs", 40, "--patience", 40)
    options += ("--validate-every", 20, "--batch-size", 4, "--whole", "--language", "en", "--glove", "glove.txt")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(stored)
        steps = run("train", "rows.jsonl", "-o", "model", "--resume", *options).stderr.splitlines()
    assert [line.partition(":")[0] for line in steps] == ["Step 160 of 160"]


def test_batch_output_is_carried_on(run, stored):
    begun = (stored / "out.jsonl").read_text()
    run("batch", "order", stored / "rows.jsonl", "-o", stored / "out.jsonl", "--order", "source", "--language", "en")
    finished = (stored / "out.jsonl").read_text()
    assert finished.startswith(begun)
    assert [json.loads(line)["id"] for line in finished.splitlines()] == list(range(16))
