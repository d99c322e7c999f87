"""Summaries of labelled running stories that trained nothing, with each setting about time moved in turn."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import print_row
from planning import Remembering

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.times.resolving import mentions
from cohorder.characters import count_words
from cohorder.extraction.extract import extract
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.options import Options
from cohorder.pipeline.headline import headline
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reading.sources import make_corpus, row_documents
from cohorder.training.standing.examples import labelled_texts

COLUMNS = (
    "Outdated claims", "Has the outcome", "Good opening", "Good or passable", "Tells the main event twice", "Share key",
    "Core facts told", "Good headline", "Doubts", 'Sentences with "today"', "Reports used", "Words",
)  # fmt: skip
OTHER_VALUES = {
    "outcome": (0, 14), "outdated": (0, 5, 20), "most_outdated": (0.35, 1), "needs_date": (0, 3),
    "story_opening": (3, 12, 48), "story_fact": (0, 5), "unclear_opening": (0, 1), "story_fault": (0, 6),
    "dated_fault": (0,), "core_fact": (0, 20), "aside": (0, 6), "lack": (0,), "enough": (0.75,), "recap": (0, 40),
}  # fmt: skip


def labelled_part(row: Row) -> Row:
    """The row with nothing but its labelled sentences, as `texts` and, unless it is `whole`, as its documents."""
    texts = labelled_texts(row)
    if row.get("whole"):
        return row | {"texts": texts}
    documents = [
        each | {"text": "\n\n".join(text for text, span in zip(texts, row["sentences"], strict=True) if span[0] == at)}
        for at, each in enumerate(row["documents"])
    ]
    return row | {"texts": texts, "documents": documents}


def figures(row: Row, options: Options, analyser: Analyser, settings: Settings) -> list[float]:
    """In a timeline, an outdated claim counts only without a sentence that overtakes it."""
    corpus = make_corpus(row_documents(row, options), "en")
    draft = extract(corpus, options, analyser, settings=settings)
    numbers = [next((at for at, text in enumerate(row["texts"]) if each in text), -1) for each in draft.texts]
    told, opening = set(numbers), numbers[draft.opening or 0]
    stale = [set(later) for at, later in row["outdated"].items() if int(at) in told]
    titles = [row["documents"][each]["title"] for each in row.get("headlines", ())]
    times = [mentions(each.text, corpus.date_of(each), "en") for each in draft.sentences]
    return [
        sum(not (options.timeline and later & told) for later in stale),
        bool(told.intersection(row["outcome"])) if row["outcome"] else np.nan,
        opening in row["opens"] if row["opens"] else np.nan,
        opening in row["opens"] + row["passable"] if "passable" in row else np.nan,
        len(told.intersection(row["recaps"])) > 1 if "recaps" in row else np.nan,
        np.isin(numbers, row["key"]).mean() if "key" in row else np.nan,
        np.mean([not told.isdisjoint(fact) for fact in row["core"]]) if row.get("core") else np.nan,
        headline(draft.texts, corpus, analyser) in titles if titles else np.nan,
        len(draft.risks or ()),
        sum(any(each.kind == "day" for each in own) for own in times),
        len({each.document for each in draft.sentences}),
        sum(map(count_words, draft.texts)),
    ]


def show(name: str, rows: Sequence[Row], analyser: Analyser, settings: Settings, *, timeline: bool = False) -> None:
    choices = [Options(words=words, timeline=timeline) for words in (100, 200)]
    print_row(name, *np.nanmean([figures(row, each, analyser, settings) for row in rows for each in choices], axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path)
    stories = [labelled_part(row) for path in parser.parse_args().stories for row in read_rows(path, dict)]
    remembering = Remembering("en")
    print_row("Settings", *COLUMNS, header=True)
    show("As shipped", stories, remembering, SETTINGS)
    without = dict.fromkeys(("story_opening", "dated_fault", "outcome", "outdated", "needs_date"), 0)
    show("None of them", stories, remembering, replace(SETTINGS.outside_a_story(), **without, most_outdated=1))
    for setting, values in OTHER_VALUES.items():
        for value in values:
            show(f"`{setting}` {value:g}", stories, remembering, replace(SETTINGS, **{setting: value}))
    for share in (SETTINGS.updated, 0, 1):
        show(f"Timeline, `updated` {share:g}", stories, remembering, replace(SETTINGS, updated=share), timeline=True)
