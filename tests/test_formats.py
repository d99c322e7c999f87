import datetime
import gzip
import io
import json
import subprocess
import zipfile

import docx
import pytest
from conftest import program
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

import cohorder
from cohorder import CohorderError, limits
from cohorder.reading.formats.duc import read_duc
from cohorder.reading.formats.markdown import read_markdown

FIRST = "The harbour bridge closed on Monday after a barge struck its central pier during the worst storm in years."
SECOND = "Engineers expect the repairs to take three months, and a free ferry will run until the work is done."


def blocks(path):
    (document,) = cohorder.read(path)
    return document.text.split("\n\n")


def pdf(pages, **settings):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, **settings)
    for lines in pages:
        for height, text in lines:
            canvas.drawString(72, height, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def test_markdown_keeps_only_prose(write):
    path = write(
        "a.md",
        "---\ntitle: 'Bridge: an update'\ndate: 2025-03-04\n---\n# Why did it close?\n\n"
        "A **barge** hit the [pier](http://x.example)[^1] &amp; `sank`. ![photo](a.png)\n\n"
        "```\nprint('code.')\n```\n\n| a | b |\n|---|---|\n| Cell one. | 2 |\n\n<!-- A note. -->\n\n"
        "1. Work starts\n   in May\n\n> It will hold.\n",
    )
    (document,) = cohorder.read(path)
    assert blocks(path) == [
        "Why did it close?",
        "A barge hit the pier & sank.",
        "- Work starts in May",
        "It will hold.",
    ]
    assert (document.title, document.date) == ("Bridge: an update", datetime.date(2025, 3, 4))
    assert "Why did" not in cohorder.summarize(path, order="source").text


@pytest.mark.parametrize("heading", ["#\xa0Bridge", "\x1b[1m# Bridge\x1b[0m"])
def test_a_markdown_heading_pasted_from_elsewhere(write, heading):
    assert blocks(write("a.md", f"{heading}\n\n{FIRST}")) == ["Bridge", FIRST]


def test_markdown_that_opens_with_a_rule_loses_nothing(write):
    assert blocks(write("a.md", f"---\n{FIRST}\n\n---\n\n{SECOND}\n")) == [FIRST, SECOND]


def test_html_gives_the_article_without_the_menus(write):
    path = write(
        "a.html",
        '<html><head><title>Bridge shut</title><meta property="article:published_time" content="2025-03-03T08:00Z">'
        '</head><body><nav><a href="/">Home</a><p>Browse all of our sections here.</p></nav><article>'
        f"<h1>Bridge shut</h1><p>{FIRST.replace('barge', '<b>barge</b>')}</p><figure><figcaption>The pier at dawn."
        f"</figcaption></figure><p>{SECOND}</p></article><footer><p>Made by the Gazette.</p></footer></body></html>",
    )
    (document,) = cohorder.read(path)
    assert [block for block in blocks(path) if block != "Bridge shut"] == [FIRST, SECOND]
    assert (document.title, document.date) == ("Bridge shut", datetime.date(2025, 3, 3))


def test_html_in_the_encoding_that_it_declares(write):
    page = '<html><head><meta charset="windows-1253"></head><body><p>Η γέφυρα έκλεισε.</p><p>Άνοιξε ξανά.</p></body>'
    assert blocks(write("a.html", page.encode("cp1253"))) == ["Η γέφυρα έκλεισε.", "Άνοιξε ξανά."]


def test_pdf_loses_running_heads_page_numbers_and_hyphens(write):
    bodies = [
        [
            "The well-known harbour bridge closed on Monday after a gravel barge struck its cen-",
            "tral pier. Engineers from the county say that repairs to the well-",
            "known crossing will take about three months, and that a free ferry will run until",
        ],
        ["the work is done."],
        ["Shops in the town have lost a third of their trade."],
    ]
    pages = [
        [(800, "Harbour Review 2025"), *((700 - 14 * row, line) for row, line in enumerate(body)), (40, str(number))]
        for number, body in enumerate(bodies, 1)
    ]
    assert " ".join(blocks(write("a.pdf", pdf(pages)))) == (
        "The well-known harbour bridge closed on Monday after a gravel barge struck its central pier. Engineers from "
        "the county say that repairs to the well-known crossing will take about three months, and that a free ferry "
        "will run until the work is done. Shops in the town have lost a third of their trade."
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf([[]]), "looks scanned"),
        ("locked.pdf", pdf([[(700, "Secret.")]], encrypt="password"), "is a locked PDF"),
        ("cut.pdf", b"%PDF-1.7\n1 0 obj", "is damaged"),
        ("cut.docx", b"PK\3\4 and no more", "is damaged"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(60), "locked with a password"),
        ("old.rtf", rb"{\rtf1 Rain fell.}", "Save it as DOCX"),
        ("rows.jsonl", b'{"text": "Fine."}\n{"text": 3}', 'line 2: The row needs "text"'),
        ("cut.jsonl.gz", gzip.compress(b'{"text": "Fine."}')[:-6], "Cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_cause(write, name, content, cause):
    with pytest.raises(CohorderError, match=f"{cause}") as raised:
        cohorder.read(write(name, content))
    assert name in str(raised.value)


def test_docx(tmp_path):
    document = docx.Document()
    document.add_heading("Is the bridge safe?")
    document.add_paragraph(FIRST)
    document.add_table(1, 1).cell(0, 0).text = "A table cell."
    document.add_paragraph("Costs rose", style="List Bullet")
    document.sections[0].header.paragraphs[0].text = "Draft."
    document.save(tmp_path / "2025-03-09 report.docx")
    (read,) = cohorder.read(tmp_path)
    assert read.text.split("\n\n") == ["Is the bridge safe?", FIRST, "- Costs rose"]
    assert (read.title, read.date) == ("Is the bridge safe?", datetime.date(2025, 3, 9))


def test_a_docx_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000)
    with pytest.raises(CohorderError, match="unpacked, is over the limit of 10,000 bytes"):
        cohorder.read(tmp_path / "bomb.docx")


@pytest.mark.parametrize("suffix", ["pdf", "docx", "html"])
def test_files_that_libreoffice_saved(write, tmp_path, suffix):
    source = write(
        "story.txt", f"{FIRST} {SECOND}\n\n“It will hold,” said Zoë Marsh of the café.\n".encode("utf-8-sig")
    )
    command = [program("soffice"), f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", suffix, "--outdir", tmp_path, source], check=True, capture_output=True)
    assert blocks(source.with_suffix(f".{suffix}")) == blocks(source)


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode("utf-8-sig"))]
)
def test_json_lines(write, pack):
    rows = [{"id": 7, "text": FIRST, "date": "2025-03-03", "title": "Shut"}, {"documents": [{"text": SECOND}]}]
    first, second = cohorder.read(write("rows.jsonl", pack("\r\n\r\n".join(map(json.dumps, rows)))))
    assert (first.name, first.text, first.date, first.title) == ("7", FIRST, datetime.date(2025, 3, 3), "Shut")
    assert second.text == SECOND
    assert second.name.endswith("rows.jsonl#2")


