"""Mail, and web pages saved as one file, which have the same form."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage

from cohorder.reading.decoding import decode_as_declared
from cohorder.reading.formats import Content
from cohorder.reading.formats.markup import shown_text
from cohorder.reporting import counted, notice

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_MESSAGE_START = re.compile(rb"^From \S+ .*\d{4}\n", re.MULTILINE)


def read_mail(data: bytes, name: str, encoding: str | None) -> list[Content]:
    """One message, or a mailbox of them."""
    # A space after "=" would undo the soft line break.
    data = b"\n".join(line.rstrip() for line in data.removeprefix(b"\xef\xbb\xbf").splitlines())
    messages = _MESSAGE_START.split(data)[1:] if _MESSAGE_START.match(data) else [data]
    parsed = [email.message_from_bytes(each, policy=email.policy.default) for each in messages]
    return [content for message in parsed for content in _read_message(message, name, encoding)]


def _read_message(message: EmailMessage, name: str, encoding: str | None) -> list[Content]:
    """The message, then any that it forwards."""
    is_saved_page = message.get_content_type() == "multipart/related" and "To" not in message
    parts = list(_parts(message))
    bodies = [part for part in parts if _is_body(part)]
    forwarded = [part.get_content() for part in parts if part.get_content_type() == "message/rfc822"]
    if is_saved_page:
        from cohorder.reading.formats.html import read_html

        contents = [page for body in bodies for page in read_html(_decoded(body, name, encoding), name)]
    else:
        contents = [Content([_prose(body, name, encoding) for body in bodies])]
    if attached := len(parts) - len(bodies) - len(forwarded):
        notice(f"{name}: {counted(attached, 'attachment')} not read. Save any that you need, and give their paths.")

    sent = getattr(message["Date"], "datetime", None)
    for content in contents:
        content.title = str(message["Subject"] or "") or content.title
        if is_saved_page and bodies:
            content.url = content.url or str(bodies[0]["Content-Location"] or "") or None
        if sent and is_saved_page:
            content.saved_date = sent.date().isoformat()
        elif sent:
            content.stated_date = sent.date().isoformat()
    return contents + [content for each in forwarded for content in _read_message(each, name, encoding)]


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of alternatives, the plainest that is not blank; of a page with its pictures, the page."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        children = [each for each in children if str(each.get_payload()).strip()]
    for child in children[:1] if part.get_content_subtype() in ("alternative", "related") else children:
        assert isinstance(child, EmailMessage)
        yield from _parts(child)


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()


def _decoded(body: EmailMessage, name: str, encoding: str | None) -> str:
    payload = body.get_payload(decode=True)
    assert isinstance(payload, bytes)
    return decode_as_declared(payload, name, encoding, body.get_content_charset())


def _prose(body: EmailMessage, name: str, encoding: str | None) -> str:
    text = _decoded(body, name, encoding)
    return shown_text(text, name) if body.get_content_subtype() == "html" else _QUOTE_MARKS.sub("", text)
