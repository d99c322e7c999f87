"""`batch` beside the first release's, and `serve` beside a call from Python. Run it on an idle machine."""

import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from harness import arguments, ordering_set, print_row
from speed import OURS, measure

import cohorder
from cohorder.options import Options
from cohorder.training.data import read_texts

ROOT = Path(__file__).parent.parent
RELEASE = "0d4fe1e"
CLIENTS, WARM_UP = 8, 16


def release_command(scratch: Path) -> list[object]:
    """The release's code and models, with today's libraries."""
    subprocess.run(["git", "archive", "--output", scratch / "release.tar", RELEASE], cwd=ROOT, check=True)
    (folder := scratch / "release").mkdir()
    subprocess.run(["tar", "xf", scratch / "release.tar", "-C", folder], check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "cohorder"], check=True)
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "cohorder"]


def batches(tasks: list[str], rows: list[list[str]], scratch: Path, repeats: int) -> None:
    print_row("Command", "Rows", "Rows/s", "Memory a process", "First release, rows/s", "Ratio", header=True)
    release, source, output = release_command(scratch), scratch / "in.jsonl", scratch / "out.jsonl"

    def run(command: list[object], task: str) -> tuple[float, float]:
        output.unlink(missing_ok=True)
        return measure([*command, "batch", *task.split(), source, "-o", output])

    source.write_text("".join(json.dumps({"sentences": text}) + "\n" for text in rows))
    # In turns, as a machine's speed drifts.
    rounds = [[run(release, tasks[0]), *(run(OURS, task) for task in tasks)] for _ in range(repeats)]
    (theirs, _), *ours = np.median(rounds, axis=0)
    for task, (seconds, memory) in zip(tasks, ours, strict=True):
        rates = f"{len(rows) / seconds:.1f}", f"{memory:.2f} GB", f"{len(rows) / theirs:.1f}"
        print_row(f"`batch {task}`", len(rows), *rates, f"{theirs / seconds:.2f}")


def post(port: int, text: list[str]) -> float:
    start, connection = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/order", json.dumps({"sentences": text}))
    assert "permutation" in json.load(connection.getresponse())
    connection.close()
    return time.perf_counter() - start


def call(text: list[str]) -> float:
    start = time.perf_counter()
    cohorder.order(text)
    return time.perf_counter() - start


def service(texts: list[list[str]]) -> None:
    with subprocess.Popen([*OURS, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)", server.stderr.readline())[1])
            times = [(post(port, text), call(text)) for text in texts[: 4 * WARM_UP]][WARM_UP:]
            posted, called = map(statistics.median, zip(*times, strict=True))
            print(f"\nA warm POST /order: {posted:.3f} s. The call: {called:.3f} s. Ratio {posted / called:.2f}")
            for start in range(0, len(texts), len(texts) // 3):
                with ThreadPoolExecutor(CLIENTS) as clients:
                    done = list(clients.map(lambda text: post(port, text), texts[start : start + len(texts) // 3]))
                kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)]))
                print(f"After {len(done)} more requests from {CLIENTS} clients: {kilobytes / 1e6:.3f} GB")
        finally:
            server.terminate()


if __name__ == "__main__":
    given = arguments(__doc__, repeats=2, rows=384, only="")
    news = read_texts([ordering_set(given.data, "multinews/val")], Options(language="en"))
    chance = random.Random(0)
    written = [text[:10] for text in news if len(text) >= 10][: given.rows]
    shuffled = [chance.sample(text, 10) for text in written]
    for tasks, rows in ((["order", "order --model small"], shuffled), (["score"], written[: given.rows // 3])):
        if given.only in ("", tasks[0]):
            with tempfile.TemporaryDirectory() as temporary:
                batches(tasks, rows, Path(temporary), given.repeats)
    if given.only in ("", "serve"):
        service(shuffled)
