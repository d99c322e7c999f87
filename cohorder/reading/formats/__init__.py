"""One reader a file format. Each is imported only when a file needs it."""

import re
from dataclasses import dataclass, field


@dataclass
class Content:
    """What a format's reader found. `saved_date` is when the file was made, a weaker sign than `stated_date`.

    `written` is the whole of a text or Markdown file, as it was.
    """

    blocks: list[str] = field(default_factory=list)
    headings: set[str] = field(default_factory=set)
    title: str | None = None
    stated_date: str = ""
    saved_date: str = ""
    name: str | None = None
    written: str | None = None
    is_markdown: bool = False

    def add(self, text: str, *, heading: bool = False, bullet: bool = False, numbered: bool = False) -> None:
        block = " ".join(text.split())
        if not block:
            return
        if heading:
            self.headings.add(block)
        elif numbered:
            block = f"{self._next_number()}. {block}"
        elif bullet:
            block = f"- {block}"
        self.blocks.append(block)

    def _next_number(self) -> int:
        """Two digits at most, as more would be read as a year or a figure."""
        last = re.match(r"(\d\d?)\. ", self.blocks[-1]) if self.blocks else None
        return int(last[1]) % 99 + 1 if last else 1
