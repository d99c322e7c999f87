"""Pages, documents and mail as they really come: all of their prose is read, and nothing that a reader cannot see."""

import gzip
import html
import io
import textwrap
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

import cohorder
from cohorder import Document
from cohorder.reading.sentences import split_text
from cohorder.reporting import Collector, reporting_to

CASES = Path(__file__).parent / "cases"
PIER = [
    "The harbour board closed the north pier on Monday after divers found cracks in two supports.",
    "Engineers expect the repairs to the pier to take eleven weeks and cost four million pounds.",
    "Ferries to the islands will sail from the fish quay until the work on the pier is finished.",
    "Shop owners near the harbour fear that the closure will ruin their summer trade.",
    "The county has promised a hardship fund for traders who can show a loss of income.",
    "A public meeting about the pier will be held at the town hall next Thursday evening.",
]
PARAGRAPHS = "".join(f"<p>{each}</p>" for each in PIER)


def prose(path):
    """The sentences, without headings."""
    return [each for document in cohorder.read(path) for each in split_text(document.text) if each[-1] in ".。"]


def notices(path):
    with reporting_to(collector := Collector()):
        cohorder.read(path)
    return " ".join(collector.notices)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, PIER) for name in ("split.html", "pre.html", "layout-table.docx", "drop-cap.pdf", "footnote.pdf")),
        ("brief.html", PIER[:4]),
        *((name, PIER[:3]) for name in ("strict.docx", "missing-part.docx", "line-numbers.pdf")),
        ("hidden.docx", PIER[:2]),
        (
            "marks.html",
            ["Shift work raises the risk of diabetes.", "Night nurses sleep less.", "The ward covers 10⁴ square feet."],
        ),
        ("ruby.html", ["橋は月曜日に閉鎖されました。", "工事は六月に始まります。"]),
        ("accent.pdf", ["The café owned by Ms Müller closed on Monday after the storm."]),
        ("talk.srt", [PIER[0], PIER[1].replace(" to the pier", "")]),
    ],
)
def test_the_prose_of(name, expected):
    assert prose(CASES / name) == expected


def test_right_to_left_lines_are_joined():
    (document,) = cohorder.read(CASES / "hebrew.pdf")
    assert ("\n" in document.text, len(split_text(document.text, "he"))) == (False, 3)


def test_a_saved_page():
    (document,) = cohorder.read(CASES / "page.mhtml")
    assert document.text.startswith("The harbour board closed the town’s north pier on Monday after")
    assert document.title == "Pier shut"


def test_markdowns_extensions():
    assert prose(CASES / "notes.md") == [
        "The north pier is closed to walkers until the end of June.",
        "The board closed the North Pier on Monday after divers found deep cracks.",
        "Ferries to the islands will sail from the fish quay until the work is finished.",
        "Tickets bought for the pier are valid at the quay all summer.",
    ]


@pytest.mark.parametrize(
    "markdown",
    [
        "---\n{0} {1}\n---\n\n{2}",
        "---\nUpdate: {0}\nNote: {1}\n---\n\n{2}",
        "".join(f"{'  ' * depth}- x\n" for depth in range(15)) + "\n{0} {1}\n\n{2}",
        '!!! note "Pier"\n\n    {0}\n\n    {1}\n\n{2} %%A private note.%%',
    ],
)
def test_markdown_loses_no_prose(write, markdown):
    (document,) = cohorder.read(write("a.md", markdown.format(*PIER)))
    body = " ".join(block for block in document.text.split("\n\n") if block not in document.headings)
    assert [each in body for each in [*PIER[:3], "private"]] == [True, True, True, False]


@pytest.mark.parametrize(
    ("name", "date"), [("publisher", "2024-03-18"), ("ticker", "2024-03-18"), ("scholarly", "2023-01-02")]
)
def test_a_pages_date(name, date):
    assert str(cohorder.read(CASES / f"date-{name}.html")[0].date) == date


def test_a_pages_date_is_neither_guessed_nor_borrowed(write):
    aside = "<aside><time datetime='2019-02-02'>Old news</time></aside>"
    path = write("a.html", f"<body>{aside}<article><p class=date>Published 03/04/2025</p>{PARAGRAPHS}</article></body>")
    assert [str(cohorder.read(path, date_order=order)[0].date) for order in (None, "mdy")] == ["None", "2025-03-04"]


