import datetime
import os

import pytest

import cohorder
from cohorder import CohorderError, Document, limits
from cohorder.reading.language import detect_language

PROSE = "The port closed after the storm, and the ferries stayed in the harbour."
MARCH_18 = datetime.date(2025, 3, 18)


@pytest.mark.parametrize(
    "line",
    [
        "Tuesday, March 18, 2025",
        "18 March 2025",
        "Published: 2025-03-18",
        "18/03/2025",
        "3/18/2025",
        "Mar. 18th, 2025",
        "By Ana Ruiz | March 18, 2025",
        "Posted on March 18, 2025 at 9:14 am",
    ],
)
def test_date_lines(line):
    (document,) = cohorder.read(Document(f"Port shut\n{line}\n{PROSE}"))
    assert (document.title, document.date) == ("Port shut", MARCH_18)
    assert document.headings == {"Port shut", line}


def test_a_date_line_in_french():
    text = "Port fermé\nPublié le 18 mars 2025\nLe port a fermé après la tempête, et les bateaux sont restés à quai."
    assert cohorder.read(Document(text))[0].date == MARCH_18


@pytest.mark.parametrize(
    "line", ["The port closed on March 18, 2025.", "Talks failed in 2025.", "On March 18, 2025, Ana left."]
)
def test_prose_that_mentions_a_date_is_prose(line):
    (document,) = cohorder.read(Document(f"{line}\n{PROSE}"))
    assert (document.date, document.headings) == (None, set())


@pytest.mark.parametrize(
    "name", ["2025-03-18-port.txt", "port_20250318.txt", "port 18 March 2025.txt", "18.03.2025.txt"]
)
def test_dates_in_file_names(write, name):
    assert cohorder.read(write(name, PROSE))[0].date == MARCH_18


def test_an_ambiguous_date_is_not_guessed(run, write):
    path = write("a.txt", f"Port shut\n03/04/2025\n{PROSE}")
    result = run("summarize", path)
    assert "03/04/2025 is ambiguous" in result.stderr
    assert result.stdout == PROSE + "\n"
    dates = [cohorder.read(path, date_order=order)[0].date for order in (None, "dmy", "mdy")]
    assert dates == [None, datetime.date(2025, 4, 3), datetime.date(2025, 3, 4)]


def test_a_stated_date_that_cannot_be_read_is_named(run, write):
    path = write("a.md", f"---\ndate: 2025-02-30\n---\n{PROSE}")
    assert "cannot read the date '2025-02-30'" in run("summarize", path).stderr


def test_reading_twice_changes_nothing(write):
    documents = cohorder.read(write("a.txt", f"Port shut\r\n18 March 2025\r\n{PROSE}\r\n* Costs rose"))
    assert cohorder.read(documents) == documents


def test_multiling_folders(write, tmp_path):
    write("M001/M0010.english", f"Port shut\n\nTuesday, March 18, 2025\n\n{PROSE}")
    (document,) = cohorder.read(tmp_path)
    assert (document.title, document.date) == ("Port shut", MARCH_18)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_links_pipes_and_devices_do_not_hang_a_folder(run, write, tmp_path):
    write("deep/er/a.txt", PROSE)
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    (tmp_path / "zero.txt").symlink_to("/dev/zero")
    os.mkfifo(tmp_path / "pipe.txt")
    result = run("summarize", tmp_path)
    assert result.stdout == PROSE + "\n"
    assert result.stderr.count("Skipped") == 3
    assert "is a pipe or a device" in run("score", tmp_path / "pipe.txt", status=1).stderr


@pytest.mark.parametrize("format_name", ["text", "json", "markdown", "html"])
@pytest.mark.parametrize("lines", [[], ["--lines"]])
def test_escape_codes_never_reach_the_terminal(run, write, format_name, lines):
    path = write("a\x1b[2J.txt", "The \x1b[31mport\x1b[0m closed.\nIt \x1b]0;title\x07re\x9b2Jopened\u202e later.")
    for command in ("order", "score"):
        result = run(command, path, "--explain", "--format", format_name, *lines)
        assert not set(result.stdout + result.stderr) & set("\x1b\x07\x9b\u202e")


def test_an_encoding_can_be_named(run, write):
    path = write("a.txt", "Мост закрыт с понедельника.".encode("cp1251"))
    assert cohorder.read(path, encoding="cp1251")[0].text == "Мост закрыт с понедельника."
    assert "give --encoding" in run("summarize", path, "--language", "en").stderr
    assert "is not utf-8 text" in run("summarize", path, "--encoding", "utf-8", status=1).stderr


@pytest.mark.parametrize(
    "text", ["Ã is a letter. Â is too.", "Prices: ¥¥¥ ±½ §§ ¶¶ ©®.", "é", "Zoë\n" * 3000 + "→ end"]
)
def test_odd_utf8_is_still_utf8(write, text):
    assert cohorder.read(write("a.txt", text))[0].text.split() == text.split()


def test_limits(write, tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(CohorderError, match="over the limit of 100,000,000 bytes"):
        cohorder.read(tmp_path / "huge.txt")
    with pytest.raises(CohorderError, match="over the limit of 400 sentences"):
        cohorder.order([f"Boat {number} left." for number in range(401)])
    with pytest.raises(CohorderError, match="over the limit of 5,000 sentences"):
        cohorder.score(["Rain fell."] * 5_001)
    monkeypatch.setattr(limits, "SOURCE_SENTENCES", 10)
    with pytest.raises(CohorderError, match="over the limit of 10 sentences"):
        cohorder.summarize(write("many.txt", "Rain fell. " * 12))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Talks failed.", "en"),
        ("Ana Silva met Diego Martinez in Madrid.", "en"),
        ("STORM SHUTS ALL PORTS. FERRIES RESUME ON FRIDAY.", "en"),
        ("Die Brücke ist zu.", "de"),
        ("El puente cerró el lunes.", "es"),
        ("Most je uzavřen.", "cs"),
        ("Le groupe The Who a joué hier soir à Paris devant une foule immense.", "fr"),
        ("הגשר נסגר ביום שני.", "he"),
        ("橋は月曜日に閉鎖された。", "ja"),
    ],
)
def test_language_detection(text, language):
    assert detect_language(text) == language
