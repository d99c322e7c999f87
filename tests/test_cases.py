"""Inputs that trip tools of this kind, through the command line."""

import json
import math
import random
import subprocess
import unicodedata

import pytest
from conftest import COMMAND, STORY, spawn
from markdown_it import MarkdownIt

import cohorder
from cohorder import atomic
from cohorder.options import ORDERS


def units(run, text, *options):
    unmoved = run("order", "--order", "source", "--format", "json", *options, stdin=text)
    return [sentence["text"] for sentence in json.loads(unmoved.stdout)["sentences"]]


def test_a_mixed_folder(run, write, tmp_path):
    write("b.txt", "Repairs start in June.")
    write("a.txt", "The pier closed on Monday")
    write("empty.txt", "")
    write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01")
    write(".DS_Store", b"\0\0\0\1Bud1")
    result = run("summarize", tmp_path)
    assert sorted(result.stdout.splitlines()) == ["Repairs start in June.", "The pier closed on Monday"]
    assert "empty.txt is empty" in result.stderr
    assert "logo.png is not text" in result.stderr
    assert "DS_Store" not in result.stderr


def test_a_fact_that_three_files_share_is_told_once(run, write, tmp_path):
    bridge = "Floods closed the harbour bridge."
    write("a.txt", f"LEEDS (Wire) - {bridge}")
    write("b.txt", f"{bridge} Schools will stay shut.")
    write("c.txt", f"{bridge} The mayor promised aid.")
    lines = run("summarize", tmp_path, "--sentences", 3).stdout.splitlines()
    assert sorted(lines) == [bridge, "Schools will stay shut.", "The mayor promised aid."]


def test_a_small_ratio_gives_one_sentence(summary_of):
    assert len(summary_of("The mill shut. Forty staff left. A buyer appeared.", "--ratio", 0.2)) == 1


def test_a_number_of_sentences_is_kept_to(run, write):
    long = "The report lists " + ", ".join(f"item {number}" for number in range(78)) + "."
    text = f"The union met on Monday. Talks failed. {long} Drivers want more pay. Buses stopped at noon. A vote is due."
    path = write("six.txt", text)
    results = [run("summarize", path, "--sentences", count) for count in (3, 6, 9)]
    assert [len(result.stdout.splitlines()) for result in results] == [3, 6, 6]
    assert ["only 6 distinct sentences" in result.stderr for result in results] == [False, False, True]
    assert "--sentences must be" in run("summarize", path, "--sentences", 0, status=2).stderr


def test_a_word_budget_is_never_exceeded(run, write):
    long = "The council " + "and the county " * 8 + "met to discuss floods."
    eight, seven = "Engineers will raise the river wall by spring.", "Residents asked for more sandbags last week."
    path = write("three.txt", f"{long} {eight} {seven}")
    assert sorted(run("summarize", path, "--words", 16).stdout.splitlines()) == [eight, seven]
    assert "No sentence fits in 5 words: the shortest has 7" in run("summarize", path, "--words", 5, status=1).stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The council approved a\nlarger flood budget. Work\nstarts soon.",
            ["The council approved a larger flood budget.", "Work starts soon."],
        ),
        (
            "Flood budget agreed\nThe council voted on Monday.\n* Work starts in May\n* Costs rose",
            ["Flood budget agreed", "The council voted on Monday.", "Work starts in May", "Costs rose"],
        ),
        ("STORM SHUTS ALL PORTS.\nFERRIES RESUME ON FRIDAY.", ["STORM SHUTS ALL PORTS.", "FERRIES RESUME ON FRIDAY."]),
        (
            'Dr. Vale et al. [2011] priced it at $2.5 million. "It failed. We left," she said.',
            ["Dr. Vale et al. [2011] priced it at $2.5 million.", '"It failed. We left," she said.'],
        ),
    ],
)
def test_units(run, text, expected):
    assert units(run, text) == expected


def test_prose_is_preferred_and_bullet_marks_are_dropped(summary_of):
    text = "Flood budget agreed\nThe council voted on Monday.\n* Work starts in May\n* Costs rose"
    assert summary_of(text, "--sentences", 1) == ["The council voted on Monday."]
    assert summary_of(text) == ["The council voted on Monday.", "Work starts in May", "Costs rose"]


def test_capitals_are_summarized(summary_of):
    assert len(summary_of("STORM SHUTS ALL PORTS.\nFERRIES RESUME ON FRIDAY.")) == 2