def test_markdown_keeps_what_only_looks_like_an_extension(write):
    markdown = "> [!NOTE] If a==b and c==d, `{% raw %}` takes 10<sup>4</sup> steps.<span hidden> No.</span>"
    markdown += "\n\n<p hidden>No.</p>"
    assert cohorder.read(write("a.md", markdown))[0].text == "If a==b and c==d, {% raw %} takes 10⁴ steps."


@pytest.mark.parametrize("opener", ["<font size=2><p>", "<div>"])
def test_tags_that_never_close(write, opener):
    sentences = [f"{PIER[0][:-13]}support {number} of the pier." for number in range(400)]
    assert prose(write("a.html", "<html><body>" + "".join(opener + each for each in sentences))) == sentences


def test_what_cannot_be_read_of_a_page_is_named(write):
    assert "nest too deeply" in notices(write("a.html", f"<html><body>{PARAGRAPHS}" + f"<b>{PIER[0]}" * 3_000))
    page = f"<html><body><article>{PARAGRAPHS}</article><div id=comments>{PARAGRAPHS * 3}</div></body></html>"
    assert "words of prose were taken" in notices(write("b.html", page))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (f"<html><body><nav><a href=/>Home</a>{PARAGRAPHS}", PIER),
        (f"<html><body>{PARAGRAPHS}</body></html>\n<html><body><p>Rain fell.</p></body></html>", [*PIER, "Rain fell."]),
        (f"<table><tr><td><a href=/>Home</a></td><td>{PARAGRAPHS}</td></tr><tr><td>A datum.</td></tr></table>", PIER),
        (f"<html><body><pre>{textwrap.fill(' '.join(PIER))}</pre></body></html>", PIER),
        (f"<article>{PARAGRAPHS}<p hidden>Rain fell.</p><p style='Display: None'>Sun shone.</p></article>", PIER),
        (f"<div style='font-size:0'><div style='font-size:14px'>{PARAGRAPHS}</div></div>", PIER),
        (f"{PARAGRAPHS}<p style='opacity:0.0'>Rain fell.</p><p style='left:-9999px'>Sun shone.</p>", PIER),
        (f"<p>{PIER[0].replace(' on ', ' ' * 40_000 + 'on ')}</p>", PIER[:1]),
    ],
    ids=range(8),
)
def test_a_pages_prose(write, page, expected):
    assert prose(write("a.html", page)) == expected


def test_a_heap_of_accents_loses_none():
    marks = "\u0301\u0316" * 40_000
    assert len(cohorder.read(Document(f"Rain x{marks} fell."))[0].text) == len(marks) + len("Rain x fell.")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基访问了大桥。"),
        ("shift_jis", "cp932", "①橋は閉鎖されました。"),
        ("euc-kr", "cp949", "똠방각하가 왔다."),
        ("windows-874", "cp874", "สะพานถูกปิด"),
        ("iso-8859-8-i", "iso8859-8", "הגשר נסגר."),
        ("iso-8859-9", "cp1254", "İzmir’de köprü kapandı."),
        ("iso-8859-1", "utf-8", "The café shut."),
    ],
)
def test_a_declared_encoding_is_read_as_a_browser_reads_it(write, label, codec, text):
    page = (
        f'<html><head><meta http-equiv="Content-Type" content="text/html; charset={label}"></head><body><p>{text}</p>'
    )
    assert cohorder.read(write("a.html", page.encode(codec)))[0].text == text


