"""Word's .docx: the body's paragraphs, without tables, headers and footers."""

import io
import zipfile
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.parts.numbering import NumberingPart
from docx.text.paragraph import Paragraph

from cohorder import limits
from cohorder.errors import CohorderError
from cohorder.reading.formats import Content

_NOT_PROSE = ("heading", "title", "subtitle", "caption", "toc")
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}


def read_docx(data: bytes, name: str) -> Content:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CohorderError(f"{name} is locked with a password, or is an old .doc. Save it as an open .docx.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
        raise limits.exceeded(f"{name}, unpacked,", limits.UNPACKED_BYTES, "bytes")
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > limits.DOCX_XML_BYTES:
        raise limits.exceeded(f"The XML in {name}", limits.DOCX_XML_BYTES, "bytes")

    document = docx.Document(io.BytesIO(data))
    properties = document.core_properties
    content = Content(title=properties.title or None, saved_date=str(properties.created or ""))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    for element in document.element.body.xpath("./w:p | ./w:sdt/w:sdtContent/w:p"):
        style = styles.get(element.style, "")
        heading = style.startswith(_NOT_PROSE)
        bullet = style.startswith("list") or bool(element.xpath("./w:pPr/w:numPr"))
        text = _text(Paragraph(element, document))
        if heading or bullet:
            numbered = style.startswith("list number") or _is_numbered(element, document)
            content.add(text, heading=heading, bullet=bullet, numbered=numbered)
        else:
            content.blocks.append(text)
    return content


def _is_numbered(paragraph: Any, document: Any) -> bool:
    """The paragraph names a list and a level; the list's definition says how that level is marked."""
    lists = paragraph.xpath("./w:pPr/w:numPr/w:numId/@w:val")
    definitions = [part for part in document.part.related_parts.values() if isinstance(part, NumberingPart)]
    if not lists or not definitions:
        return False
    level = int(next(iter(paragraph.xpath("./w:pPr/w:numPr/w:ilvl/@w:val")), 0))
    named = f"../w:num[@w:numId={int(lists[0])}]/w:abstractNumId/@w:val"
    marks = definitions[0].element.xpath(
        f"./w:abstractNum[@w:abstractNumId={named}]/w:lvl[@w:ilvl={level}]/w:numFmt/@w:val"
    )
    return any(mark not in ("bullet", "none") for mark in marks)


def _text(paragraph: Paragraph) -> str:
    """Unlike `Paragraph.text`, this keeps tracked insertions and fields' results."""
    parts = paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]/*")
    return "".join((part.text or "") if part.tag == qn("w:t") else _CHARACTERS.get(part.tag, "") for part in parts)
