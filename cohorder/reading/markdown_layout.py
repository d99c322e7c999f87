"""The sentences of Markdown, and where each stands among its characters."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from markdown_it.tree import SyntaxTreeNode

from cohorder import limits
from cohorder.characters import plain, printable
from cohorder.document import Sentence, SentenceKind
from cohorder.reading.blocks import EMOJI, ENUMERATOR, ends_sentence, normalise
from cohorder.reading.formats.markdown import PARSER, front_matter, html_text, inline_text
from cohorder.reading.layout import BARRIER, Group, Layout, Paragraph, Piece
from cohorder.reading.sentences import is_surely_heading, split_document

_MARKUP = {
    "heading_open", "bullet_list_open", "ordered_list_open", "blockquote_open", "fence", "table_open",
    "hr", "s_open", "link_open", "image", "code_inline",
}  # fmt: skip
# Narrower than the parser's, for which 2*3*4 and __init__ are emphasis too.
_EMPHASIS = re.compile(r"(?<![\w*])(?!__\w+__)(\*\*?|__?)[^\s*_][^*_]{0,500}(?<=\S)\1(?![A-Za-z\d_])")
_TYPED_BULLET = re.compile(r"(?<![^\n])([ \t]*)[•◦▪■●‣](?=[ \t])")
_ITEM_MARK = re.compile(r"[ \t]*\S[ \t]+")
# Mathematics, footnotes, admonitions and templates: extensions that the parser takes for paragraphs.
_EXTENSION = re.compile(r"\$\$|\\\[|\[\^|:::|!!!|\{[%{]|\|")
_GAP = re.compile(r"(?<![^\W_]|[,\s])(?:\\(?=[\r\n]))?\s+|(?<!\s)[ \t]*\r?\n\s*|(?<=[。！？])")
_CITATION = re.compile(rf"\[\^?\d|\(\[|【|[{EMOJI}]")
_BOLD = re.compile(r"(\*\*|__)[^*_]{1,150}(?<!\.)\1")
_UNINDENTED = re.compile(r"\n\S")
_LABEL = re.compile(r"(\*\*|__)(?:[^*_]{1,80}(?:[:：]\1|\1[:：]|\1 [-–—] )|(?:[^*_ ]+ ){0,3}[^*_ ]+\.\1)")
_OPENING_TAG = re.compile(r"<(?!br|img|wbr)[a-z]", re.I)


def has_markup(text: str) -> bool:
    """Whether text that no file's ending vouches for is Markdown."""
    tokens = PARSER.parse(_as_parsed(text))
    kinds = {each.type for token in tokens for each in [token, *(token.children or ())]}
    return bool(kinds & _MARKUP or _EMPHASIS.search(text) or front_matter(text)[0])


def markdown_layout(text: str, language: str, headings: Container[str]) -> tuple[list[Sentence], Layout]:
    """`headings` are lines, such as a title or a date, that count as headings without being marked."""
    markdown = "\r\n".join(printable(line.replace("\r", "\n")) for line in text.split("\r\n"))
    reader = _Reader(markdown, language, headings)
    reader.read()
    return reader.sentences, Layout(markdown, True, reader.sections, reader.lists)


def _as_parsed(text: str) -> str:
    """The same length and lines, with typed bullets as Markdown's own and the front matter blank."""
    _, end = front_matter(text)
    return re.sub(r"[^\r\n]", " ", text[:end]) + _TYPED_BULLET.sub(r"\1-", text[end:].replace("\xa0", " "))