def word_file(body, styles=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("_rels/.rels", '<r><Relationship Type="x/officeDocument" Target="/word/document.xml"/></r>')
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", f"<w:styles {space}>{styles}</w:styles>")
    return buffer.getvalue()


def run_of(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph_of(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


RAIN, SECRET = paragraph_of(run_of("Rain fell.")), paragraph_of(run_of("Costs rose."))
FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format


@pytest.mark.parametrize(
    "body",
    [
        control(control(RAIN)),
        RAIN + control(SECRET, '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'),
        RAIN + paragraph_of(run_of("Costs rose."), properties='<w:pStyle w:val="T1"/>'),
        paragraph_of(FIELD("begin"), "<w:r><w:instrText> TOC \\o</w:instrText></w:r>")
        + SECRET
        + paragraph_of(FIELD("end"))
        + RAIN,
        paragraph_of(run_of("Rain "), properties="<w:rPr><w:del/></w:rPr>") + paragraph_of(run_of("fell.")),
        paragraph_of(run_of("Rain fell."), run_of("Costs rose.", '<w:rStyle w:val="Child"/>')),
        paragraph_of(
            run_of("Rain fell.", '<w:vanish w:val="0"/>'), run_of("No."), properties='<w:pStyle w:val="Note"/>'
        ),
        paragraph_of(
            run_of("Rain fell."), run_of("12", '<w:vertAlign w:val="superscript"/>'), f"<w:del>{run_of('No.')}</w:del>"
        ),
    ],
    ids=range(8),
)
def test_word_gives_what_a_reader_sees(write, body):
    styles = (
        '<w:style w:styleId="T1"><w:name w:val="toc 1"/></w:style>'
        '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Note"/></w:style>'
    )
    (document,) = cohorder.read(write("a.docx", word_file(body, styles)))
    assert (document.text, document.title, document.date) == ("Rain fell.", None, None)


def as_docx(paragraphs):
    document, buffer = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(buffer)
    return buffer.getvalue()


def test_a_templates_date_is_not_the_documents(write):
    assert cohorder.read(write("a.docx", as_docx(PIER)))[0].date is None


def as_pdf(paragraphs, decorate=lambda canvas: None):
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    decorate(canvas)
    text = canvas.beginText(72, 760)
    text.setFont("Helvetica", 11)
    text.setFillGray(0)
    text.setTextRenderMode(0)
    text.textLines("\n\n".join(textwrap.fill(each, 80) for each in paragraphs))
    canvas.drawText(text)
    canvas.save()
    return buffer.getvalue()


def white_text(canvas):
    canvas.setFillGray(1)
    canvas.drawString(72, 400, "The board privately expects the cost to double.")


def white_in_a_frame(canvas):
    canvas.rect(20, 20, 550, 800)
    white_text(canvas)


def white_on_black(canvas):
    canvas.rect(60, 390, 400, 30, fill=1)
    white_text(canvas)


def contents_page(canvas):
    for row, entry in enumerate(["Why it closed 2", "What it costs 2", "What comes next 11", "Index . . . . . . . 12"]):
        canvas.drawString(72, 700 - 20 * row, entry)
    canvas.showPage()


def invisible_text(canvas):
    canvas.saveState()
    canvas.drawString(72, 400, "The board privately expects the cost to double.", mode=3)
    canvas.restoreState()


def off_the_page(canvas):
    canvas.drawString(72, -200, "The board privately expects the cost to double.")


@pytest.mark.parametrize("decorate", [white_text, white_in_a_frame, invisible_text, off_the_page, contents_page])
def test_pdf_gives_only_the_prose_that_a_reader_sees(write, decorate):
    assert cohorder.read(write("a.pdf", as_pdf(PIER, decorate)))[0].text.split("\n\n") == PIER


def test_white_text_on_a_dark_ground_is_read(write):
    assert len(prose(write("a.pdf", as_pdf(PIER, white_on_black)))) == 7


def drawn(*pages):
    """Each page is a list of (left, height, size, text)."""
    canvas = Canvas(buffer := io.BytesIO())
    for page in pages:
        for left, height, size, text in page:
            canvas.setFontSize(size)
            canvas.drawString(left, height, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


BODY = [(72, 760 - 15 * row, 12, line) for row, line in enumerate(textwrap.wrap(" ".join(PIER), 80))]
LONG = textwrap.wrap(
    " ".join(f"{each[:-1]} in zone {chr(97 + at % 26)}{chr(97 + at // 26)}." for at, each in enumerate(PIER * 9)), 71
)


@pytest.mark.parametrize(
    "pages",
    [
        [
            [(72, 760 - 28 * row, 12, line) for row, line in enumerate(LONG[at : at + 10])]
            for at in range(0, len(LONG), 10)
        ],
        [[(72, 700 - 20 * at, 12, f"The pier was mended in {year}") for at, year in enumerate((2004, 2011, 2023))]],
        [[*BODY, (72, 600, 10, "The county expects that the work will take"), (72, 588, 10, "18 months in all.")]],
        [
            [
                part
                for at in range(4)
                for part in ((72, 700 - 20 * at, 12, str(10 + 5 * at)), (110, 700 - 20 * at, 12, PIER[at]))
            ]
        ],
    ],
    ids=["double spacing", "years", "small print", "figures"],
)
def test_pdf_keeps_what_only_looks_like_furniture(write, pages):
    (document,) = cohorder.read(write("a.pdf", drawn(*pages)))
    assert document.text.split() == " ".join(text for page in pages for *_, text in page).split()


def as_mail(paragraphs, subtype="plain", transfer="quoted-printable"):
    message = EmailMessage()
    message["To"], message["Subject"], message["Date"] = "desk", "Café news", "Mon, 18 Mar 2024 09:00:00 +0000"
    body = as_html(paragraphs) if subtype == "html" else "\n\n".join(paragraphs)
    message.set_content(body, subtype, "windows-1252", transfer)
    return message


def test_mail_has_its_subject_and_date_and_names_what_it_leaves(write):
    message = as_mail([PIER[0], f"> {PIER[1]}"])
    message.add_attachment(b"x", "application", "pdf", filename="report.pdf")
    path = write("a.eml", bytes(message))
    (document,) = cohorder.read(path)
    assert (document.title, str(document.date), document.text) == ("Café news", "2024-03-18", "\n\n".join(PIER[:2]))
    assert "1 attachment not read" in notices(path)
    mailbox = b"".join(b"From desk Mon Mar 18 09:00:00 2024\n" + bytes(as_mail([each])) for each in PIER)
    assert prose(write("a.mbox", mailbox)) == PIER


def test_a_reply_keeps_its_own_words_and_what_it_forwards(write):
    message = as_mail([""])
    message.add_alternative(f"<div>Do not pay.<br></div><blockquote>{PARAGRAPHS}</blockquote>", "html")
    message.add_attachment(as_mail(["Rain fell."]))
    assert prose(write("a.eml", bytes(message))) == ["Do not pay.", *PIER, "Rain fell."]


def test_subtitles_keep_their_speakers_and_lose_their_marks(write):
    cues = ["<v Ana>Rain <i>fell</i>", "Rain fell\non Monday.", "[THUNDER]", "<v Bo>Roads &amp; schools shut."]
    timed = "".join(f"\n\n00:0{at}.000 --> 00:0{at}.900 align:start\n{cue}" for at, cue in enumerate(cues))
    (document,) = cohorder.read(write("a.vtt", f"WEBVTT\n\nNOTE Not spoken.{timed}"))
    assert document.text == "Ana: Rain fell on Monday.\n\nBo: Roads & schools shut."


def as_html(paragraphs):
    return (
        f"<html><body><article>{''.join(f'<p>{html.escape(each)}</p>' for each in paragraphs)}</article></body></html>"
    )


def as_subtitles(paragraphs):
    cues = enumerate(textwrap.wrap(" ".join(paragraphs), 40), 1)
    return "".join(f"{at}\r\n00:00:{at % 60:02},000 --> 00:00:{at % 60:02},900\r\n{cue}\r\n\r\n" for at, cue in cues)


WRITERS = {
    "a.txt": lambda paragraphs: "\n\n".join(textwrap.fill(each) for each in paragraphs),
    "a.txt.gz": lambda paragraphs: gzip.compress("\n\n".join(paragraphs).encode()),
    "a.md": lambda paragraphs: "\n\n".join(f"**{each}**" for each in paragraphs),
    "a.html": as_html,
    "a.html.gz": lambda paragraphs: gzip.compress(as_html(paragraphs).encode()),
    "a.docx": as_docx,
    "a.pdf": as_pdf,
    "a.eml": lambda paragraphs: bytes(as_mail(paragraphs)),
    "b.eml": lambda paragraphs: bytes(as_mail(paragraphs, "html", "base64")),
    "a.srt": as_subtitles,
}
WORDS = st.lists(
    st.sampled_from(["harbour", "café", "£4", "2019", "Zoë’s", "“open”", "R&D", "(twice)", "9%"]), max_size=20
)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=3), min_size=1, max_size=4))
def test_known_prose_comes_back_whole(tmp_path_factory, name, drawn):
    paragraphs = [
        [
            f"The board of pier {row}{column} saw {' '.join([*words, 'today'])}."
            for column, words in enumerate(sentences)
        ]
        for row, sentences in enumerate(drawn, 1)
    ]
    content = WRITERS[name]([" ".join(each) for each in paragraphs])
    path = tmp_path_factory.mktemp("prose") / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert prose(path) == [sentence for each in paragraphs for sentence in each]
