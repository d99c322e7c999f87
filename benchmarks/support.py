"""How well a sentence's support is found, and how often a changed name or figure is caught.

The even rows of the labelled file fit the weights and choose the settings; the odd ones measure.
"""

import argparse
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from harness import print_row
from sklearn.linear_model import LogisticRegression

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.parsing import read_english
from cohorder.characters import plain
from cohorder.options import Options
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reading.sources import make_corpus, row_documents
from cohorder.scoring import checking, support

NAMES = ("PERSON", "GPE", "ORG")


@dataclass
class Case:
    """`kind` is the label's verdict, or how the sentence was changed: by putting in `new`.

    `cited` has the letters of its labelled support.
    """

    kind: str
    text: str
    new: str
    match: support.Match
    checks: list[checking.Check]
    cited: list[str]


def letters(text: str) -> str:
    return re.sub(r"\W", "", plain(text))


def things_in(texts: list[str]) -> list[list[tuple[str, str]]]:
    """(kind, words), by spaCy and by digits, so not by the checker's own idea of a name or a figure."""
    names = read_english(texts, lambda _, doc: [(each.label_, each.text) for each in doc.ents if each.label_ in NAMES])
    digits = [[("figure", each) for each in re.findall(r"\b\d[\d,.]*\b", text)] for text in texts]
    return [own + figures for own, figures in zip(names, digits, strict=True)]


def changes(text: str, own: list, at_home: list, abroad: list, chance: random.Random) -> list[tuple[str, ...]]:
    """One name and one figure, each changed to a new one, and to another from the same sources."""
    changed = []
    for what, kinds in (("name", NAMES), ("figure", ("figure",))):
        if candidates := [each for each in own if each[0] in kinds]:
            kind, old = chance.choice(candidates)
            for origin, pool in (("a new one", abroad), ("another in the sources", at_home)):
                others = [new for its, new in pool if its == kind and set(new.split()).isdisjoint(text.split())]
                if what == "figure" and origin == "a new one":
                    others = [re.sub(r"\d(?=[0,.]*$)", str(digit), old, count=1) for digit in range(1, 10)]
                if others := [new for new in others if new != old]:
                    new = chance.choice(others)
                    changed.append((f"A {what}, to {origin}", text.replace(old, new, 1), new))
    return changed


def cases(rows: list[Row], analyser: Analyser) -> list[Case]:
    chance, found = random.Random(0), []
    corpora = [make_corpus(row_documents(row, Options()), "en") for row in rows]
    pools = [list(chain(*things_in([each.text for each in corpus.sentences]))) for corpus in corpora]
    for number, (row, corpus) in enumerate(zip(rows, corpora, strict=True)):
        checker = checking.Checker(corpus, analyser)
        texts = [plain(row["references"][0][slice(*each["at"])]) for each in row["support"]]
        for text, own, labels in zip(texts, things_in(texts), row["support"], strict=True):
            cited = [letters(row["documents"][at]["text"][start:end]) for at, start, end in labels["sources"]]
            versions = [(labels["verdict"], text, "")]
            if labels["verdict"] == "full":
                versions += changes(text, own, pools[number], pools[number - 1], chance)
            matches = support.find_support([each[1] for each in versions], corpus, analyser)
            for (kind, said, new), match in zip(versions, matches, strict=True):
                found.append(Case(kind, said, new, match, checker.checks(said, match), cited))
    return found


def flagged(all_cases: list[Case], least: float = checking.MISPLACED) -> dict[str, list[bool]]:
    found: dict[str, list[bool]] = {}
    for case in sorted(all_cases, key=lambda case: case.kind):
        has_failed = any(not each.is_in_sources or each.odds_of_misplacement > least for each in case.checks)
        found.setdefault(case.kind, []).append(has_failed or case.match.source is None)
    return found


def print_weights(names: Iterable[str], examples: list[tuple[dict[str, float], bool]]) -> None:
    table = [[signals[name] for name in names] for signals, _ in examples]
    model = LogisticRegression(C=100, fit_intercept=False).fit(table, [answer for _, answer in examples])
    print(dict(zip(names, model.coef_[0].round(1).tolist(), strict=True)), end="\n\n")


def fit(all_cases: list[Case]) -> None:
    """The table is for the shipped weights."""
    unchanged = [case for case in all_cases if not case.new]
    print_weights(support.WEIGHTS, [(case.match.signals, case.kind != "none") for case in unchanged])
    sound = [each for case in unchanged if case.kind == "full" for each in case.checks]
    wrong = [each for case in all_cases for each in case.checks if case.new and each.text in case.new]
    examples = [
        (each.signals, answer) for answer, checks in enumerate([sound, wrong]) for each in checks if each.is_in_sources
    ]
    print_weights(checking.WEIGHTS, examples)
    print_row("Flagged, at log odds of", *flagged(all_cases), header=True)
    for least in (-0.5, 0, 0.5, 1, 1.5, 2):
        print_row(f"{least}", *map(np.mean, flagged(all_cases, least).values()))


def measure(all_cases: list[Case]) -> None:
    print_row("Sentences", "Count", "A source is found", "It is one of those labelled", "Flagged", header=True)
    for kind, flags in flagged(all_cases).items():
        found = [case for case in all_cases if case.kind == kind and case.match.source]
        pairs = [(letters(case.match.nearest[0].text), case.cited) for case in found]
        right = [any(ours in theirs or theirs in ours for theirs in cited) for ours, cited in pairs]
        print_row(kind, len(flags), len(found) / len(flags), np.mean(right), np.mean(flags))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, help="support-multinews.jsonl, as scripts/join_labels.py writes it")
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    labelled, reader = list(read_rows(given.labelled, dict)), Analyser("en")
    (fit if given.fit else measure)(cases(labelled[0 if given.fit else 1 :: 2], reader))
