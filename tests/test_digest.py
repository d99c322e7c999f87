"""A mixed folder as stories, or as one summary for each document."""

import json

import pytest
from conftest import SAMPLE, STORY
from markdown_it import MarkdownIt

import cohorder
from cohorder import CohorderError, Document, limits
from cohorder.analysis.copies import originals

CHESS = [
    "Anya Borel wins world chess title\n\nAnya Borel won the world chess championship in Lisbon on Saturday, beating "
    "Wen Tao in the final game. The 23-year-old grandmaster sacrificed a rook to force checkmate. She takes home a "
    "prize of one million euros.",
    "Borel beats Wen for chess crown\n\nWen Tao lost his world chess title to the young grandmaster Anya Borel in "
    "Lisbon. Wen resigned the last game of the championship after Borel gave up a rook. He has asked for a rematch.",
]
VACCINE = (
    "Malaria vaccine passes trial\n\nA malaria vaccine cut infections among children by three quarters in a trial in "
    "Ghana. Researchers at the Tamale institute followed 4,000 infants for two years. A review is due in May."
)


@pytest.fixture
def inbox(write, tmp_path):
    for path in SAMPLE.iterdir():
        write(f"inbox/{path.name}", path.read_bytes())
    for number, text in enumerate(CHESS):
        write(f"inbox/chess-{number}.txt", text)
    for paper in ("courier", "echo", "herald"):
        write(f"inbox/{paper}.txt", f"{VACCINE}\n\nRead more in the {paper.title()}.")
    return tmp_path / "inbox"


def test_stories_come_largest_first_and_copies_count_once(run, inbox):
    stories = json.loads(run("digest", inbox, "--format", "json").stdout)["stories"]
    assert [(len(each["sources"]), each["copies"]) for each in stories] == [(5, 0), (2, 0), (3, 2)]
    assert sorted(name for each in stories for name in each["sources"]) == sorted(map(str, inbox.iterdir()))
    assert [(each["from"], each["to"]) for each in stories[:2]] == [("2025-03-03", "2025-06-16"), (None, None)]
    titles = {each.name: each.title for each in cohorder.read(inbox)}
    for story in stories:
        assert story["title"] in map(titles.get, story["sources"])
        assert {each["source"] for each in story["summary"]["sentences"]} <= set(story["sources"])
        assert 20 < len(story["summary"]["text"].split()) <= 100


def test_a_digest_reads_as_headlines_and_sentences(run, inbox):
    *_, last = run("digest", inbox, "--sentences", 1).stdout.split("\n\n")
    assert last.splitlines() == [
        "Malaria vaccine passes trial (1 article and 2 copies)",
        "A malaria vaccine cut infections among children by three quarters in a trial in Ghana.",
    ]


def test_summarize_says_when_a_folder_is_mixed(run, inbox):
    assert "`cohorder digest`" in run("summarize", inbox, "--words", 40).stderr
    assert "digest" not in run("summarize", SAMPLE, "--words", 40).stderr


def test_a_new_figure_makes_an_update_and_no_copy():
    report = f"{VACCINE} The trial cost 9 million dollars."
    versions = [Document(report), Document(f"By Ama Osei\n\n{report}"), Document(report.replace("9 mil", "12 mil"))]
    assert originals(versions, "en") == [1, 2]


def test_one_bad_document_does_not_lose_the_digest(caplog):
    caplog.set_level("INFO", "cohorder")
    documents = [Document(VACCINE, "good"), Document("", "empty"), Document("and the " * 150, "endless")]
    stories = {each.sources: each for each in cohorder.digest(documents).stories}
    assert [bool(stories[name,].summary.text) for name in ("good", "empty", "endless")] == [True, False, False]
    assert any(message.startswith("endless has no summary. No sentence fits") for message in caplog.messages)


def test_too_many_documents_are_refused():
    with pytest.raises(CohorderError, match="10,000 documents"):
        cohorder.digest([Document("Rain fell.")] * (limits.DIGEST_DOCUMENTS + 1), language="en")


def test_each_document_is_summarized_under_its_title(run, write):
    paths = [write("vaccine.txt", VACCINE), write("bakery.txt", " ".join(STORY))]
    blocks = run("summarize", *paths, "--each", "--sentences", 1).stdout.split("\n\n")
    assert [block.splitlines()[0] for block in blocks] == ["Malaria vaccine passes trial", "bakery.txt"]
    assert [each.source for each in cohorder.summarize(paths, each=True, sentences=1).sentences] == list(
        map(str, paths)
    )


def test_a_page_has_a_title_and_links_only_to_the_web():
    from cohorder.output import render

    documents = [
        Document(
            CHESS[0], "a", "2025-05-03", "Borel *wins* chess <b>title</b> #", url="https://example.org/a (1)?x=1&y"
        ),
        Document(CHESS[1].partition("\n\n")[2], "b", url="javascript:alert(1)"),
    ]
    for result in (cohorder.summarize(documents), cohorder.digest(documents)):
        for page in (render(result, "html"), MarkdownIt().render(render(result, "markdown"))):
            assert 'href="https://example.org/a%20%281%29?x=1&amp;y"' in page
            assert "Borel *wins* chess &lt;b&gt;title&lt;/b&gt; #</h" in page
            assert "3 May 2025" in page
            assert "javascript" not in page


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\nurl: https://example.org/a\n---\n{}"),
        (
            "a.html",
            '<html><head><link rel="canonical" href="https://example.org/a"></head><body><p>{}</p></body></html>',
        ),
        ("a.jsonl", '{{"url": "https://example.org/a", "text": "{}"}}'),
    ],
)
def test_a_files_own_address_is_read(write, name, content):
    assert cohorder.read(write(name, content.format(" ".join(STORY))))[0].url == "https://example.org/a"
