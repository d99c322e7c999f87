"""Whole-process time and peak memory, side by side with peer.py. Run it on an idle machine."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import arguments, ordering_set, print_row

from cohorder.options import Options
from cohorder.reading.jsonl import read_rows
from cohorder.training.data import read_texts

OURS = [sys.executable, "-m", "cohorder"]
PEER = [sys.executable, str(Path(__file__).with_name("peer.py"))]
# A child's peak memory starts from its parent's, so a small process does the launching.
LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(command: list[object], repeats: int = 1, status: int = 0) -> tuple[float, float]:
    """Median seconds, and the peak gigabytes of the largest process."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        returned, kilobytes = subprocess.check_output(
            [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
        ).split()
        seconds.append(time.perf_counter() - start)
        if int(returned) != status:
            raise SystemExit(f"{command} ended with status {int(returned)}")
    return statistics.median(seconds), int(kilobytes) / 1e6


def report(label: str, ours: tuple[float, float], peer: tuple[float, float] | None = None) -> None:
    compared = (f"{peer[0]:.1f} s", f"{ours[0] / peer[0]:.2f}") if peer else ("", "")
    print_row(label, f"{ours[0]:.2f} s", f"{ours[1]:.2f} GB", *compared)


def folder_of(texts: list[list[str]], sentences: int, folder: Path) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        if sentences > 0:
            (folder / f"{number}.txt").write_text("\n\n".join(text[:sentences]))
        sentences -= len(text)
    return folder


def single_runs(data: Path, news: list[list[str]], scratch: Path, repeats: int) -> None:
    print_row("Command", "Time", "Memory", "Peer", "Ratio", header=True)
    for label, status in (("--help", 0), ("--version", 0), ("summarize --words 0 x", 2)):
        report(f"`{label}`", measure([*OURS, *label.split()], 5, status))
    clusters = read_rows(data / "clusters" / "multiling2011.jsonl.gz", dict)
    cluster = next(row for row in clusters if row["language"] == "en")
    articles = folder_of([[document["text"]] for document in cluster["documents"]], 10, scratch / "articles")
    (summary := scratch / "summary.txt").write_text(cluster["references"][0])
    for label, command in (("ten articles", ["summarize", articles]), ("250 words", ["score", summary])):
        report(f"`{command[0]}`, {label}", measure([*OURS, *command], repeats), measure([*PEER, *command], repeats))
    peer = measure([*PEER, "summarize", folder_of(news, 2_000, scratch / "2000")])
    report("`summarize`, 2,000 sentences", measure([*OURS, "summarize", scratch / "2000"], repeats), peer)
    for count in (20_000, 100_000):
        folder = folder_of(news, count, scratch / str(count))
        report(f"`summarize`, {count:,} sentences (peer: 2,000)", measure([*OURS, "summarize", folder]), peer)
    (long := scratch / "long.txt").write_text("\n".join([each for text in news[:40] for each in text][:200]))
    for flag in ("--neural", "--ga"):
        report(f"`order {flag}`, 200 sentences", measure([*OURS, "order", "--lines", flag, long]))


def digest(data: Path, scratch: Path) -> None:
    """Whole articles, in the stories of two or three that they come in."""
    clusters = read_rows(data / "clusters" / "allsides-train.jsonl.gz", dict)
    articles = list({each["id"]: each for row in clusters for each in row["documents"]}.values())[:2_000]
    (inbox := scratch / "inbox.jsonl").write_text("".join(json.dumps(each) + "\n" for each in articles))
    report(f"`digest`, {len(articles):,} articles", measure([*OURS, "digest", inbox]))


if __name__ == "__main__":
    given = arguments(__doc__, repeats=2, only="")
    allsides = read_texts([ordering_set(given.data, "allsides/train")], Options(language="en"))
    print(f"{os.cpu_count()} cores\n")
    with tempfile.TemporaryDirectory() as temporary:
        if given.only in ("", "single"):
            single_runs(given.data, allsides, Path(temporary), given.repeats)
        if given.only in ("", "digest"):
            digest(given.data, Path(temporary))