def test_lines_are_kept_as_they_are(run):
    assert units(run, "Sales rose. Costs fell.\nno stop here", "--lines") == ["Sales rose. Costs fell.", "no stop here"]


@pytest.mark.parametrize("mark", ['"', "“", "("])
def test_a_mark_that_never_closes(run, mark):
    assert len(units(run, mark + " ".join(f"Boat {number} left the port." for number in range(10)))) == 10


def test_markup_in_a_text_stays_text(run):
    sentences = ["The [bold] plan :smile: used [/tmp] space.", "<script>x</script> was the name."]
    text = " ".join(sentences)

    def printed(format_name):
        return run("order", "--order", "source", "--format", format_name, stdin=text).stdout

    assert printed("text").splitlines() == sentences
    assert MarkdownIt().render(printed("markdown")) == f"<p>{text.replace('<', '&lt;').replace('>', '&gt;')}</p>\n"
    assert "<script" not in printed("html")
    assert "&lt;script&gt;x&lt;/script&gt; was the name." in printed("html")
    explained = run("score", "-", "--explain", stdin=text).stdout
    assert all(piece in explained for piece in ("[bold]", ":smile:", "[/tmp]", "<script>x</script>"))


def test_text_that_makes_splitters_backtrack(run, write, summary_of):
    readings = "Readings follow.[" + " ".join(["123"] * 40) + "]"
    assert "".join(units(run, readings)) == readings
    assert summary_of(readings)[0] in readings
    line = write("line.txt", "word " * 10_000)
    for command in ("summarize", "order", "score"):
        assert "over the limit of 10,000 characters" in run(command, line, status=1).stderr


CAFE = "The café charged £4.\n“Too much,” said Zoë.\n"


@pytest.mark.parametrize(
    "saved",
    [
        CAFE.encode("utf-8-sig"),
        CAFE.encode("utf-16"),
        b"\xfe\xff" + CAFE.encode("utf-16-be"),
        CAFE.encode("cp1252"),
        CAFE.replace("\n", "\r\n").encode(),
        CAFE.replace("\n", "\r").encode(),
        CAFE.replace(" ", "\xa0", 1).encode(),
        unicodedata.normalize("NFD", CAFE).encode(),
    ],
)
@pytest.mark.parametrize("command", ["summarize", "order", "score"])
def test_every_way_of_saving_gives_the_same_result(run, command, saved):
    clean = run(command, "-", "--format", "json", stdin=CAFE.encode()).stdout
    assert "Zoë" in clean
    assert run(command, "-", "--format", "json", stdin=saved).stdout == clean


def test_texts_with_too_little_in_them(run, write):
    assert "is empty" in run("score", write("a.txt", ""), status=1).stderr
    assert "holds no words" in run("summarize", write("b.txt", "..."), status=1).stderr
    result = run("score", write("c.txt", "The ferry sank."), "--format", "json")
    scored = json.loads(result.stdout)
    assert (scored["coherence"], scored["flow"], scored["transitions"]) == (None, None, [])
    assert "only one sentence" in result.stderr


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("extractor", ["lexrank", "mrmr", "sumy-lexrank"])
def test_sentences_that_share_no_word(extractor):
    document = cohorder.Document("The ferry sank. Divers searched overnight.")
    (sentence,) = cohorder.summarize([document], sentences=1, extractor=extractor).sentences
    assert math.isfinite(sentence.salience)
    assert extractor == "mrmr" or sentence.text == "The ferry sank."


@pytest.mark.parametrize("place", range(5))
def test_an_aside_is_never_chosen(summary_of, place):
    text = [
        "Floods hit the bridge, tunnel and school.",
        "The bridge buckled.",
        "The tunnel filled.",
        "The school emptied.",
    ]
    text.insert(place, "Lunch included soup.")
    assert "Lunch included soup." not in summary_of(" ".join(text), "--sentences", 2)


def test_a_file_longer_than_spacy_takes(summary_of):
    chance = random.Random(0)
    words = " ".join(STORY).lower().replace(".", "").split()
    text = " ".join(f"Depot {n} {' '.join(chance.sample(words, 9))}." for n in range(19_000))
    assert len(text) > 1_100_000
    assert 200 < len(" ".join(summary_of(text)).split()) <= 250


