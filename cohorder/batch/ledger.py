"""An output file that a killed run can carry on. OUT.state, beside it, says what it is being made from."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from cohorder.atomic import write_text
from cohorder.batch.writers import Verdict, Writer
from cohorder.errors import CohorderError
from cohorder.options import Options, changed_fields
from cohorder.reporting import notice
from cohorder.resources.locations import sha256

FORMAT_VERSION = 1
_REMEDY = "Delete it to start again, or choose another -o."


@dataclass
class Tally:
    """Of this run and earlier ones. `failures` counts the rows that were measured, and did not pass the gate."""

    rows: int = 0
    errors: int = 0
    resumed: int = 0
    failures: int = 0
    first_error: str | None = None

    def count(self, verdict: Verdict) -> None:
        self.rows += 1
        self.errors += verdict.is_error
        self.failures += verdict.has_passed is False and not verdict.is_error


def describe_run(
    task: str, source: Path, options: Options, weights: dict[str, str], extras: dict[str, Any]
) -> dict[str, Any]:
    """`extras` are batch's own options. Like the others, they are named only if they were given."""
    changed = changed_fields(options) | {name: value for name, value in extras.items() if value}
    changed.pop("device", None)
    run = {"format_version": FORMAT_VERSION, "task": task, "input": sha256(source), "options": changed}
    run["weights"] = weights
    return dict(json.loads(json.dumps(run)))


@contextmanager
def claiming(output: Path, run: dict[str, Any], *others: Path) -> Iterator[None]:
    """Keeps other batches from `output`, and refuses it if it, or one of its `others`, is from another run."""
    if output.exists() and not output.is_file():
        raise CohorderError(f"{output} is not a regular file, which batch needs in order to resume.")
    state = output.with_name(f"{output.name}.state")
    lock = (
        Path(tempfile.gettempdir()) / f"cohorder-{hashlib.sha256(os.fsencode(output.resolve())).hexdigest()[:16]}.lock"
    )
    try:
        with FileLock(lock, timeout=0):
            for path in filter(has_content, (output, *others)):
                _check_same_run(path, state, run)
            write_text(state, json.dumps(run) + "\n")
            yield
    except Timeout:
        raise CohorderError(f"Another batch is writing {output}.") from None


@contextmanager
def carrying_on(path: Path, writer: Writer, tally: Tally) -> Iterator[BinaryIO]:
    """The file, to append to after its last whole row. Those that it has are counted in `tally`."""
    header = writer.header.encode()
    with path.open("a+b") as file:
        file.seek(0)
        start = file.read(len(header))
        if not header.startswith(start):
            raise CohorderError(f"{path} was changed after batch wrote it. {_REMEDY}")
        file.write(header[len(start) :])
        file.seek(size := len(header))
        for length, verdict in writer.whole_rows(file):
            size += length
            tally.count(verdict)
        file.truncate(size)
        tally.resumed = tally.rows
        yield file


def has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _check_same_run(output: Path, state: Path, run: dict[str, Any]) -> None:
    try:
        earlier = dict(json.loads(state.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        raise CohorderError(f"{output} exists, and no {state.name} says what it was made from. {_REMEDY}") from None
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
            raise CohorderError(f"{output} was made {cause}. {_REMEDY}")
