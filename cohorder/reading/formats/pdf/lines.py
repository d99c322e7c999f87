"""A PDF page's characters as lines, with where each stands."""

import re
import statistics
from contextlib import closing
from dataclasses import dataclass

import pypdfium2
import pypdfium2.raw as pdfium

from cohorder.reading.formats import raised
from cohorder.reading.formats.pdf.hidden import Box, hidden_characters

SOFT_HYPHEN = "\x02"  # how PDFium reports a hyphen at the end of a line

_LINE = re.compile(f"[^\\s{SOFT_HYPHEN}][^\r\n{SOFT_HYPHEN}]*{SOFT_HYPHEN}?")
_NUMBER_AT_AN_END = re.compile(r"^(\d{1,4})(?: +|$)| +(\d{1,4})$")
_MAY_BE_RAISED = re.compile(r"(?:(?<=[^\W\d]|[.,;:!?)”’\"])\d+(?:[,–-]\d+)*|(?<=\d)\d)(?!\w)")
# TeX draws an accent as a character of its own, over the letter.
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float


@dataclass(frozen=True)
class PrintedLine:
    """`numbers` stand apart at either end, as a margin's or a contents page's do; `bare` is the line without them."""

    whole: Line
    bare: Line | None
    numbers: tuple[Line, ...]


def read_lines(document: pypdfium2.PdfDocument, number: int) -> list[PrintedLine]:
    with closing(document[number]) as page, closing(page.get_textpage()) as layer:
        reader = _Page(layer, number, hidden_characters(page, layer))
        return [
            reader.printed(match.start(), match.start() + len(match[0].rstrip()))
            for match in _LINE.finditer(reader.text)
        ]


class _Page:
    def __init__(self, layer: pypdfium2.PdfTextPage, number: int, hidden: set[int]) -> None:
        self.layer, self.number = layer, number
        # Read code by code, so that offsets into the text are PDFium's own character numbers.
        codes = (pdfium.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
        self.text = "".join(" " if index in hidden else chr(min(code, 0x10FFFF)) for index, code in enumerate(codes))

    def printed(self, start: int, end: int) -> PrintedLine:
        whole = self._line(start, end)
        numbers, first, last = [], start, end
        for match in _NUMBER_AT_AN_END.finditer(self.text[start:end]):
            opens = match[1] is not None
            number = self._line(*(start + offset for offset in match.span(1 if opens else 2)))
            neighbour = start + match.end() if opens else start + match.start() - 1
            if neighbour == end or _gap(self._box(neighbour), number) > 0.6 * whole.size:
                numbers.append(number)
                first, last = (neighbour, last) if opens else (first, neighbour + 1)
        bare = whole if not numbers else self._line(first, last) if first < last else None
        return PrintedLine(whole, bare, tuple(numbers))

    def _line(self, start: int, end: int) -> Line:
        letters = [start + letter.start() for letter in re.finditer(r"\S", self.text[start:end])]
        sampled = [self._box(letters[len(letters) * quarter // 4]) for quarter in range(4)]
        # In a line that runs from right to left, the first letter is the rightmost.
        boxes = [*sampled, self._box(letters[-1])]
        size = statistics.median(box[3] - box[1] for box in sampled)
        baseline = statistics.median(box[1] for box in sampled)
        text = self._spelled(start, end, size, baseline).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return Line(text, self.number, min(box[0] for box in boxes), max(box[2] for box in boxes), baseline, size)

    def _spelled(self, start: int, end: int, size: float, baseline: float) -> str:
        """With accents on their letters, raised figures as such, and a drop capital on its word."""
        text = self.text[start:end]
        parts = list(text)
        for match in _ACCENT.finditer(text):
            left, _, right, _ = self._box(start + match.start())
            for index in (match.start() + 1, match.start() - 1):
                if 0 <= index < len(text) and text[index].isalpha():
                    box = self._box(start + index)
                    if box[0] < (left + right) / 2 < box[2]:
                        parts[index], parts[match.start()] = text[index].replace("ı", "i") + _ACCENTS[match[0]], ""
                        break
        for match in _MAY_BE_RAISED.finditer(text):
            _, bottom, _, top = self._box(start + match.end() - 1)
            if top - bottom < 0.85 * size and bottom > baseline + 0.2 * size:
                first = next(at for at in range(*match.span()) if self._box(start + at)[1] > baseline + 0.2 * size)
                parts[first : match.end()] = [
                    raised(text[:first], text[first : match.end()]),
                    *[""] * (match.end() - first - 1),
                ]
        if re.match(r"\w \w", text) and self._is_drop_capital(start, size):
            parts[1] = ""
        return "".join(parts)

    def _is_drop_capital(self, index: int, size: float) -> bool:
        """A space that PDFium only inferred is none, unless the capital is a word and the joined word is unknown."""
        _, bottom, _, top = self._box(index)
        if top - bottom < 1.8 * size or not pdfium.FPDFText_IsGenerated(self.layer.raw, index + 1):
            return False
        capital, rest = self.text[index], re.split(r"\W", self.text[index + 2 : index + 40])[0]
        return capital not in "AI" or len(rest) == 1 or bool(re.search(rf"\b{capital}{rest}\b", self.text, re.I))

    def _box(self, index: int) -> Box:
        return self.layer.get_charbox(index, loose=True)


def _gap(box: Box, line: Line) -> float:
    return max(box[0] - line.right, line.left - box[2])
