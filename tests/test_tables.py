"""`batch` on spreadsheets, Parquet and pipes, and as a gate."""

import csv
import datetime
import gzip
import io
import json
import os
import subprocess

import pytest
from conftest import COMMAND, STORY
from hypothesis import given
from hypothesis import strategies as st

import cohorder
from cohorder.batch.columns import RESULT_FIELDS
from cohorder.batch.spreadsheets import read_sheet

FIRST = 'Zoë Quill opened a café, "The Oven"; it did well.\n\nShe hired six people in the first year.'
SECOND = "A fire destroyed the bakery last March. Quill rebuilt it."
LOOPING = "The city is busy. It is known for the nightlife, the nightlife, the nightlife and the nightlife."
TABLE = [["id", "text", "author"], ["a", FIRST, "Ng"], ["b", SECOND, "Ruiz"]]
# A plain sort, where only the reading and writing matter.
AS_GIVEN = ("--order", "source", "--language", "en")


def sheet(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def read(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def records(text, wanted="text"):
    table = read_sheet(enumerate(io.StringIO(text, newline=""), 1), "sheet", [wanted], None)
    return [record.values for record in table.records]


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


SAVED = {
    "plain.csv": sheet(TABLE).encode(),
    "mark.csv": sheet(TABLE).encode("utf-8-sig"),
    "windows.csv": sheet(TABLE, ";").encode("cp1252"),
    "unicode.txt": sheet(TABLE, "\t").encode("utf-16"),
    "mac.csv": sheet(TABLE).replace("\r\n", "\r").encode(),
    "titled.csv": sheet([["Drafts, week 3", "", ""], ["", "", ""], *TABLE, ["", "", ""]], ";").encode(),
    "declared.csv": f"sep=;\n{sheet(TABLE, ';')}".encode(),
    "capitals.tsv": sheet([["ID", " Text ", "author"], *TABLE[1:]], "\t").encode(),
    "packed.csv.gz": gzip.compress(sheet(TABLE).encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(run, write, name):
    rows = json_rows(run("batch", "order", write(name, SAVED[name]), *AS_GIVEN).stdout)
    assert [(row["id"], row["author"]) for row in rows] == [("a", "Ng"), ("b", "Ruiz")]
    assert rows[0]["text"] == FIRST.replace("\n\n", "\n")


@given(
    st.lists(st.lists(st.text('ab ,;"\n\t=é', min_size=1).map("x{}".format), min_size=2, max_size=2), max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_cell_is_read_back(rows, delimiter):
    assert [list(each.values()) for each in records(sheet([["n", "text"], *rows], delimiter))] == rows


@pytest.mark.parametrize(
    ("text", "texts"),
    [
        ('n\ttext\n1\t"It failed," she said.\n2\tNext.', ['"It failed," she said.', "Next."]),
        ('n,text\n1,"Never closed.\n2,"Fine, too."\n3,Last.', ['"Never closed.', "Fine, too.", "Last."]),
        (
            'text\nRain fell, then snow; roads shut.\n"Two\nlines."',
            ["Rain fell, then snow; roads shut.", "Two\nlines."],
        ),
        ("Text,\nn,text\n1,Rain fell.", ["Rain fell."]),
        ('n, text\n1, "Rain, then snow."', ["Rain, then snow."]),
    ],
)
def test_stray_marks_swallow_no_row(text, texts):
    assert [each["text"] for each in records(text)] == texts


def test_a_table_keeps_its_columns_and_gains_the_scores(run, write, tmp_path):
    table = [["Ref", "Summary", "flow", "", "note", "note"], ["a", SECOND, "9", "x", "1", "2"], ["b", "", "", "", "3"]]
    source, output = write("in.csv", sheet([*table, ["c", "One", " two", "", "", "", "7"]])), tmp_path / "out.csv"
    run("batch", "score", source, "-o", output, "--column", "summary", "--id-column", "ref")
    assert output.read_bytes().startswith(b"\xef\xbb\xbfRef,Summary,flow,,note,note,coherence,cohorder_flow,band,")
    good, empty, ragged = read(output)
    assert (good["Summary"], good["flow"], good[""], good["error"]) == (SECOND, "9", "x", "")
    assert float(good["cohorder_flow"]) == pytest.approx(cohorder.score(SECOND).flow, abs=0.01)
    assert (empty["error"], empty["band"]) == ("Row 2: The text has no sentences: it is empty.", "")
    assert "7 cells, and the header 6" in ragged["error"]
    assert ragged["note"] == ",7"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("ref;body\n1;Rain fell.", (), 'no column "text", only "ref", "body". Name the right one with --column'),
        ("kind,body\nmail,Rain fell.\ntext,Snow fell.\nmail,Hail fell.", (), 'only "kind", "body"'),
        ("text,n\nRain fell.,1", ("--id-column", "ref"), 'no column "ref"'),
        ("Text,TEXT\nRain.,Snow.", (), '2 columns are named "text"'),
        ("text\n", (), "it has no rows"),
        ("PK\x03\x04", (), "Save the sheet as CSV"),
        ("PAR1 cut", (), "is damaged"),
    ],
)
def test_a_wrong_table_is_refused_before_anything_is_written(run, write, tmp_path, content, options, cause):
    assert cause in run("batch", "score", write("in.csv", content), "-o", tmp_path / "o.csv", *options, status=1).stderr
    assert [each.name for each in tmp_path.iterdir()] == ["in.csv"]


def test_a_cell_may_hold_a_list_but_a_count_is_no_list(run, write):
    rows = [["Text", "Sentences", "Documents"], [SECOND, "2", "3"], ["", "One. Two.\nThree.", ""]]
    rows.append(["", "['Rain fell. Hard.']", '["Rain fell. Hard."]'])
    counted, lined, listed = json_rows(run("batch", "order", write("in.csv", sheet(rows)), *AS_GIVEN).stdout)
    assert counted["sentences"][1] == {"text": "Quill rebuilt it."}
    assert lined["text"] == "One. Two.\nThree."
    assert [(each["text"], each["source"]) for each in listed["sentences"]] == [("Rain fell. Hard.", "document#1")]


def test_no_cell_runs_as_a_formula(run, write, tmp_path):
    rows = [{"text": "=1+1 is a sum.", "@head": each} for each in ("+cmd|x", " -2+3", "\t=1", "\x1b[0m=1", "-5", -2.5)]
    run("batch", "order", write("in.jsonl", rows), "-o", tmp_path / "out.csv", *AS_GIVEN)
    written = read(tmp_path / "out.csv")
    assert [row["'@head"] for row in written] == ["'+cmd|x", "' -2+3", "'\t=1", "'=1", "-5", "-2.5"]
    assert written[0]["text"] == written[0]["ordered_text"] == "'=1+1 is a sum."


def test_semicolons_come_with_decimal_commas(run, write, tmp_path):
    source = write("in.csv", sheet(TABLE, ";"))
    assert "csv-semicolons" in run("batch", "order", source, "-o", tmp_path / "a.csv", *AS_GIVEN).stderr
    run("batch", "order", source, "-o", tmp_path / "b.csv", "--format", "csv-semicolons", *AS_GIVEN)
    with_point = read(tmp_path / "a.csv")[1]["coherence"]
    assert read(tmp_path / "b.csv", ";")[1]["coherence"] == with_point.replace(".", ",") != with_point


def test_a_sheet_cut_anywhere_is_carried_on(run, write, tmp_path):
    output = tmp_path / "out.csv"
    arguments = "batch", "order", write("in.csv", sheet(TABLE)), "-o", output, *AS_GIVEN
    run(*arguments)
    whole = output.read_bytes()
    for size in (2, whole.index(b"\r\n") + 1, whole.index(b"\n\nShe") + 1, whole.index(b"b,A fire"), len(whole) - 1):
        os.truncate(output, size)
        run(*arguments)
        assert output.read_bytes() == whole
    assert "with other options" in run(*arguments, "--id-column", "author", status=1).stderr
    output.write_bytes(whole.replace(b",", b";"))
    assert "was changed" in run(*arguments, status=1).stderr


def test_parquet_keeps_its_types_and_is_carried_on(run, tmp_path, monkeypatch):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {"day": [datetime.date(2025, 3, 4)] * 3, "parts": [STORY[:2], None, STORY[2:]], "n": [1.5, None, 3]}
    table, source, output = arrow.table(columns), tmp_path / "in.parquet", tmp_path / "out.parquet"
    parquet.write_table(table, source)
    arguments = "batch", "order", source, "-o", output, "--column", "parts", "--chunk-size", 1, *AS_GIVEN
    with monkeypatch.context() as patch:
        patch.setattr(parquet.ParquetWriter, "write_batch", lambda *_: bytearray(1 << 60))
        run(*arguments, status=1)
    assert not output.exists()
    os.truncate(partial := tmp_path / "out.parquet.partial", partial.stat().st_size - 5)
    assert "already has 2 rows of 3" in run(*arguments).stderr
    written = parquet.read_table(output)
    assert written.select(list(columns)).equals(parquet.read_table(source))
    assert written["ordered_text"].to_pylist() == ["\n".join(STORY[:2]), None, "\n".join(STORY[2:])]
    assert written["coherence"].type == arrow.float64()
    assert "3 rows, with 1 error" in run(*arguments).stderr
    assert not partial.exists()
    piped = run("batch", "order", "-", "--column", "parts", *AS_GIVEN, stdin=source.read_bytes()).stdout
    assert json_rows(piped)[0]["day"] == "2025-03-04"


def test_json_lines_become_typed_columns(run):
    parquet = pytest.importorskip("pyarrow.parquet")
    rows = '{"id": 1, "text": "Rain fell.", "tags": ["a"]}\n{"id": 2, "text": "Snow fell.", "rank": 0.5}'
    written = run("batch", "order", "-", "--format", "parquet", *AS_GIVEN, stdin=rows).stdout_bytes
    table = parquet.read_table(io.BytesIO(written)).select(["id", "tags", "rank"])
    assert table.to_pydict() == {"id": [1, 2], "tags": ['["a"]', None], "rank": [None, 0.5]}


def test_a_row_of_a_sheet_is_summarized_with_its_date_and_address(run, write):
    table = [["Title", "Date", "URL", "Text"], ["Fire", "4 March 2025", "https://example.org/1", " ".join(STORY)]]
    [row] = json_rows(run("batch", "summarize", write("in.csv", sheet(table)), "--sentences", 2).stdout)
    assert {(each["date"], each["url"]) for each in row["sentences"]} == {("2025-03-04", "https://example.org/1")}


@pytest.mark.parametrize("task", RESULT_FIELDS)
def test_no_column_is_mistaken_for_a_result(run, write, task):
    row = {"text": " ".join(STORY), "error": "mine", "input_error": "mine too"}
    options = {"summarize": ["--cite", "--ga"], "order": ["--ga"], "score": ["--metric", "entity-graph"]}[task]
    result = run("batch", task, write("in.jsonl", [row]), "--explain", "--fail-under", "coherence=-1", *options)
    [written] = json_rows(result.stdout)
    assert (written.pop("input_input_error"), written.pop("input_error")) == ("mine", "mine too")
    assert "error" not in written
    assert written.keys() <= RESULT_FIELDS[task]


def test_rows_flow_through_a_pipe_until_its_reader_leaves():
    command = [*COMMAND, "batch", "order", "-", "-o", "-", "--chunk-size", "1", *AS_GIVEN]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for number in (7, 8):
            process.stdin.write(b'{"id": %d, "text": "Rain fell."}\n' % number)
            assert json.loads(process.stdout.readline())["id"] == number
        process.stdout.close()
        process.stdin.write(b'{"text": "Snow fell."}\n')
        assert process.wait(60) == 0


def test_a_piped_input_is_carried_on_too(run, tmp_path):
    arguments = "batch", "order", "-", "-o", tmp_path / "out.tsv", *AS_GIVEN
    run(*arguments, stdin=sheet(TABLE))
    assert "already has 2 rows of 2" in run(*arguments, stdin=sheet(TABLE)).stderr
    assert [row["author"] for row in read(tmp_path / "out.tsv", "\t")] == ["Ng", "Ruiz"]


def test_a_run_in_which_every_row_fails_says_so(run, write, tmp_path):
    arguments = "batch", "score", write("in.jsonl", [{"body": "Rain fell."}] * 2), "-o", tmp_path / "out.jsonl", "-q"
    assert 'Every row failed. Line 1: The row needs "text"' in run(*arguments, status=1).stderr
    assert "Every row failed" in run(*arguments, status=1).stderr


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.parquet"])
def test_a_gate_fails_again_on_a_finished_output(run, write, tmp_path, name):
    source = write("in.csv", sheet([["text"], [LOOPING], [" ".join(STORY)]]))
    for _ in range(2):
        result = run("batch", "score", source, "-o", tmp_path / name, "--fail-on", "loop", "-q", status=1)
        assert "1 of 2 rows did not pass" in result.stderr


def test_each_row_says_whether_it_passed_and_why_not(run, write):
    article = "The ferry carried 4,000 passengers on Monday. It runs until June."
    rows = [["text", "article"], [article, article], [article.replace("4,000", "9,000"), article], [article, ""]]
    arguments = "batch", "score", write("in.csv", sheet(rows)), "--sources-column", "article"
    sound, changed, bare = json_rows(run(*arguments, "--fail-on", "unsupported", status=1).stdout)
    assert [each["passed"] for each in (sound, changed, bare)] == [True, False, False]
    assert "'9,000' was not found" in changed["failures"][0]
    assert "needs the row's sources" in bare["error"]
    run(*arguments, "--fail-under", "flow=0.01", "-o", "/dev/null")
    assert "under 0.999" in run("batch", "order", arguments[2], "--fail-under", "flow=0.999", status=1).stdout
