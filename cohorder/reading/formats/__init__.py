"""One reader a file format. Each is imported only when a file needs it."""

from dataclasses import dataclass, field


@dataclass
class Content:
    """What a format's reader found. `saved_date` is when the file was made, a weaker sign than `stated_date`."""

    blocks: list[str] = field(default_factory=list)
    headings: set[str] = field(default_factory=set)
    title: str | None = None
    stated_date: str = ""
    saved_date: str = ""
    name: str | None = None

    def add(self, text: str, *, heading: bool = False, bullet: bool = False) -> None:
        if block := " ".join(text.split()):
            self.blocks.append(f"- {block}" if bullet and not heading else block)
            if heading:
                self.headings.add(block)
