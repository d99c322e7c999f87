"""An output file that a killed run can carry on. OUT.state, beside it, says what it is being made from."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from cohorder.atomic import write_text
from cohorder.errors import CohorderError
from cohorder.options import Options, changed_fields
from cohorder.reporting import notice
from cohorder.resources.locations import sha256

FORMAT_VERSION = 1


class Ledger:
    """`rows` and `errors` count what the file holds, from this run and earlier ones."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.rows = self.errors = size = 0
        file.seek(0)
        for line in file:
            try:
                row = json.loads(line) if line.endswith(b"\n") else None
            except ValueError:
                row = None
            if not isinstance(row, dict):  # cut short by the kill
                break
            self.rows, self.errors, size = self.rows + 1, self.errors + ("error" in row), size + len(line)
        file.truncate(size)

    def append(self, lines: list[str], errors: int) -> None:
        self.file.write("".join(lines).encode())
        self.file.flush()
        self.rows, self.errors = self.rows + len(lines), self.errors + errors


def describe_run(task: str, source: Path, options: Options, weights: dict[str, str]) -> dict[str, Any]:
    changed = changed_fields(options)
    changed.pop("device", None)
    run = {"format_version": FORMAT_VERSION, "task": task, "input": sha256(source), "options": changed}
    run["weights"] = weights
    return dict(json.loads(json.dumps(run)))


@contextmanager
def open_ledger(output: Path, run: dict[str, Any]) -> Iterator[Ledger]:
    if output.exists() and not output.is_file():
        raise CohorderError(f"{output} is not a regular file, which batch needs in order to resume.")
    state = output.with_name(f"{output.name}.state")
    lock = (
        Path(tempfile.gettempdir()) / f"cohorder-{hashlib.sha256(os.fsencode(output.resolve())).hexdigest()[:16]}.lock"
    )
    try:
        with output.open("a+b") as file, FileLock(lock, timeout=0):
            if os.fstat(file.fileno()).st_size:
                _check_same_run(output, state, run)
            write_text(state, json.dumps(run) + "\n")
            yield Ledger(file)
    except Timeout:
        raise CohorderError(f"Another batch is writing {output}.") from None


def _check_same_run(output: Path, state: Path, run: dict[str, Any]) -> None:
    remedy = "Delete it to start again, or choose another -o."
    try:
        earlier = dict(json.loads(state.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        raise CohorderError(f"{output} exists, and no {state.name} says what it was made from. {remedy}") from None
    causes = {
        "format_version": "by another release",
        "task": "by another command",
        "input": "from other input",
        "options": "with other options",
        "weights": "with other model weights",
    }
    for key, cause in causes.items():
        if key == "weights" and key not in earlier:
            notice(f"{state.name} does not say which model weights made its rows. Carrying on with the present ones.")
        elif earlier.get(key) != run[key]:
            raise CohorderError(f"{output} was made {cause}. {remedy}")
