"""`order` and `score` on text with headings, lists and other structure."""

import json
from collections import Counter

import docx
import pytest
from conftest import SAMPLE, STORY, spawn
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import cohorder
from cohorder import CohorderError, Document
from cohorder.options import UNITS, Options
from cohorder.pipeline.texts import make_text
from cohorder.reading.layout import permutation

REOPENING = SAMPLE / "2025-06-16-reopening.txt"
A, B, C, D, E = STORY
# One source, so that `--order source` gives a known order: the story's.
IN_STORY_ORDER = {"order": "source", "sources": Document(" ".join(STORY))}


def reversing(text, unit="auto"):
    """The Markdown with every group of movable pieces reversed, which takes no model."""
    layout = make_text(text, Options(language="en")).layout
    return layout.rewritten([(group, range(len(group))[::-1]) for group in layout.groups(unit)])


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("auto", f"# One\n\n{C} {E}\n\n{B} {D}\n\n# Two\n\n{A}\n"),
        ("sentence", f"# One\n\n{B} {C}\n\n{D} {E}\n\n# Two\n\n{A}\n"),
        ("paragraph", f"# One\n\n{D} {B}\n\n{E} {C}\n\n# Two\n\n{A}\n"),
    ],
)
def test_units(unit, expected):
    text = f"# One\n\n{E} {C}\n\n{D} {B}\n\n# Two\n\n{A}\n"
    assert cohorder.order(text, unit=unit, **IN_STORY_ORDER).text == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# T\n\nA came.\n\nB left.\n", "# T\n\nB left.\n\nA came.\n"),
        ("- A came\n- B left\n  - C sat\n  - D ran\n", "- B left\n  - D ran\n  - C sat\n- A came\n"),
        ("• A came\n• B left", "• B left\n• A came"),
        ("* A came.\r\n\r\n* B left. C sat.\r\n", "* B left. C sat.\r\n\r\n* A came.\r\n"),
        ("- [x] Rain fell\n- [ ] Sun shone\n", "- [ ] Sun shone\n- [x] Rain fell\n"),
        ("*Rain fell. Sun shone.* Snow\ncame.", "Snow\ncame. *Rain fell. Sun shone.*"),
        ("[Rain fell. Sun shone.](a.b) Run `x. Y` now.", "Run `x. Y` now. [Rain fell. Sun shone.](a.b)"),
        ("<b>Rain fell. Sun shone.</b> *Snow* came.", "*Snow* came. <b>Rain fell. Sun shone.</b>"),
        ("**Costs:** They rose. Rain fell. Sun shone.", "**Costs:** They rose. Sun shone. Rain fell."),
        ("Rain fell. Sun shone. Do this:\n\n1. Sit.\n2. Eat.", "Sun shone. Rain fell. Do this:\n\n1. Sit.\n2. Eat."),
        ("Rain [fell][1]. Sun shone.[^n]\n\n[1]: a.b\n", "Sun shone.[^n] Rain [fell][1].\n\n[1]: a.b\n"),
        ("---\ntitle: A. B.\n---\nRain fell. Sun shone.", "---\ntitle: A. B.\n---\nSun shone. Rain fell."),
        ("Floods\n3 May 2025\n*Rain* fell. Sun shone.", "Floods\n3 May 2025\nSun shone. *Rain* fell."),
        *(
            (f"# N\n\nRain fell.{first} Ice formed.{second}", f"# N\n\nIce formed.{second} Rain fell.{first}")
            for first, second in [
                (" [1]", " [2][3]"),
                (" [1](http://a.b)", " [2, 3]"),
                (" ([a.org](http://a.org))", " ([b.com](http://b.com))"),
                ("【4:0†source】", " 😊"),
            ]
        ),
        ("- Rain fell.\n- Ice formed.\n- Snow came.\nAsk me.", "- Ice formed.\n- Rain fell.\n- Snow came.\nAsk me."),
        ("\ufeff# T\n\nRain fell. Ice formed.", "# T\n\nIce formed. Rain fell."),
        ("# 桥\n\n大桥周一关闭。维修六月开始。", "# 桥\n\n维修六月开始。大桥周一关闭。"),
    ],
)
def test_what_moves(text, expected):
    assert reversing(text) == expected


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(
    "text",
    [
        "1. Mix the flour. Add the eggs.\n2. Bake it.\n   - Use a tin\n   - Wait\n",
        "> Rain fell. Sun shone.\n>\n> - Snow came\n> - Ice formed\n",
        "Rain fell.\n\n```\nA came. B left.\n```\n\nSun shone.\n\n| a. B. | c |\n|---|---|\n| D. E. | f |\n",
        "# One\n\nRain fell.\n\n---\n\nSun shone.\n\n**Two**\n\nSnow came.\n",
        "*Rain* fell.\n\n$$\nx = 1. Y = 2.\n$$\n\nSun shone.\n",
        " - Rain fell\n  - Sun shone\n- Snow came\n",
        "*Rain* fell. # 1 is gone.",
        "**1. Boil it.**\n\n**2. Pour it.**\n",
        "## Options\n\nA. Boil it.\nB. Pour it.\n\n- Step 1: Boil it.\n- Step 2: Pour it.\n",
        "Step 1: Boil it.\n\nStep 2: Pour it.\n",
        "Rain fell.\n\n**What happened?**\n\nIce formed.\n\n---\n\nSnow came.\n",
        "**费用：** 工程耗资四百万。州政府支付一半。",
        "**Costs** – They rose. Ice formed.",
    ],
)
def test_what_stays(text, unit):
    assert reversing(text, unit) == text


