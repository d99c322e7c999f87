"""The HTML page, as headless Chromium lays it out."""

import json
import re
import subprocess

import pytest
from conftest import SAMPLE, STORY, browser

# The page is loaded in a frame, so that it keeps its own ban on scripts and gets an exact width.
PROBE = """<iframe src="page.html" style="width: %dpx; height: 800px; border: 0" onload="
const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
const folded = all('details:not([open]) .card').length === all('.card').length;
const reading = page.documentElement.scrollWidth - page.documentElement.clientWidth;
all('details').forEach((details) => { details.open = true; });
const box = (element) => element.getBoundingClientRect();
document.body.textContent = JSON.stringify({
  folded,
  overflow: reading + page.documentElement.scrollWidth - page.documentElement.clientWidth,
  requests: this.contentWindow.performance.getEntriesByType('resource').length,
  lines: all('path').map((path) => [box(path).top, box(path).bottom]),
  before: all('.card.before p').map((card) => [box(card).top, box(card).bottom]),
  after: all('.card.after p').map((card) => [box(card).top, box(card).bottom]),
  marked: all('blockquote mark').map((mark) => mark.textContent),
  colours: new Set(all('.card mark').map((mark) => this.contentWindow.getComputedStyle(mark).backgroundColor)).size,
})"></iframe>"""


def laid_out(folder, width):
    (folder / "probe.html").write_text(PROBE % width)
    command = [*browser(folder), "--allow-file-access-from-files"]
    dumped = subprocess.run(
        [*command, "--dump-dom", (folder / "probe.html").as_uri()], capture_output=True, text=True, timeout=90
    )
    return json.loads(re.search(r"<body>(.*)</body>", dumped.stdout, re.DOTALL)[1])


@pytest.mark.parametrize("width", [1200, 360])
def test_lines_join_each_sentences_two_places(run, tmp_path, width):
    run("summarize", SAMPLE, "--sentences", 6, "-o", tmp_path / "page.html")
    before, after = (
        run("summarize", SAMPLE, "--sentences", 6, "--order", name).stdout.splitlines() for name in ("rank", "neural")
    )
    page = laid_out(tmp_path, width)
    assert (page["overflow"], page["requests"], page["marked"]) == (0, 0, after)
    assert page["folded"]
    assert page["colours"] >= 3
    for place, (sentence, ends) in enumerate(zip(after, page["lines"], strict=True)):
        cards = sorted([page["before"][before.index(sentence)], page["after"][place]])
        assert all(top <= end <= bottom for end, (top, bottom) in zip(ends, cards, strict=True))


@pytest.mark.parametrize("command", ["summarize", "order", "score"])
@pytest.mark.parametrize("text", [" ".join(STORY), "Rain fell.", "大桥周一关闭。维修六月开始。"])
def test_every_page_is_self_contained(run, command, text):
    page = run(command, "-", "--format", "html", stdin=text).stdout
    assert text[:5] in re.sub(r"</?mark[^>]*>", "", page)
    assert not re.search(r"<script|https?:|src=|@import|url\(", page)
