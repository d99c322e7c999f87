"""A PDF's paragraphs, without running heads, page numbers and end-of-line hyphens."""

import re
import statistics
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from cohorder import limits
from cohorder.errors import CohorderError
from cohorder.reading.blocks import BULLET, ends_sentence
from cohorder.reading.formats import Content

_SOFT_HYPHEN = "\x02"  # how PDFium reports a hyphen at the end of a line
_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(?:\d+|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-– ]*", re.I)
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){6}")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float


def read_pdf(data: bytes, name: str) -> Content:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise CohorderError(f"{name} is a locked PDF. Save a copy without the password.") from None
        raise
    with closing(document):
        if len(document) > limits.PDF_PAGES:
            raise limits.exceeded(name, limits.PDF_PAGES, "pages")
        metadata = document.get_metadata_dict()
        pages = [_lines(document, number) for number in range(len(document))]
    lines = _without_margins(pages)
    if not lines:
        raise CohorderError(f"{name} has no text layer: it looks scanned. Run OCR on it first.")
    content = Content(
        title=metadata.get("Title") or None, saved_date=metadata.get("CreationDate", "").removeprefix("D:")[:8]
    )
    _add_paragraphs(content, lines)
    return content


def _lines(document: pypdfium2.PdfDocument, number: int) -> list[Line]:
    with closing(document[number]) as page, closing(page.get_textpage()) as layer:
        # Read code by code, so that offsets into the text are PDFium's own character numbers.
        text = "".join(chr(min(pdfium.FPDFText_GetUnicode(layer.raw, i), 0x10FFFF)) for i in range(layer.count_chars()))
        lines = []
        for match in re.finditer(f"[^\\s{_SOFT_HYPHEN}][^\r\n{_SOFT_HYPHEN}]*{_SOFT_HYPHEN}?", text):
            line = match[0].rstrip()
            letters = [match.start() + letter.start() for letter in re.finditer(r"\S", line)]
            boxes = [layer.get_charbox(letters[len(letters) * k // 4], loose=True) for k in range(4)]
            right = layer.get_charbox(letters[-1], loose=True)[2]
            size = statistics.median(box[3] - box[1] for box in boxes)
            whole = line.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            lines.append(Line(whole, number, boxes[0][0], right, statistics.median(box[1] for box in boxes), size))
    return lines


def _without_margins(pages: list[list[Line]]) -> list[Line]:
    """Drops lines at the top or foot of a page that are a number, or that recur at that height on other pages."""

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.baseline / 4)

    edges = {line for page in pages for line in _edge_lines(page)}
    patterns = Counter(map(pattern, edges))
    running = {line for line in edges if patterns[pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text)}
    # Heads that name the section differ from page to page, but keep their height.
    unpunctuated = {line for line in edges if not line.text.endswith((".", ",", _SOFT_HYPHEN))}
    heights = Counter(height for height, _ in {(round(line.baseline), line.page) for line in unpunctuated})
    running |= {line for line in unpunctuated if heights[round(line.baseline)] >= max(4, len(pages) / 2)}
    return [line for page in pages for line in page if line not in running and not _CONTENTS_ENTRY.search(line.text)]


def _edge_lines(page: list[Line]) -> list[Line]:
    """Up to three lines at either end that a gap sets apart from the body, and the outermost if they are short."""
    by_height = sorted(page, key=lambda line: line.baseline)
    edges = []
    for inward in (by_height, by_height[::-1]):
        gaps = [abs(a.baseline - b.baseline) > 1.5 * a.size for a, b in pairwise(inward[:4])]
        apart = gaps.index(True) + 1 if True in gaps else 0
        edges += inward[:apart] or [line for line in inward[:1] if len(line.text.split()) <= 8]
    return edges


def _add_paragraphs(content: Content, lines: list[Line]) -> None:
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    steps = sorted(step for a, b in pairwise(lines) if (step := a.baseline - b.baseline) > a.size / 2)
    leading = min(steps[len(steps) // 4], 2.1 * body_size) if steps else body_size
    leading = max(leading, body_size)
    width = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    compounds = set(re.findall(r"\b\w+-\w+", " ".join(line.text.lower() for line in lines)))

    parts: list[str] = []
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if following is None or _breaks(line, following, leading, width):
            content.add("".join([*parts, line.text]), heading=line.size > 1.2 * body_size)
            parts = []
        else:
            parts.append(_joinable(line.text, following.text, compounds))


def _breaks(line: Line, following: Line, leading: float, width: float) -> bool:
    next_word = (len(following.text.split()[0]) + 2) * line.size / 2
    stops_short = line.right - line.left + next_word < 0.85 * width
    is_finished = ends_sentence(line.text)
    if line.text.endswith(_SOFT_HYPHEN) or (following.text[0].islower() and not (is_finished and stops_short)):
        return False
    # Mid-sentence, a small change of size is only another typeface.
    if BULLET.match(following.text) or abs(line.size - following.size) > (0.15 if is_finished else 0.4) * line.size:
        return True
    step = line.baseline - following.baseline
    return stops_short or (line.page == following.page and step > (1.25 if is_finished else 1.6) * leading)


def _joinable(text: str, following: str, compounds: set[str]) -> str:
    """The line, ending as it should before the next. A hyphen stays where the word has it elsewhere."""
    if re.search(r"https?:(?:\S*[/.])?$", text) and re.match(r"[a-z/]\S*[./]", following):
        return text
    broken = re.search(f"(\\w+)[-{_SOFT_HYPHEN}]$", text[-40:])
    rest = re.match(r"\w+", following)
    if not broken or not rest:
        return text.replace(_SOFT_HYPHEN, "-") + " "
    is_compound = f"{broken[1]}-{rest[0]}".lower() in compounds or not (rest[0].islower() and broken[1].isalpha())
    return text[:-1] + ("-" if is_compound else "")
