"""Outdated claims, outcomes and openings in summaries of MultiLing's ten English stories."""

from collections import Counter

from harness import arguments, print_row

import cohorder
from cohorder.characters import plain
from cohorder.reading.jsonl import Row, read_rows

COLUMNS = ("Outdated claims", "Summaries with none", "Missing outcomes", "Good openings")


def counts(row: Row, **options: object) -> Counter[str]:
    """In a timeline, an outdated claim counts only without a sentence that overtakes it."""
    documents = [cohorder.Document(each["text"], each["id"], each["date"], each["title"]) for each in row["documents"]]
    labelled = [(row["articles"][at], plain(documents[at].text[start:end])) for at, start, end in row["sentences"]]
    told = [
        next((at for at, (name, text) in enumerate(labelled) if name == each.source and each.text in text), -1)
        for each in cohorder.summarize(documents, **options).sentences
    ]
    updates = [set(later) for at, later in row["outdated"].items() if int(at) in told]
    stale = sum(not (options.get("timeline") and later.intersection(told)) for later in updates)
    lacks_outcome = bool(row["outcome"]) and set(told).isdisjoint(row["outcome"])
    return Counter(dict(zip(COLUMNS, (stale, not stale, lacks_outcome, told[0] in row["opens"]), strict=True)))


if __name__ == "__main__":
    stories = list(read_rows(arguments(__doc__).runs / "labelled" / "running-multiling.jsonl", dict))
    print_row("Summary", "Words", *COLUMNS, header=True)
    for name, chosen in {"Default": {}, "`lead`": {"extractor": "lead"}, "`--timeline`": {"timeline": True}}.items():
        for words in (100, 250):
            total = sum((counts(story, words=words, **chosen) for story in stories), Counter[str]())
            print_row(name, words, *(int(total[column]) for column in COLUMNS))
