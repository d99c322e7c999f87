"""Bytes to text."""

import charset_normalizer

from cohorder.errors import CohorderError
from cohorder.reporting import notice


def decode(data: bytes, name: str, encoding: str | None, *, declared: str | None = None) -> str:
    """UTF-8, UTF-16, Windows-1252 or what the file declares, unless `encoding` says otherwise."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            raise CohorderError(f"{name} is not {encoding} text. Check --encoding.") from None
    # The detector's own ranking can prefer Windows-1252 for valid UTF-8, so the order here decides.
    preferred = ["utf_8", "utf_16", "utf_32", declared or "cp1252"]
    matches = charset_normalizer.from_bytes(data, cp_isolation=preferred, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise CohorderError(f"{name} is not text: it is binary, or in an encoding that --encoding must name.")
    if match.encoding == "cp1252" and not declared and not data.isascii():
        notice(f"{name} is not UTF-8 and was read as Windows-1252. If its letters look wrong, give --encoding.")
    return str(match).removeprefix("\ufeff")
