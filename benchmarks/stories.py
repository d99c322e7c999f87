"""How well `digest` tells stories apart, by the adjusted Rand index, with each of its settings moved in turn.

The settings were chosen on the even Multi-News clusters, allsides and written stories. The rest only measure.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import arguments, print_row
from sklearn.metrics import adjusted_rand_score

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.stories import GROUPING, Grouping, find_stories
from cohorder.document import Corpus, Document
from cohorder.options import Options
from cohorder.pipeline.remarks import is_mixed
from cohorder.reading.jsonl import read_rows
from cohorder.reading.sources import row_documents

OTHER_VALUES = {"meaning": (0, 0.5), "margin": (0.16, 0.24), "enough": (0.27, 0.39), "slack": (0, 0.05)}
WRITTEN = Path(__file__).parents[1] / "corpora" / "written"
Mix = list[list[Document]]


def clusters(path: Path, language: str = "en") -> Mix:
    return [row_documents(row, Options()) for row in read_rows(path, dict) if row.get("language", "en") == language]


def mixes(stories: Mix, size: int, count: int) -> list[Mix]:
    chance = random.Random(0)
    return [chance.sample(stories, size) for _ in range(count)]


def found(mix: Mix, analyser: Analyser, grouping: Grouping = GROUPING) -> tuple[np.ndarray, np.ndarray]:
    """Each document's true story, and the one that it was put in."""
    truth = np.repeat(range(len(mix)), list(map(len, mix)))
    ours = np.zeros(len(truth), int)
    for number, members in enumerate(find_stories([each for story in mix for each in story], analyser, grouping)):
        ours[members] = number
    return truth, ours


def agreement(folders: Sequence[Mix], unscored: set[str], analyser: Analyser, grouping: Grouping = GROUPING) -> float:
    """Documents whose text is `unscored` are in the folder, but may go anywhere."""
    indices = []
    for mix in folders:
        counts = np.array([each.text not in unscored for story in mix for each in story])
        truth, ours = found(mix, analyser, grouping)
        indices.append(adjusted_rand_score(truth[counts], ours[counts]))
    return float(np.mean(indices))


def perfect_agreement(folders: Sequence[Mix], wrong: set[str]) -> float:
    """Of a grouping with no mistake, which leaves each wrong page alone."""
    indices = []
    for mix in folders:
        truth = np.repeat(range(len(mix)), list(map(len, mix)))
        is_wrong = [each.text in wrong for story in mix for each in story]
        indices.append(adjusted_rand_score(truth, np.where(is_wrong, len(mix) + np.arange(len(truth)), truth)))
    return float(np.mean(indices))


def called_mixed(folders: Sequence[Mix], analyser: Analyser) -> str:
    corpora = [Corpus(tuple(each for story in mix for each in story), (), "en") for mix in folders]
    return f"{np.mean([is_mixed(corpus, analyser) for corpus in corpora]):.0%}"


if __name__ == "__main__":
    given = arguments(__doc__)
    english, labelled = Analyser("en"), given.runs / "labelled"
    news = clusters(given.data / "clusters/multinews-val.jsonl.gz")
    wrong = {
        row_documents(row, Options())[index].text
        for row in read_rows(labelled / "wrong-pages.jsonl", dict)
        for index in row["wrong_pages"]
    }
    politics = clusters(given.data / "clusters/allsides-val.jsonl.gz")
    running = clusters(labelled / "running-allsides.jsonl")
    sets = {
        "8 Multi-News, odd": mixes(news[1::2], 8, 100),
        "8 Multi-News, even": mixes(news[::2], 8, 60),
        "12 Multi-News, even, 8 cut to one article": [
            mix[:4] + [story[:1] for story in mix[4:]] for mix in mixes(news[::2], 12, 40)
        ],
        "8 of US politics": mixes(politics, 8, 30),
        "4 running stories of US politics": mixes(running, 4, 20),
        "2 written running stories": mixes(clusters(WRITTEN / "running-val.jsonl"), 2, 20),
        "100 Multi-News, odd": mixes(news[1::2], 100, 1),
        "100 of US politics": mixes(politics, 100, 1),
    }
    print_row("Mix", "Index", "Without wrong pages", "A perfect grouping's index", header=True)
    for name, folders in sets.items():
        ours = agreement(folders, set(), english), agreement(folders, wrong, english)
        print_row(name, *ours, perfect_agreement(folders, wrong))

    print_row("MultiLing, all ten stories", "Index", "Share of each story in its largest part", header=True)
    for language in ("en", "fr", "cs", "ar"):
        truth, ours = found(clusters(given.data / "clusters/multiling2011.jsonl.gz", language), Analyser(language))
        shares = [f"{np.bincount(ours[truth == story]).max() / 10:.0%}" for story in range(10)]
        print_row(language, adjusted_rand_score(truth, ours), " ".join(shares))

    clean = [own for story in news[1::2] if len(own := [each for each in story if each.text not in wrong]) > 1]
    years = clusters(given.data / "clusters/multiling2011.jsonl.gz")
    alone = [np.bincount(found([story], english)[1]).max() / 10 for story in years]
    print_row("en, each story alone", "", " ".join(f"{share:.0%}" for share in alone))
    print_row("Folder", "Called mixed", header=True)
    print_row("One Multi-News story", called_mixed([[story] for story in clean], english))
    print_row("One MultiLing story", called_mixed([[story] for story in years], english))
    print_row(
        "One written archive", called_mixed([[each] for each in clusters(WRITTEN / "archives-val.jsonl")], english)
    )
    for size in (2, 4):
        print_row(f"{size} Multi-News stories", called_mixed(mixes(clean, size, 60), english))

    tuning = [name for name in sets if "odd" not in name]
    print_row("Settings", *tuning, header=True)
    for setting, values in OTHER_VALUES.items():
        for value in values:
            moved = replace(GROUPING, **{setting: value})
            print_row(f"`{setting}` {value:g}", *(agreement(sets[name], wrong, english, moved) for name in tuning))
