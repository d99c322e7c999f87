"""The editor's average precision on labelled clusters, beside the share of true cases, which is what chance gets."""

import argparse
from pathlib import Path

from harness import print_row

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.editor.editor import load_editor
from cohorder.reading.jsonl import read_rows
from cohorder.training.editor.examples import from_cluster
from cohorder.training.editor.loop import average_precision, examine

QUESTIONS = ("junk", "leans", "assumes", "unintroduced", "same", "opens", "key")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", nargs="+", type=Path, help="each in one language, with the text")
    print_row("Clusters", *QUESTIONS, header=True)
    for path in parser.parse_args().clusters:
        rows = list(read_rows(path, dict))
        analyser = Analyser(rows[0].get("language", "en"), device="cpu")
        editor = load_editor(analyser.editor_folder, analyser.device)
        asked = examine(editor.network, [from_cluster(row, editor.tokenizer) for row in rows])
        cells = {name: f"{average_precision(each):.2f} ({each.answers.mean():.2f})" for name, each in asked.items()}
        print_row(path.name, *(cells.get(name, "") for name in QUESTIONS))