WORDS = st.sampled_from(
    ["mill", "café", "**bold**", "_thin_", "~~gone~~", "`a. B`", "[it. Is](http://a.b/c_d)", "![x](y.png)", "&amp;",
     "\\*", "<kbd>F1</kbd>", "3.5", "wrapped\nline"]
)  # fmt: skip
SENTENCE = st.builds(
    lambda mark, words, stop: f"{mark}The {' '.join(words)} shut{stop}{mark}",
    st.sampled_from(["", "", "*"]),
    st.lists(WORDS, max_size=3),
    st.sampled_from(".?!"),
)
PARAGRAPH = st.builds(str.join, st.sampled_from([" ", "  ", "\n", "  \n"]), st.lists(SENTENCE, min_size=1, max_size=4))
ITEMS = st.lists(SENTENCE, min_size=1, max_size=3)
FIXED = st.sampled_from(
    ["# Title", "Under\n---", "***", "```py\nA = 1. B = 2.\n\n- c\n```", "| A. B. | c |\n|---|---|\n| d | e |",
     "> One. Two.", "1. First.\n2. Second.", "<!-- A. B. -->"]
)  # fmt: skip
LIST = st.builds(
    lambda mark, items, inner: "\n".join([f"{mark} {each}" for each in items] + [f"  - {each}" for each in inner]),
    st.sampled_from("-*+"),
    ITEMS,
    ITEMS | st.just([]),
)


@given(
    st.lists(PARAGRAPH | LIST | FIXED, max_size=6),
    st.sampled_from(UNITS),
    st.sampled_from(["\n", "\r\n"]),
    st.randoms(),
)
def test_markdown_survives_any_order_byte_for_byte(blocks, unit, line_end, chance):
    markdown = "\n\n".join(["# Top", *blocks]).replace("\n", line_end)
    text = make_text(markdown, Options(language="en"))
    groups = text.layout.groups(unit)
    assert text.layout.rewritten([(group, range(len(group))) for group in groups]) == markdown

    moves = [(group, chance.sample(range(len(group)), len(group))) for group in groups]
    moved = text.layout.rewritten(moves)
    assert Counter(moved) == Counter(markdown)
    assert markup_of(moved) == markup_of(markdown)
    rest = moved
    for block in blocks:
        if not block.lstrip("*-+ ").startswith("The"):
            _, found, rest = rest.partition(block.replace("\n", line_end))
            assert found
    read_back = make_text(moved, Options(language="en")).sentences
    assert list(read_back) == [text.sentences[index] for index in permutation(len(text.sentences), moves)]


