"""Mail, and web pages saved as one file, which have the same form."""

import email
import email.policy
import re
from email.message import EmailMessage

from cohorder.reading.decoding import decode_as_declared
from cohorder.reading.formats import Content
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
    is_saved_page = message.get_content_type() == "multipart/related" and "To" not in message
    if not is_saved_page and (attached := sum(bool(part.get_filename()) for part in message.iter_attachments())):
        notice(f"{name}: {counted(attached, 'attachment')} not read. Save any that you need, and give their paths.")
    body = message.get_body(("plain", "html"))
    if body is None:
        return []
    payload = body.get_payload(decode=True)
    assert isinstance(payload, bytes)
    text = decode_as_declared(payload, name, encoding, body.get_content_charset())
    if body.get_content_subtype() == "html":
        from cohorder.reading.formats.html import read_html

        contents = read_html(text, name)
    else:
        contents = [Content([_QUOTE_MARKS.sub("", text)])]

    sent = getattr(message["Date"], "datetime", None)
    for content in contents:
        content.title = str(message["Subject"] or "") or content.title
        if sent and is_saved_page:
            content.saved_date = sent.date().isoformat()
        elif sent:
            content.stated_date = sent.date().isoformat()
    return contents
