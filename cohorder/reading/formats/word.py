"""Word's .docx: the text that a reader sees in the body, with tracked changes accepted.

The XML is read by local names, which are the same in the transitional and the strict format.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from lxml import etree

from cohorder import limits
from cohorder.errors import CohorderError
from cohorder.reading.formats import Content, is_prose, raised
from cohorder.reading.formats.word_styles import Styles, attribute, value_at

_HEADINGS = ("heading", "title", "subtitle", "caption")
_CONTENTS = re.compile(r"toc |table of (?:figures|authorities)|index \d")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font's signs that stand among figures.
_SYMBOLS = {"F02D": "−", "F06D": "µ", "F0A3": "≤", "F0B0": "°", "F0B1": "±", "F0B3": "≥", "F0B4": "×"}
_NOT_SHOWN = ("{*}del", "{*}moveFrom", "{*}rt", "{*}Fallback")
_TEMPLATE_DATE = "2013-12-23T23:15:00Z"  # on every file that python-docx makes


def read_docx(data: bytes, name: str) -> Content:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CohorderError(f"{name} is locked with a password, or is an old .doc. Save it as an open .docx.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(archive, name)
        links = {each.get("Type", "").rpartition("/")[2]: each.get("Target") for each in _part(archive, "_rels/.rels")}
        body = _part(archive, links["officeDocument"]).find("{*}body")
        properties = _part(archive, links.get("core-properties", ""))
        styles = Styles(_part(archive, "word/styles.xml"), _part(archive, "word/numbering.xml"))

    created = properties.findtext("{*}created") or ""
    content = Content(title=properties.findtext("{*}title"), saved_date="" if created == _TEMPLATE_DATE else created)
    for paragraph, text in _texts(body, styles):
        style = styles.name_of(paragraph)
        mark = styles.list_mark(paragraph)
        if _CONTENTS.match(style):
            continue
        if style.startswith(_HEADINGS) or mark:
            content.add(text, heading=style.startswith(_HEADINGS), bullet=True, numbered=mark != "bullet")
        else:
            content.blocks.append(text)
    return content


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
        raise limits.exceeded(f"{name}, unpacked,", limits.UNPACKED_BYTES, "bytes")
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > limits.DOCX_XML_BYTES:
        raise limits.exceeded(f"The XML in {name}", limits.DOCX_XML_BYTES, "bytes")


def _part(archive: zipfile.ZipFile, path: str) -> Any:
    """A part that is missing reads as empty."""
    path = path.lstrip("/")
    xml = archive.read(path) if path in archive.namelist() else b"<empty/>"
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _texts(body: Any, styles: Styles) -> Iterator[tuple[Any, str]]:
    """Paragraphs with their text. A table's cell or a text box is read only if it holds prose, not data or a label."""
    fields: list[str] = []
    texts = {each: _text(each, styles, fields) for each in body.iter("{*}p") if not _is_left_out(each)}
    with_prose = {_box_of(paragraph) for paragraph, text in texts.items() if is_prose(text)} | {None}
    carried = ""
    for paragraph, text in texts.items():
        if _box_of(paragraph) not in with_prose:
            continue
        carried += text
        if not any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{gone}") is not None for gone in ("del", "moveFrom")):
            yield paragraph, carried
            carried = ""
    if carried:
        yield paragraph, carried


def _box_of(paragraph: Any) -> Any:
    return next(paragraph.iterancestors("{*}tc", "{*}txbxContent"), None)


def _is_left_out(paragraph: Any) -> bool:
    galleries = (value_at(each, "sdtPr/docPartObj/docPartGallery") for each in paragraph.iterancestors("{*}sdt"))
    return "Table of Contents" in galleries or next(paragraph.iterancestors(*_NOT_SHOWN), None) is not None


def _text(paragraph: Any, styles: Styles, fields: list[str]) -> str:
    """`fields` holds the instructions of the fields that are open, which may run on through many paragraphs."""
    runs = []
    for run in paragraph.iter("{*}r"):
        if next(run.iterancestors("{*}p", *_NOT_SHOWN)) is not paragraph:
            continue
        _follow_fields(run, fields)
        if styles.hides(run, paragraph) or any(field.lstrip().startswith("TOC") for field in fields):
            continue
        runs.append(run)
    text = ""
    for is_raised, alike in groupby(runs, lambda run: value_at(run, "rPr/vertAlign") == "superscript"):
        letters = "".join(_letters(part) for run in alike for part in run.iterchildren("{*}*"))
        text += raised(text, letters) if is_raised else letters
    return text


def _letters(part: Any) -> str:
    tag = etree.QName(part).localname
    if tag == "sym":
        return _SYMBOLS.get((attribute(part, "char") or "").upper(), " ")
    return part.text or "" if tag == "t" else _CHARACTERS.get(tag, "")


def _follow_fields(run: Any, fields: list[str]) -> None:
    for part in run.iterchildren("{*}fldChar", "{*}instrText"):
        if "begin" in part.values():
            fields.append("")
        elif fields and "end" in part.values():
            fields.pop()
        elif fields:
            fields[-1] += part.text or ""