def markup_of(markdown):
    """Every block, emphasis, link and piece of code, as another parser than the product's finds them."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    found = [each for token in tokens for each in token.children or [token] if each.type != "text"]
    return Counter((each.type, each.markup, each.content, str(each.attrs), each.level) for each in found)


def test_markdown_in_gives_markdown_out(run, write, tmp_path):
    text = f"## Facts\r\n\r\n* {C}\r\n* *{A}*\r\n"
    expected = f"## Facts\r\n\r\n* *{A}*\r\n* {C}\r\n"
    options = ["--order", "source", "--sources", write("story.txt", " ".join(STORY))]
    assert run("order", *options, stdin=text).stdout_bytes == expected.encode()
    run("order", write("in.md", text), *options, "-o", tmp_path / "out.md")
    assert (tmp_path / "out.md").read_bytes() == expected.encode()
    assert run("order", *options, "--format", "text", stdin=text).stdout == f"Facts\n{A}\n{C}\n"
    found = json.loads(run("order", *options, "--format", "json", stdin=text).stdout)
    assert (found["text"], found["permutation"]) == (expected, [0, 2, 1])


def test_markdown_cannot_drive_the_terminal_or_the_page(run):
    text = "# T\x1b[2J\n\n![x](http://a.b/x.png) Rain <script>x</script> fell.\n\n[Sun](javascript:x) shone.\x07\n"
    assert not set(run("order", stdin=text).stdout) & {"\x1b", "\x07"}
    page = run("order", "--format", "html", stdin=text).stdout
    assert "<h1>T</h1>" in page
    assert not any(tag in page for tag in ("<img", "<script", 'href="javascript'))


@pytest.mark.parametrize("order", ["neural", "ga", "rank"])
def test_a_title_and_a_date_line_stay_on_top(run, order):
    title, date, *paragraphs = filter(None, REOPENING.read_text().splitlines())
    lines = run("order", REOPENING, "--order", order).stdout.splitlines()
    assert lines[:2] == [title, date]
    assert [next(at for at, each in enumerate(paragraphs) if line in each) for line in lines[2:]] == [
        0,
        0,
        1,
        1,
        2,
        2,
        2,
    ]
    assert run("order", REOPENING, "--format", "markdown").stdout.split("\n\n")[:2] == [f"# {title}", date]


def test_a_title_and_a_date_line_are_not_scored(run):
    prose = " ".join(REOPENING.read_text().splitlines()[2:])
    assert run("score", REOPENING).stdout == run("score", "-", stdin=prose).stdout


def test_no_step_is_scored_across_a_heading(run):
    text = f"# One\n\n{A} {B}\n\n## Two\n\n{C} {D} {E}\n"
    score, flat = cohorder.score(text), cohorder.score(STORY)
    assert [each.text for each in score.sentences] == STORY
    assert [each.sentence for each in score.transitions] == [1, 3, 4]
    assert score.coherence == pytest.approx(sum(flat.transitions[step].similarity for step in (0, 2, 3)) / 3)
    explained = cohorder.order(text, order="source", explain=True).to_dict()
    assert [explained["sentences"][each["sentence"]]["text"] for each in explained["transitions"]] == [B, D, E]
    assert "under each heading" in run("score", "-", stdin=f"# One\n{A}\n# Two\n{B}").stderr


def test_numbered_steps_stay_in_word_and_html_too(run, write, tmp_path):
    document = docx.Document()
    for style, sentence in (("List Number", E), ("List Number", D), ("List Bullet", C), ("List Bullet", B)):
        document.add_paragraph(sentence, style=style)
    document.save(tmp_path / "steps.docx")
    filler = "<p>" + "The bakery stands by the river in the old town of Dunmore, " * 6 + "as ever.</p>"
    page = f"<article>{filler}<ol><li>{E}</li><li>{D}</li></ol><ul><li>{C}</li><li>{B}</li></ul></article>"
    options = ["--order", "source", "--sources", write("story.txt", " ".join(STORY)), "--format", "markdown"]
    for path in (tmp_path / "steps.docx", write("steps.html", page)):
        assert run("order", path, *options).stdout.endswith(f"1. {E}\n2. {D}\n\n- {B}\n- {C}\n")


@pytest.mark.parametrize(
    "text",
    [f"{E}\n{D} {C}\n{B}\n{A}", "\n".join(each[:-1] for each in STORY[::-1]), f"{E}\n{D[:-1]}\n{C} 😊\n{B}\n{A}"],
)
def test_lines_without_structure_move_freely(text):
    assert cohorder.order(text, **IN_STORY_ORDER).permutation == [4, 3, 2, 1, 0]


def test_stars_and_underscores_alone_are_not_markdown(run):
    lines = ["It has 2*3*4 bolts.", "See __init__.py for more."]
    assert run("order", "--order", "source", stdin=" ".join(lines)).stdout.splitlines() == lines


@pytest.mark.parametrize(
    "options", [[], ["--keep-first", "--ga", "--explain"], ["--order", "rank", "--sources", SAMPLE]]
)
def test_code_alone_passes_through(run, options):
    code = "```\nprint('Rain fell.')\n```\n"
    assert run("order", *options, stdin=code).stdout == code
    assert "has no prose" in run("score", "-", "--explain", stdin=code).stderr


def test_lists_and_lines_have_no_structure():
    lines = [f"# {B}", f"1. {A}"]
    assert cohorder.order(lines, **IN_STORY_ORDER).permutation == [1, 0]
    assert cohorder.order("\n".join(lines), lines=True, unit="paragraph", **IN_STORY_ORDER).permutation == [1, 0]


def test_keep_first_keeps_the_first_sentence_of_prose():
    ordering = cohorder.order(f"# T\n\n{E} {C} {A}\n\n{D} {B}", keep_first=True, **IN_STORY_ORDER)
    assert ordering.text == f"# T\n\n{E} {A} {C}\n\n{B} {D}"


def test_the_limit_is_on_what_moves_together():
    sections = "".join(f"# Part {number}\n\n{B} {A}\n\n" for number in range(210))
    assert len(cohorder.order(sections, order="source", if_better=True).permutation) == 630
    with pytest.raises(CohorderError, match="400 sentences"):
        cohorder.order(sections.replace("# Part", "It is part").replace("\n\n", ". "))


def test_a_text_in_which_nothing_may_move_says_so():
    result = spawn("order", input="1. Mix the flour.\n2. Bake it.\n")
    assert (result.stdout, "Nothing in this text may move" in result.stderr) == (
        "1. Mix the flour.\n2. Bake it.\n",
        True,
    )
