"""How well `--query` finds the labelled answers, with each of its weights moved in turn."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from harness import print_row
from planning import Remembering
from running import labelled_part
from sklearn.metrics import average_precision_score

from cohorder.analysis.analyser import Analyser
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.extract import extract
from cohorder.extraction.relevance import WEIGHTS, relevance
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.options import Options
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reading.sources import make_corpus, row_documents

OTHER_VALUES = {"subject": (0, 1), "words": (0, 0.6), "neighbour": (0, 0.3), "least_cosine": (0.1, 0.2)}
OTHER_SETTINGS = {"query": (4, 8, 20), "opening": (0, 1.5), "outdated": (2,)}
Rate = Callable[[Candidates, str], np.ndarray]


def by_words(candidates: Candidates, query: str) -> np.ndarray:
    return candidates.space.vectors @ candidates.space.embed([query]).toarray()[0]


def show(name: str, rows: Sequence[Row], rate: Rate) -> None:
    """The last column is for queries that were asked of another story."""
    found, strays = [], []
    for row, other in zip(rows, [*rows[1:], rows[0]], strict=True):
        candidates = Candidates(make_corpus(row_documents(row, Options()), "en"))
        for query in row["queries"]:
            answers = [any(each.text in row["texts"][at] for at in query["answers"]) for each in candidates.sentences]
            rates = rate(candidates, query["text"])
            if any(answers):
                found.append([average_precision_score(answers, rates), answers[rates.argmax()], not rates.any()])
        strays += [not rate(candidates, query["text"]).any() for query in other["queries"]]
    print_row(name, *np.mean(found, axis=0), np.mean(strays))


def show_summaries(name: str, rows: Sequence[Row], analyser: Analyser, settings: Settings) -> None:
    found = []
    for row in rows:
        corpus = make_corpus(row_documents(row, Options()), "en")
        for query in row["queries"]:
            told = extract(corpus, Options(words=100, query=query["text"]), analyser, settings=settings).texts
            answers = [any(each in row["texts"][at] for at in query["answers"]) for each in told]
            found.append([any(answers), np.mean(answers)])
    print_row(name, *np.mean(found, axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path)
    stories = [labelled_part(row) for path in parser.parse_args().stories for row in read_rows(path, dict)]
    by_meaning = partial(relevance, analyser=Analyser("en"))
    print_row("Weights", "Average precision", "Best is an answer", "Finds nothing", "Off the subject", header=True)
    show("As shipped", stories, by_meaning)
    show("Shared words alone", stories, by_words)
    for weight, values in OTHER_VALUES.items():
        for value in values:
            show(f"`{weight}` {value:g}", stories, partial(by_meaning, weights=replace(WEIGHTS, **{weight: value})))
    print_row("Settings, in 100 words", "Has an answer", "Sentences that answer", header=True)
    remembering = Remembering("en")
    show_summaries("As shipped", stories, remembering, SETTINGS)
    for setting, values in OTHER_SETTINGS.items():
        for value in values:
            show_summaries(f"`{setting}` {value:g}", stories, remembering, replace(SETTINGS, **{setting: value}))