class _Reader:
    def __init__(self, markdown: str, language: str, headings: Container[str]) -> None:
        self.text, self.language, self.headings = _as_parsed(markdown), language, headings
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text)]
        self.references: dict[str, Any] = {}
        self.sentences: list[Sentence] = []
        self.sections: list[list[Paragraph]] = [[]]
        self.lists: list[Group] = []

    def read(self) -> None:
        for node in SyntaxTreeNode(PARSER.parse(self.text, self.references)).children:
            if node.type == "paragraph" and not _EXTENSION.match(node.children[0].content):
                self._read_paragraph(node)
                continue
            if node.type != "paragraph":
                self._read_block(node, "prose", may_move=True)
            if node.type in ("heading", "hr"):
                self.sections.append([])
            else:
                self.sections[-1].append(BARRIER)

    def _read_block(self, node: SyntaxTreeNode, kind: SentenceKind, *, may_move: bool) -> None:
        """Takes the sentences of any block. Bullets inside a numbered list or a quotation do not move."""
        if node.type == "inline":
            assert node.token
            self._add(inline_text(node.token), kind)
        elif node.type == "html_block":
            text, is_heading = html_text(node.content)
            self._add(text, "heading" if is_heading else kind)
        elif node.type == "bullet_list" and may_move:
            self._read_list(node)
        elif node.type != "table":
            kind = "heading" if node.type == "heading" else "bullet" if node.type == "list_item" else kind
            for child in node.children:
                self._read_block(child, kind, may_move=may_move and node.type == "list_item")

    def _read_list(self, node: SyntaxTreeNode) -> None:
        items, marks = [], set()
        for item in node.children:
            first, lines = len(self.sentences), self._lines_of(item)
            self._read_block(item, "bullet", may_move=True)
            sentences = range(first, len(self.sentences))
            # A closing remark straight under a list is part of its last item only by accident.
            has_remark = not item.next_sibling and _UNINDENTED.search(self.text, lines.start, lines.stop)
            is_pinned = not sentences or bool(has_remark or ENUMERATOR.match(self.sentences[first].text))
            items.append(Piece(lines, sentences, is_pinned))
            mark = _ITEM_MARK.match(self.text, lines.start)
            marks.add(mark and mark[0])
        if len(marks) == 1:  # items indented differently could end up inside one another
            self.lists.append(tuple(items))

    def _read_paragraph(self, node: SyntaxTreeNode) -> None:
        """A title or a date line may share a paragraph with the prose under it."""
        assert node.children[0].token
        lines = inline_text(node.children[0].token).split("\n")
        text = normalise("\n".join(f"\n{line}\n" if plain(line) in self.headings else line for line in lines))
        first = len(self.sentences)
        is_bold = bool(_BOLD.fullmatch(node.children[0].content))
        for block in text.split("\n\n"):
            is_one_unit = len(split_document(block, self.language)) == 1
            is_heading = block in self.headings or (is_one_unit and (is_bold or is_surely_heading(block)))
            self._add(block, "heading" if is_heading else "prose")
        openings = [*lines, *(each.text for each in self.sentences[first:])]
        if first == len(self.sentences) or any(map(ENUMERATOR.match, openings)):
            self.sections[-1].append(BARRIER)
            return
        pieces = self._pieces(self._lines_of(node), range(first, len(self.sentences)))
        for has_heading, stretch in groupby(pieces, self._has_heading):
            if has_heading:
                self.sections.append([])
            else:
                prose = tuple(stretch)
                introduces = self.sentences[prose[-1].sentences[-1]].text.endswith(":")
                self.sections[-1].append(Paragraph(prose, is_pinned=introduces))

    def _pieces(self, characters: range, sentences: range) -> Iterator[Piece]:
        """Cuts a paragraph only where the part that is cut off, parsed alone, gives the very same sentences."""
        start = characters.stop - len(self.text[characters.start : characters.stop].lstrip())
        first = sentences.start
        for gap in _GAP.finditer(self.text, start, characters.stop):
            if gap.start() - start > limits.SENTENCE_CHARACTERS:
                break
            if "\n" not in gap[0] and _CITATION.match(self.text, gap.end()):
                continue
            held = self._sentences_in(self.text[start : gap.start()], self.sentences[first : sentences.stop - 1])
            if held:
                yield self._piece(range(start, gap.start()), range(first, first + held))
                start, first = gap.end(), first + held
        yield self._piece(range(start, characters.stop), range(first, sentences.stop))

    def _piece(self, characters: range, sentences: range) -> Piece:
        markdown = self.text[characters.start : characters.stop]
        # Without its stop, a sentence would run into whichever came next.
        is_whole = ends_sentence(self.sentences[sentences[-1]].text) and self._as_paragraph(markdown) is not None
        return Piece(characters, sentences, is_pinned=not is_whole or bool(_LABEL.match(markdown)))

    def _sentences_in(self, markdown: str, candidates: Sequence[Sentence]) -> int:
        """How many of `candidates`, from the first, make up exactly this Markdown; 0 if no number does."""
        rest = "".join(normalise(self._as_paragraph(markdown) or "").split())
        for count, sentence in enumerate(candidates, 1):
            letters = "".join(sentence.text.split())
            if rest == letters:
                return count
            if not rest.startswith(letters):
                break
            rest = rest.removeprefix(letters)
        return 0

    def _as_paragraph(self, markdown: str) -> str | None:
        """The text, unless at the start of a line it would be something else, or it leaves a tag open."""
        tokens = PARSER.parse(markdown, self.references)
        if [token.type for token in tokens] != ["paragraph_open", "inline", "paragraph_close"]:
            return None
        tags = [child.content for child in tokens[1].children or () if child.type == "html_inline"]
        opened, closed = sum(bool(_OPENING_TAG.match(tag)) for tag in tags), sum(tag.startswith("</") for tag in tags)
        return inline_text(tokens[1]) if opened == closed else None

    def _has_heading(self, piece: Piece) -> bool:
        return any(self.sentences[index].kind == "heading" for index in piece.sentences)

    def _lines_of(self, node: SyntaxTreeNode) -> range:
        """Without the white space at their end."""
        assert node.map
        start, end = (self.line_starts[line] for line in node.map)
        return range(start, start + len(self.text[start:end].rstrip()))

    def _add(self, text: str, kind: SentenceKind) -> None:
        block = normalise(" ".join(text.split()))
        self.sentences += [replace(each, kind=kind) for each in split_document(block, self.language)]
