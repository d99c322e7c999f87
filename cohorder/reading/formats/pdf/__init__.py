"""A PDF's paragraphs, with the words that line ends broke made whole."""

import re
from contextlib import closing
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from cohorder import limits
from cohorder.errors import CohorderError
from cohorder.reading.blocks import BULLET, ends_sentence
from cohorder.reading.formats import Content
from cohorder.reading.formats.pdf.furniture import body_lines, body_size
from cohorder.reading.formats.pdf.lines import SOFT_HYPHEN, Line, read_lines
from cohorder.reporting import notice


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
        pages = [read_lines(document, number) for number in range(len(document))]
    lines = body_lines(pages)
    if not lines:
        raise CohorderError(f"{name} has no text layer: it looks scanned. Run OCR on it first.")
    if (blank := sum(not page for page in pages)) >= len(pages) / 2:
        notice(f"{name}: {blank:,} of {len(pages):,} pages have no text layer. If they are scanned, run OCR first.")
    content = Content(
        title=metadata.get("Title") or None, saved_date=metadata.get("CreationDate", "").removeprefix("D:")[:8]
    )
    _add_paragraphs(content, lines)
    return content


def _add_paragraphs(content: Content, lines: list[Line]) -> None:
    size = body_size(lines)
    steps = sorted(step for a, b in pairwise(lines) if (step := a.baseline - b.baseline) > a.size / 2)
    leading = min(steps[len(steps) // 4], 2.1 * size) if steps else size
    leading = max(leading, size)
    width = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    compounds = set(re.findall(r"\b\w+-\w+", " ".join(line.text.lower() for line in lines)))

    parts: list[str] = []
    pages: list[list[str]] = [[] for _ in range(lines[-1].page + 1)]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        pages[line.page].append(line.text)
        if following is None or _breaks(line, following, leading, width):
            content.add("".join([*parts, line.text]), heading=line.size > 1.2 * size)
            parts = []
        else:
            parts.append(_joinable(line.text, following.text, compounds))
    content.pages = [" ".join(page) for page in pages]


def _breaks(line: Line, following: Line, leading: float, width: float) -> bool:
    next_word = (len(following.text.split()[0]) + 2) * line.size / 2
    stops_short = line.right - line.left + next_word < 0.85 * width
    is_finished = ends_sentence(line.text)
    if line.text.endswith(SOFT_HYPHEN) or (following.text[0].islower() and not (is_finished and stops_short)):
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
    if re.fullmatch("[B-HJ-Z]", text):  # a drop capital
        return text
    broken = re.search(f"(\\w+)[-{SOFT_HYPHEN}]$", text[-40:])
    rest = re.match(r"\w+", following)
    if not broken or not rest:
        return text.replace(SOFT_HYPHEN, "-") + " "
    is_compound = f"{broken[1]}-{rest[0]}".lower() in compounds or not (rest[0].islower() and broken[1].isalpha())
    return text[:-1] + ("-" if is_compound else "")
