import json
import random

import pytest
import torch
from conftest import ROOT, SAMPLE, STORY
from safetensors.torch import load_file

import cohorder
from cohorder.analysis.parsing import Parse
from cohorder.architecture import ARCHITECTURES
from cohorder.options import Options
from cohorder.ordering.neural.inputs import Batch, prepare
from cohorder.ordering.neural.storage import load_model, save_model
from cohorder.reading.jsonl import read_rows
from cohorder.resources.locations import shipped
from cohorder.training import loop
from cohorder.training.data import hold_out, read_texts
from cohorder.training.sampling import draw
from cohorder.training.slim.distilling import distil
from cohorder.training.slim.pruning import pruned
from cohorder.training.standing.examples import InEnglish, reports_of, story_of
from cohorder.training.standing.loop import train as train_standing

STEPS = ["Gamma {} arrived.", "Alpha {} waited.", "Omega {} spoke.", "Delta {} left."]
ROWS = [{"sentences": [step.format(noun) for step in STEPS]} for noun in ("ships", "boats", "dogs", "cats") * 4]
TINY = ("--encoder", "bilstm", "--width", 16, "--batch-size", 4, "--whole", "--language", "en")


@pytest.fixture
def data(write):
    return write("train.jsonl", ROWS)


def test_a_network_learns_an_order_that_only_its_data_shows(run, data, tmp_path):
    options = (
        "--encoder-layers",
        1,
        "--width",
        32,
        "--epochs",
        8,
        "--batch-size",
        4,
        "--learning-rate",
        0.001,
        "--language",
        "en",
    )
    assert "validation tau 1.000" in run("train", data, "--val", data, "-o", tmp_path / "m", *options).stdout
    sentences = [step.format("cars") for step in STEPS]
    assert cohorder.order(sentences[::-1], model=tmp_path / "m", language="en").permutation == [3, 2, 1, 0]
    weights = load_file(tmp_path / "m" / "model.safetensors")
    assert {weight.dtype for weight in weights.values()} == {torch.float16}
    assert max(weight.shape[0] for weight in weights.values()) < 30_000


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_every_architecture_trains_and_loads(run, data, tmp_path, arch):
    run("train", data, "-o", tmp_path / "m", "--arch", arch, "--epochs", 1, *TINY)
    assert json.loads((tmp_path / "m" / "config.json").read_text())["architecture"]["arch"] == arch
    for order in ("neural", "ga"):
        assert sorted(cohorder.order(STORY, model=tmp_path / "m", order=order).permutation) == [0, 1, 2, 3, 4]


def test_resuming_gives_the_weights_of_an_unbroken_run(run, data, tmp_path, monkeypatch):
    options = (data, "--epochs", 3, "--validate-every", 5, *TINY)
    run("train", *options, "-o", tmp_path / "whole")
    learn = loop._Run._learn

    def learn_until_killed(self, batch, step, steps):
        if step == 7:
            raise KeyboardInterrupt
        learn(self, batch, step, steps)

    with monkeypatch.context() as patch:
        patch.setattr(loop._Run, "_learn", learn_until_killed)
        run("train", *options, "-o", tmp_path / "broken", status=130)
    assert "Add --resume" in run("train", *options, "-o", tmp_path / "broken", status=1).stderr
    assert (
        "other data or settings"
        in run("train", *options, "--seed", 1, "--resume", "-o", tmp_path / "broken", status=1).stderr
    )
    assert "Step 5 " not in run("train", *options, "--resume", "-o", tmp_path / "broken").stderr
    whole, resumed = (load_file(tmp_path / name / "checkpoint.safetensors") for name in ("whole", "broken"))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_training_stops_early(run, data, tmp_path):
    result = run("train", data, "-o", tmp_path / "m", "--epochs", 50, "--patience", 2, "--learning-rate", 1e-9, *TINY)
    assert result.stderr.count("validation tau") == 3
    assert "Stopped early" in result.stderr


def test_adapting_base_to_a_folder_of_texts(run, write, tmp_path):
    for number in range(3):
        write(f"texts/{number}.md", f"# Story {number}\n\n{' '.join(STORY)}")
    result = run("train", tmp_path / "texts", "--from", "base", "--epochs", 1, "-o", tmp_path / "m")
    assert "Step 0 of 1" in result.stderr
    assert cohorder.order(STORY[::-1], model=tmp_path / "m").permutation[0] == 4


def test_a_trained_network_can_change_its_entities_but_nothing_else(run, data, tmp_path):
    run("train", data, "-o", tmp_path / "a", "--epochs", 1, *TINY)
    further = "train", data, "--from", tmp_path / "a", "--epochs", 1, "-o", tmp_path / "b"
    assert "--width cannot be given" in run(*further, "--width", 16, status=2).stderr
    run(*further, "--entities", "referents")
    assert json.loads((tmp_path / "b" / "config.json").read_text())["architecture"]["entities"] == "referents"


