"""Where a PDF's pages start in its normalised text."""

import re
from collections.abc import Sequence
from itertools import islice

from cohorder.reading.blocks import normalise

_LETTER = re.compile(r"[^\W_]")


def page_starts(text: str, pages: Sequence[str]) -> tuple[int, ...]:
    """Joining lines moves spaces and hyphens but keeps the letters, so the letters are counted."""
    starts, offset = [], 0
    for page in pages:
        starts.append(offset)
        for letter in islice(_LETTER.finditer(text, offset), len(_LETTER.findall(normalise(page)))):
            offset = letter.end()
        # What clings to the page's last word is on that page too.
        offset = min((found for space in " \n" if (found := text.find(space, offset, offset + 8)) >= 0), default=offset)
    return tuple(starts)
