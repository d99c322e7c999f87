import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from conftest import COMMAND, STORY, spawn

import cohorder
from cohorder import CohorderError
from cohorder.batch.executors import in_order
from cohorder.pipeline.rows import TASKS, Task
from cohorder.reporting import Collector, reporting_to
from cohorder.resources.locations import shipped

ROWS = [{"id": n, "sentences": [f"Boat {n} reached Varde.", *STORY[n % 3 : n % 3 + 3]]} for n in range(60)]
SMALL_CHUNKS = ("--chunk-size", "4")


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


@pytest.fixture
def local(run, write, tmp_path):
    """An input, and what an unbroken run in one process makes of it."""
    source = write("in.jsonl", ROWS)
    run("batch", "order", source, "-o", tmp_path / "local.jsonl", "--jobs", 1, *SMALL_CHUNKS)
    return source, (tmp_path / "local.jsonl").read_text()


def test_bad_rows_become_error_rows_and_the_rest_go_on(run, write, tmp_path):
    lines = [
        json.dumps({"id": "a", "text": " ".join(STORY)}),
        "{broken",
        "[1]",
        '{"id": "d", "text": ""}',
        "",
        '{"sentences": ["Rain fell."]}',
    ]
    source = write("in.jsonl.gz", gzip.compress("\n".join(lines).encode() + b'\n{"text": "caf\xe9"}'))
    assert "6 rows, with 4 errors" in run("batch", "score", source, "-o", tmp_path / "out.jsonl").stderr
    rows = rows_of(tmp_path / "out.jsonl")
    assert [(row["id"], "error" in row) for row in rows] == [
        ("a", False),
        (2, True),
        (3, True),
        ("d", True),
        (6, False),
        (7, True),
    ]
    assert rows[0]["coherence"] == pytest.approx(cohorder.score(STORY).coherence, abs=1e-5)
    assert rows[0]["flow"] == pytest.approx(cohorder.score(STORY).flow, abs=0.01)


def test_a_row_that_fails_late_spoils_no_other(run, write, tmp_path):
    documents = [
        {"id": "x", "text": "Rain fell.", "date": "2025-03-04"},
        {"id": "y", "text": "Winds rose.", "date": "2025-03-01"},
    ]
    source = write("in.jsonl", [{"id": 1, "text": STORY[0]}, {"id": 2, "documents": documents}])
    run("batch", "summarize", source, "-o", tmp_path / "out.jsonl", "--words", 5, "--order", "chronological")
    first, second = rows_of(tmp_path / "out.jsonl")
    assert "No sentence fits" in first["error"]
    assert [each["source"] for each in second["sentences"]] == ["y", "x"]


def test_a_missing_model_stops_the_run(run, write, tmp_path):
    run("batch", "order", write("in.jsonl", ROWS), "-o", tmp_path / "out.jsonl", "--model", "nowhere", status=1)
    assert not (tmp_path / "out.jsonl").exists()


def test_rows_are_as_the_api_gives_them(local):
    rows = [json.loads(line) for line in local[1].splitlines()]
    assert [row["id"] for row in rows] == list(range(60))
    assert [row["permutation"] for row in rows[:8]] == [
        cohorder.order(row["sentences"]).permutation for row in ROWS[:8]
    ]


def test_the_number_of_threads_changes_no_digit(write, tmp_path, monkeypatch):
    monkeypatch.delenv("MKL_CBWR")
    monkeypatch.setenv("OMP_WAIT_POLICY", "PASSIVE")  # spinning threads crawl while other tests have the cores
    source, outputs = write("in.jsonl", ROWS), {threads: tmp_path / f"{threads}.jsonl" for threads in "12"}
    for threads, output in outputs.items():
        spawn("batch", "order", source, "-o", output, "--jobs", 1, *SMALL_CHUNKS, env={"OMP_NUM_THREADS": threads})
    assert outputs["1"].read_text() == outputs["2"].read_text()
    assert lines_in(outputs["1"]) == len(ROWS)


def test_after_a_kill_the_same_command_carries_on(run, local, tmp_path):
    (source, expected), output = local, tmp_path / "out.jsonl"
    arguments = ["batch", "order", source, "-o", output, *SMALL_CHUNKS]
    with subprocess.Popen([*COMMAND, *arguments, "--jobs", "2"]) as process:
        wait_for(lambda: lines_in(output) >= 8)
        process.kill()
    os.truncate(output, len("".join(expected.splitlines(keepends=True)[:6]).encode()) + 20)
    assert "already has 6 rows of 60" in run(*arguments, "--jobs", 1).stderr
    assert output.read_text() == expected


