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


@pytest.mark.parametrize("is_split_anew", [False, True])
def test_a_checkpoint_resumes(run, stored, is_split_anew):
    if is_split_anew:
        (stored / "rows.jsonl").write_text((stored / "rows.jsonl").read_text().replace("spoke.", "spoke .", 1))
    options = ("--encoder", "bilstm", "--width", 8, "--arch", "s-graph", "--epochs", 40, "--patience", 40)
    options += ("--validate-every", 20, "--batch-size", 4, "--whole", "--language", "en", "--glove", "glove.txt")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(stored)
        steps = run("train", "rows.jsonl", "-o", "model", "--resume", *options).stderr.splitlines()
    assert [line.partition(":")[0] for line in steps if line.startswith("Step")] == ["Step 160 of 160"]
    assert any("split sentences differently" in line for line in steps) == is_split_anew


def test_batch_output_is_carried_on(run, stored):
    begun = (stored / "out.jsonl").read_text()
    options = "--order", "source", "--language", "en"
    assert (
        "which model weights"
        in run("batch", "order", stored / "rows.jsonl", "-o", stored / "out.jsonl", *options).stderr
    )
    finished = (stored / "out.jsonl").read_text()
    assert finished.startswith(begun)
    assert [json.loads(line)["id"] for line in finished.splitlines()] == list(range(16))
