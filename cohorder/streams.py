"""Standard output and other pipes, whose reader may be gone."""

import os
import sys
from typing import IO, AnyStr, TextIO

from cohorder.errors import CohorderError


def standard_output() -> TextIO:
    if sys.stdout is None:
        raise CohorderError("Standard output is closed.")
    return sys.stdout


def send(data: AnyStr, stream: IO[AnyStr]) -> bool:
    """False if the reader has left, as `| head` does. That is no error, and later writes go nowhere."""
    try:
        stream.write(data)
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True
