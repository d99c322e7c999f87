"""The SGML of the DUC and TAC news collections."""

import html
import re

from cohorder.reading.formats import Content

_TAG = re.compile(r"</?[A-Za-z][^<>]{0,200}>")
# Both APW19981016.0240 and AP880911-0016 hold the date; the LA Times puts the year last.
_NUMBERED = re.compile(r"(?:(?P<la>LA)|[A-Z_]+)(?P<digits>\d{8}|\d{6})[-.]")


def read_duc(text: str) -> list[Content]:
    contents = []
    for record in re.split(r"<DOC\b[^<>]*>", text, flags=re.I)[1:]:
        name = _field(record, "DOCNO").strip()
        title = _TAG.sub(" ", _field(record, "HEADLINE") or _field(record, "HEAD") or _field(record, "HL"))
        content = Content(name=name or None, title=html.unescape(title).strip() or None, stated_date=_date(name))
        body = "\n\n".join(_field(record, tag) for tag in ("LP", "LEADPARA", "TEXT"))
        # Paragraphs are marked by <P>, or by an indented line.
        for paragraph in re.split(r"</?P>|\n(?:\t| {3}|\n)", body, flags=re.I):
            quoted = _TAG.sub(" ", paragraph).replace("``", '"').replace("''", '"')
            content.add(html.unescape(quoted))
        contents.append(content)
    return contents


def _field(record: str, tag: str) -> str:
    parts = re.split(f"<{tag}>", record, flags=re.I)[1:]
    return "\n\n".join(re.split(f"</{tag}>", part, maxsplit=1, flags=re.I)[0] for part in parts)


def _date(number: str) -> str:
    match = _NUMBERED.match(number)
    if not match:
        return ""
    digits = match["digits"]
    if match["la"]:
        digits = digits[4:] + digits[:4]
    return digits if len(digits) == 8 else f"19{digits}"