def test_another_runs_output_is_never_continued(run, write, tmp_path):
    source, output = write("in.jsonl", ROWS[:2]), tmp_path / "out.jsonl"
    run("batch", "order", source, "-o", output)
    made = output.read_text()
    assert "with other options" in run("batch", "order", source, "-o", output, "--seed", 1, status=1).stderr
    assert "by another command" in run("batch", "score", source, "-o", output, status=1).stderr
    assert "from other input" in run("batch", "order", write("more.jsonl", ROWS[:3]), "-o", output, status=1).stderr
    assert "one of the inputs" in run("batch", "order", source, "-o", source, status=1).stderr
    assert (
        "says what it was made from" in run("batch", "order", source, "-o", write("notes.txt", "mine"), status=1).stderr
    )
    assert (output.read_text(), (tmp_path / "notes.txt").read_text()) == (made, "mine")


def test_a_wrong_feature_is_wrong_usage(run, write, tmp_path):
    run("batch", "order", write("in.jsonl", ROWS), "-o", tmp_path / "out.jsonl", "--fitness", "entty=1", status=2)
    assert not (tmp_path / "out.jsonl").exists()


def test_an_id_that_cannot_be_written_spoils_one_row(run, write, tmp_path):
    source = write("in.jsonl", '{"id": 1e999, "text": "Rain fell."}\n{"id": 2, "text": "Rain fell."}')
    run("batch", "score", source, "-o", tmp_path / "out.jsonl")
    assert [(row["id"], "error" in row) for row in rows_of(tmp_path / "out.jsonl")] == [(1, True), (2, False)]


@pytest.fixture
def upset(run, write, tmp_path, monkeypatch):
    """Runs a batch in whose second chunk something happens; then runs it again."""
    source, output = write("in.jsonl", ROWS[:8]), tmp_path / "out.jsonl"
    arguments = "batch", "order", source, "-o", output, "--order", "source", "--jobs", 1, *SMALL_CHUNKS
    prepare, order = TASKS["order"]

    def attempt(happening):
        def upset_order(texts, options):
            if any("Boat 5" in text.sentences[0].text for text in texts):
                happening(source)
            return order(texts, options)

        with monkeypatch.context() as patch:
            patch.setitem(TASKS, "order", Task(prepare, upset_order))
            message = run(*arguments, status=1).stderr
        assert lines_in(output) == 4
        write("in.jsonl", ROWS[:8])
        run(*arguments)
        assert [(row["id"], "error" in row) for row in rows_of(output)] == [(number, False) for number in range(8)]
        return message

    return attempt


@pytest.mark.parametrize("error", [MemoryError("no memory"), RuntimeError("CUDA error: out of memory")])
def test_a_failing_machine_stops_the_run_and_marks_no_row(upset, error):
    def fail(source):
        raise error

    assert "memory" in upset(fail)


def test_an_input_that_shrinks_is_an_error(upset):
    assert "changed during the run" in upset(lambda source: os.truncate(source, 100))


def test_other_weights_are_refused_on_resuming(run, write, tmp_path):
    model, output = shutil.copytree(shipped("base"), tmp_path / "model"), tmp_path / "out.jsonl"
    arguments = "batch", "order", write("in.jsonl", ROWS[:2]), "-o", output, "--model", model
    run(*arguments)
    weights = model / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-2] + b"\0\1")
    assert "other model weights" in run(*arguments, status=1).stderr


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's process and address, a way to start a worker, and a way to start any other process."""
    pytest.importorskip("distributed")
    address_file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        dask = (sys.executable, "-m", "dask")
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        impatient = ("env", "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES=1")
        scheduler = start(*impatient, *dask, "scheduler", *loopback, "--port", "0", "--scheduler-file", address_file)
        wait_for(lambda: address_file.exists() and address_file.read_text().rstrip().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        yield (
            scheduler,
            address,
            lambda: start(*dask, "worker", address, *loopback, "--nthreads", "1", "--no-nanny"),
            start,
        )


def test_a_cluster_that_loses_a_worker_gives_the_local_output(local, cluster, tmp_path):
    (source, expected), output = local, tmp_path / "out.jsonl"
    _, address, start_worker, start = cluster
    workers = [start_worker() for _ in range(2)]
    batch = start(*COMMAND, "batch", "order", source, "-o", output, "--scheduler", address, *SMALL_CHUNKS)
    wait_for(lambda: lines_in(output) >= 4 or batch.poll() is not None)
    workers[0].kill()
    assert lines_in(output) < len(ROWS)
    assert batch.wait(180) == 0
    assert output.read_text() == expected


def test_a_cluster_whose_workers_and_then_scheduler_die(cluster):
    scheduler, address, start_worker, _ = cluster
    first = start_worker()

    class Replacing(Collector):
        def notice(self, message):
            if first.poll() is not None and not self.notices:
                super().notice(message)
                start_worker()

    with reporting_to(collector := Replacing()), pytest.raises(CohorderError, match="rows 7 to 9"):
        list(in_order(lambda chunk: os._exit(1), iter([[(7, ""), (9, "")]]), 1, address))
    assert "Waiting for a worker" in next(iter(collector.notices))

    class Killing(Collector):
        def notice(self, message):
            scheduler.kill()

    with reporting_to(Killing()), pytest.raises(CohorderError, match=r"scheduler was lost\. Run the same command"):
        list(in_order(len, iter([[(1, "")]]), 1, address))