def test_chinese_is_not_judged_by_an_english_model(run):
    result = run("score", "-", "--format", "json", stdin="大桥周一关闭。维修六月开始。道路仍然畅通。")
    scored = json.loads(result.stdout)
    assert len(scored["sentences"]) == 3
    assert scored["flow"] is None
    assert "not valid for 'zh'" in result.stderr
    assert "multilingual" in scored["signature"]


@pytest.mark.parametrize("flag", ["--neural", "--ga"])
def test_the_order_of_the_input_does_not_matter(run, flag):
    shuffles = (random.Random(seed).sample(STORY, 5) for seed in range(10))
    assert len({run("order", flag, stdin=" ".join(shuffle)).stdout for shuffle in shuffles}) == 1


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "sentences", [["Rain fell.", "Rain fell.", "Roads shut."], ["Rain fell."], ["Rain fell.", "Roads shut."]]
)
def test_each_input_comes_back_once(order, sentences):
    result = cohorder.order(sentences, order=order, sources=[cohorder.Document("Rain fell. Roads shut.")])
    assert sorted(result.permutation) == list(range(len(sentences)))
    assert [each.text for each in result.sentences] == [sentences[index] for index in result.permutation]


def test_a_query_brings_its_sentence_in(summary_of):
    text = (
        "Tolls on the bridge will rise in May. Drivers say the tolls are too high. The tolls pay for repairs. "
        "Lorries face the steepest tolls. Tolls were last raised in 2019. An otter was seen by the weir."
    )
    assert "An otter was seen by the weir." not in summary_of(text, "--sentences", 2)
    assert "An otter was seen by the weir." in summary_of(text, "--sentences", 2, "--query", "otters")


@pytest.mark.parametrize("order", ["neural", "ga"])
def test_one_text_leaves_no_trace_on_the_next(order):
    first = cohorder.order(STORY[::-1], order=order, metric="flow")
    cohorder.order(["Rain fell on Dunmore.", "Roads shut.", "Quill left."], order=order, metric="flow")
    assert cohorder.order(STORY[::-1], order=order, metric="flow") == first


def test_only_flow_sees_direction():
    sentences = ["Norwell Mills shut in May.", "It reopened a month later."]
    forward, backward = cohorder.score(sentences), cohorder.score(sentences[::-1])
    assert forward.coherence == backward.coherence
    assert forward.flow > backward.flow + 0.2


@pytest.mark.parametrize("order", ["chronological", "neural"])
def test_date_lines_order_documents_and_stay_out(run, write, tmp_path, order):
    write("a.txt", "Port reopens\nFriday, January 21, 2005\nThe port of Varde reopened after the storm.")
    write("b.txt", "Storm shuts port\nTuesday, January 18, 2005\nA gale forced officials to stop all shipping.")
    assert run("summarize", tmp_path, "--order", order).stdout.splitlines() == [
        "A gale forced officials to stop all shipping.",
        "The port of Varde reopened after the storm.",
    ]


def test_boilerplate_is_not_picked_although_every_page_has_it(run, write, tmp_path):
    facts = ["A storm closed the port on Monday.", "Ferries will resume by Friday.", "Insurers expect large claims."]
    for number, fact in enumerate(facts):
        write(f"{number}.txt", f"Sign up for our newsletter.\n\n{fact}\n\nClick to share")
    assert sorted(run("summarize", tmp_path).stdout.splitlines()) == facts


def test_no_network_and_an_empty_cache(write, tmp_path):
    offline = {"COHORDER_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    result = spawn("order", write("a.txt", " ".join(STORY)), "--quiet", env=offline)
    assert (result.returncode, result.stdout) == (1, "")
    assert "run `cohorder download`" in result.stderr
    assert len(result.stderr.splitlines()) == 2
    assert spawn("--help", env=offline).returncode == 0


def test_a_reader_that_leaves_early(write):
    command = [*COMMAND, "order", "--order", "source", "--quiet", write("a.txt", " ".join(STORY))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_an_interrupt_leaves_the_old_file_whole(run, write, tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    output = write("out.txt", "the earlier result")
    monkeypatch.setattr(atomic.os, "fsync", interrupt)
    assert run("order", "--order", "source", "-o", output, stdin=" ".join(STORY), status=130).stderr == "Interrupted.\n"
    assert output.read_text() == "the earlier result"
    assert list(tmp_path.iterdir()) == [output]
