"""Bytes to text."""

import re

import charset_normalizer
import webencodings

from cohorder.errors import CohorderError
from cohorder.reporting import notice

_DECLARATION = re.compile(rb"<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,50}?encoding) *= *[\"']? *([\w:.-]+)", re.I)
_DECLARED_WITHIN = 20_000


def decode(data: bytes, name: str, encoding: str | None) -> str:
    """UTF-8, UTF-16 or Windows-1252, unless `encoding` says otherwise."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            raise CohorderError(f"{name} is not {encoding} text. Check --encoding.") from None
    # The detector's own ranking can prefer Windows-1252 for valid UTF-8, so the order here decides.
    preferred = ["utf_8", "utf_16", "utf_32", "cp1252"]
    matches = charset_normalizer.from_bytes(data, cp_isolation=preferred, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise CohorderError(f"{name} is not text: it is binary, or in an encoding that --encoding must name.")
    if match.encoding == "cp1252" and not data.isascii():
        notice(f"{name} is not UTF-8 and was read as Windows-1252. If its letters look wrong, give --encoding.")
    return str(match).removeprefix("\ufeff")


def decode_as_declared(data: bytes, name: str, encoding: str | None, label: str | None = None) -> str:
    """A page or a mail, as a browser reads it. `label` is from its headers; failing that, the page's own is used."""
    own = _DECLARATION.search(data, 0, _DECLARED_WITHIN)
    declared = webencodings.lookup(label or (own[1].decode() if own else "utf-8"))
    # A page that a script saved is UTF-8, whatever it still declares.
    is_saved_again = not data.isascii() and data.decode(errors="ignore").encode() == data
    if encoding or declared is None or declared.name.startswith("utf") or is_saved_again:
        return decode(data, name, encoding)
    return str(webencodings.decode(data, declared)[0])