def test_duc_sgml(write):
    first, second = cohorder.read(
        write(
            "d30001t",
            "<DOC>\n<DOCNO> APW19981016.0240 </DOCNO>\n<HEADLINE>Port shut</HEADLINE>\n<TEXT>\n"
            "The port of Varde\nclosed &amp; emptied.\n\t``It will reopen,'' he said.\n</TEXT>\n</DOC>\n"
            "<DOC><DOCNO>LA091189-0016</DOCNO><TEXT><P>Ships left.</P><P>Crews stayed.</P></TEXT></DOC>",
        )
    )
    assert (first.name, first.title, first.date) == ("APW19981016.0240", "Port shut", datetime.date(1998, 10, 16))
    assert first.text == 'The port of Varde closed & emptied.\n\n"It will reopen," he said.'
    assert (second.text, second.date) == ("Ships left.\n\nCrews stayed.", datetime.date(1989, 9, 11))


MARKUP = ["<DOC>", "</DOC>", "<TEXT>", "</TEXT>", "<DOCNO>", "AP99999999-", "<P>", "---\n", "+++\n", "title: "]
MARKUP += ["date: [", "\n", "# ", "- ", "|", "`", "<!--", "<div>", "&", "Word. ", "*", "? "]


@given(st.lists(st.sampled_from(MARKUP), max_size=30).map("".join))
def test_broken_markup_invents_no_word(text):
    for content in [read_markdown(text), *read_duc(text)]:
        assert " ".join(content.blocks).count("Word") <= text.count("Word")