def test_glove_vectors_start_the_bilstm(run, data, write, tmp_path):
    glove = write("glove.txt", "gamma 0.5 0.25 1\nalpha 1 2 3\n")
    run("train", data, "-o", tmp_path / "m", "--glove", glove, "--epochs", 0.1, "--learning-rate", 1e-9, *TINY)
    assert [0.5, 0.25, 1] in load_file(tmp_path / "m" / "model.safetensors")["encoder.words.weight"].tolist()
    assert "as GloVe vectors" in run("train", data, "-o", tmp_path / "n", "--glove", data, *TINY, status=1).stderr


def test_samples_are_openings_runs_and_subsets_with_gaps():
    samples = [draw(20, random.Random(seed)) for seed in range(200)]
    assert all(sample == sorted(set(sample)) for sample in samples)
    kinds = {(sample[0] == 0, sample[-1] - sample[0] + 1 == len(sample)) for sample in samples}
    assert len(kinds) == 4


@pytest.mark.parametrize("resume", [[], ["--resume"]])
def test_someone_elses_config_is_not_replaced(run, data, write, resume):
    config = write("app/config.json", "mine")
    assert "already holds a config.json" in run("train", data, "-o", config.parent, *resume, *TINY, status=1).stderr
    assert [path.read_text() for path in config.parent.iterdir()] == ["mine"]


def test_no_text_is_held_out_and_trained_on(write):
    path = write("rows.jsonl", [{"sentences": [f"Boat {number} came.", "It left."]} for number in range(13)])
    training, validation = hold_out(read_texts([path, path], Options(language="en")))
    assert (len(training), len(validation)) == (22, 2)
    assert not any(text in training for text in validation)


def test_rows_of_empty_sentences_train_nothing(run, write, tmp_path):
    rows = write("rows.jsonl", [{"sentences": ["", " ", "." * number]} for number in range(20)])
    assert "at least two texts" in run("train", rows, "-o", tmp_path / "m", *TINY, status=1).stderr


def test_rows_of_another_language_are_skipped(write):
    path = write("rows.jsonl", [{"language": "fr", "text": "Il pleut."}, {"language": "en", "text": "Rain fell."}])
    assert read_texts([path], Options(language="en")) == [["Rain fell."]]


def test_a_slim_copy_learns_the_whole_models_answers_and_can_be_stored(tmp_path):
    whole = load_model(shipped("base"))
    texts = [path.read_text(encoding="utf-8").split(". ")[:8] for path in sorted(SAMPLE.glob("*.txt"))]
    paragraphs = [prepare(each, [Parse()] * len(each), whole.tokenizer, whole.architecture) for each in texts]
    batch = Batch(paragraphs, torch.device("cpu"))

    def error(model):
        return (model.network(batch).precedence - whole.network(batch).precedence).abs().max().item()

    slim = pruned(whole, [batch], heads=2, neurons=16)
    assert error(pruned(whole, [batch], heads=12, neurons=256)) < error(slim) / 2
    first, *_, last = distil(slim.network, whole.network, [batch] * 8, steps=8, rate=1e-4)
    assert last < first
    save_model(slim, tmp_path, {})
    assert error(load_model(tmp_path)) == pytest.approx(error(slim), abs=0.05)


def test_a_standing_network_learns_the_labels_of_its_stories():
    rows = list(read_rows(ROOT / "corpora" / "written" / "archives-train.jsonl", dict))[:2]
    stories = [story_of(row, reports_of(row, InEnglish("minilm"))) for row in rows]
    network = train_standing(stories * 12)
    for row, story in zip(rows, stories, strict=True):
        opens, _, outcome, outdated, recap, core = network(story.inputs).argmax(dim=0).tolist()
        assert (opens in row["opens"], outcome in row["outcome"], str(outdated) in row["outdated"]) == (True,) * 3
        assert (recap in row["recaps"], any(core in fact for fact in row["core"])) == (True, True)


def test_a_shortlist_is_read_within_its_whole_articles():
    first = "A dam burst above Vessen.  Soldiers   came. The town was flooded."
    documents = [{"text": first, "date": "2021-05-03"}, {"text": "It rained. The search ended.", "date": "2021-06-20"}]
    row = {"whole": True, "documents": documents, "sentences": [[0, 0, 25], [0, 44, 65], [1, 11, 28]]}
    reports = reports_of(row, InEnglish("minilm"))
    assert reports.texts == ["A dam burst above Vessen.", "The town was flooded.", "The search ended."]
    assert reports.places.tolist() == [0, 2, 1]
