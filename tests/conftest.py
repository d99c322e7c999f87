import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from cohorder.cli.main import app

# A batch sets this before its first sum, which is too late in a process that has run other tests.
os.environ["MKL_CBWR"] = "AUTO,STRICT"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "corpora" / "sample"
COMMAND = [sys.executable, "-m", "cohorder"]
STORY = [
    "Marta Quill opened a bakery in Dunmore in 2019.",
    "She hired six people in the first year.",
    "A fire destroyed the bakery last March.",
    "Quill rebuilt it with the help of her neighbours.",
    "The new shop finally opened on Saturday.",
]


@pytest.fixture
def run():
    """Runs the command in this process, where the models are already loaded."""

    def invoke(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(app, [str(each) for each in arguments], input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        assert "unexpectedly" not in result.stderr
        return result

    return invoke


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


@pytest.fixture
def summary_of(run, write):
    """The sentences of a summary of one text, in source order."""

    def summarize(text, *options):
        return run("summarize", write("text.txt", text), "--order", "source", *options).stdout.splitlines()

    return summarize


def spawn(*arguments, env=None, **keywords):
    """Runs the command in a process of its own."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), **keywords)


def reference_data(name):
    path = Path(os.environ.get("COHORDER_DATA", "data")) / name
    if not path.exists():
        pytest.skip("needs the public data: set COHORDER_DATA (see corpora/README.md)")
    return path


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        pytest.skip(f"needs {names[0]} on PATH")
    return found


def browser(folder):
    """The command for a headless Chromium that keeps its profile in `folder`."""
    command = [
        program("chromium", "chromium-browser", "google-chrome"),
        "--headless",
        "--disable-gpu",
        "--disable-quic",
    ]
    command += ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return [*command, f"--user-data-dir={folder / 'profile'}"]
