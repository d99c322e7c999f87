"""A report is covered from start to end and cited by page or section; a speaker's words stay the speaker's."""

import json
from pathlib import Path

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

import cohorder
from cohorder import Document
from cohorder.output import render
from cohorder.reading.speakers import turns

REPORT = Path(__file__).parent / "cases" / "report.md"
BLOCKS = REPORT.read_text().strip().split("\n\n")


def as_pdf(path):
    """Each chapter starts a page, under a heading that only its number marks."""
    style, flow = getSampleStyleSheet()["BodyText"], []
    for block in BLOCKS:
        flow += [PageBreak()] * block.startswith("## ") + [Paragraph(block.lstrip("# "), style)]
    SimpleDocTemplate(str(path), title="").build(flow)
    return path


@pytest.mark.parametrize("form", ["md", "txt", "pdf"])
def test_a_report_is_covered_to_its_conclusion(write, tmp_path, form):
    plain = "\n\n".join(block.lstrip("# ") for block in BLOCKS)
    path = {"md": REPORT, "txt": write("report.txt", plain), "pdf": as_pdf(tmp_path / "report.pdf")}[form]
    summary = cohorder.summarize(path, words=130, cite=True)
    sections = [each.section for each in summary.sentences]
    assert {"3. Results", "5. Conclusion"} <= set(sections)
    assert "References" not in sections
    last = summary.sentences[-1]
    assert last.page == (6 if form == "pdf" else None)
    assert summary.text.endswith(f"{last.text} [1, {'p. 6' if form == 'pdf' else '§ 5. Conclusion'}]")


def test_every_paragraph_of_a_pdf_is_on_its_page(tmp_path):
    [document] = cohorder.read(as_pdf(tmp_path / "report.pdf"))
    page = 1
    for block in BLOCKS:
        page += block.startswith("## ")
        start = document.text.index(block.lstrip("# ")[:60])
        assert document.page_at(start) == document.page_at(start + len(block.lstrip("# ")) - 1) == page


def test_a_blend_names_who_we_are(run, write):
    paths = [
        write("a.txt", "Pruning Networks\n\nWe propose a method that prunes neural networks without loss of accuracy."),
        write("b.txt", "Sparse Networks\n\nWe show that sparse neural networks train twice as fast on small devices."),
    ]
    page = run("summarize", *paths, "--format", "markdown").stdout
    assert "From “Pruning Networks”: We propose" in page
    assert "From “Sparse Networks”: We show" in page
    assert "From “" not in run("summarize", paths[0], "--format", "markdown").stdout
    piped = run("summarize", *paths)
    assert ("From “" in piped.stdout, "who is speaking" in piped.stderr) == (False, True)


MEETING = """Mara Lind: Good morning. The library budget must be cut by ten percent next year.

Tom Reyes: Thanks. Closing the library on Sundays would save the council 40,000 euros.

Mara Lind: Right. The council will vote on the library budget in March."""


def test_a_transcripts_sentence_keeps_its_speaker():
    summary = cohorder.summarize(Document(MEETING), query="Sunday closing", cite=True)
    told = "Closing the library on Sundays would save the council 40,000 euros."
    assert {each.text: each.speaker for each in summary.sentences}[told] == "Tom Reyes"
    assert f"Tom Reyes: {told} [1]" in summary.text
    assert "Tom Reyes: Tom Reyes" not in summary.text
    assert f"Tom Reyes: {told}" in render(summary, "markdown")
    assert json.loads(render(summary, "json"))["sentences"][0]["speaker"] == "Mara Lind"


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("[00:12] MR. LIND: Yes.\n\nDR. REYES (chair): No.\n\nMR. LIND: Why?", ["MR. LIND", "DR. REYES", "MR. LIND"]),
        ("Ann (0:05): I agree.\n\nBob: We do not.", ["Ann", "Bob"]),
        ("Costs: They rose.\n\nRisks: None were found.\n\nNext Steps: A vote.", []),
    ],
)
def test_labels_are_speakers_only_in_a_transcript(text, speakers):
    assert [each.speaker for each in turns(text)] == speakers
