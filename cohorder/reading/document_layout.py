"""The layout of a document that is not Markdown, from its paragraphs, headings and lists."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from cohorder.characters import escape_markdown
from cohorder.document import Document, Sentence
from cohorder.reading.blocks import ENUMERATOR, ends_sentence
from cohorder.reading.dates import could_be_date_line
from cohorder.reading.layout import BARRIER, Layout, Paragraph, Piece
from cohorder.reading.sentences import is_surely_heading


def is_bare(sentences: Sequence[Sentence], written: str | None) -> bool:
    """Whether there is no structure to keep: one paragraph, or a sentence a line with no blank line between."""
    kinds, paragraphs = {each.kind for each in sentences}, len({each.paragraph for each in sentences})
    if sum(bool(ENUMERATOR.match(each.text)) for each in sentences) > 1:
        return False
    if kinds == {"heading"}:  # lines without full stops
        return True
    has_gaps = written is None or not all(map(str.strip, written.strip().splitlines()))
    # A splitter will find two sentences on the odd line.
    return kinds == {"prose"} and (paragraphs == 1 or (not has_gaps and len(sentences) < 1.5 * paragraphs))


def without_false_headings(document: Document, sentences: list[Sentence]) -> list[Sentence]:
    """A long line without a stop, or a last one, which heads nothing, is prose that was cut short."""

    def is_false(sentence: Sentence) -> bool:
        is_guess = sentence.kind == "heading" and sentence.text not in document.headings
        return is_guess and (sentence is sentences[-1] or not is_surely_heading(sentence.text))

    if all(each.kind == "heading" for each in sentences):
        return sentences
    return [replace(each, kind="prose") if is_false(each) else each for each in sentences]


def document_layout(document: Document, sentences: Sequence[Sentence]) -> Layout:
    markdown = ""
    sections: list[list[Paragraph]] = [[]]
    lists: list[list[Piece]] = []
    last_mark = ""
    for _, found in groupby(sentences, key=lambda sentence: sentence.paragraph):
        block = list(found)
        mark = _mark(document, block)
        is_same_list = block[0].kind == "bullet" and mark[-2:] == last_mark[-2:]
        if markdown:
            markdown += "\n" if is_same_list else "\n\n"
        markdown += mark
        pieces: list[Piece] = []
        for sentence in block:
            markdown += " " if pieces else ""
            start, markdown = len(markdown), markdown + escape_markdown(sentence.text)
            indices = range(sentence.position, sentence.position + 1)
            pieces.append(Piece(range(start, len(markdown)), indices, is_pinned=not ends_sentence(sentence.text)))

        paragraph = Paragraph(tuple(pieces), is_pinned=block[0].kind == "prose" and pieces[-1].is_pinned)
        if block[0].kind == "heading":
            sections.append([])
        else:
            is_free = block[0].kind == "prose" and not any(ENUMERATOR.match(each.text) for each in block)
            sections[-1].append(paragraph if is_free else BARRIER)
        if mark == "- ":
            lists += [] if is_same_list else [[]]
            lists[-1].append(paragraph.whole())
        last_mark = mark if block[0].kind == "bullet" else ""
    return Layout(markdown + "\n", False, sections, list(map(tuple, lists)))


def _mark(document: Document, block: list[Sentence]) -> str:
    """What opens the block's line in Markdown."""
    line_start = document.text.rfind("\n", 0, block[0].start) + 1
    written, line = document.text[line_start : block[0].start], document.text[line_start : block[-1].end]
    if block[0].kind == "bullet":
        return written.lstrip("(") if any(map(str.isdigit, written)) else "- "
    if line == document.title:
        return f"# {written}"
    return f"## {written}" if line in document.headings and not could_be_date_line(line) else ""
