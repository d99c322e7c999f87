"""Put the text back beside the labels of corpora/labels, for training or for `cohorder evaluate`.

python scripts/join_labels.py DATA corpora/labels/multinews.jsonl > multinews.jsonl
"""

import argparse
import json
from functools import cache
from pathlib import Path

from cohorder.reading.jsonl import Row, read_rows


@cache
def rows_by_id(path: Path) -> dict[str, Row]:
    return {row["id"]: row for row in read_rows(path, dict)}


@cache
def articles_by_id(path: Path) -> dict[str, Row]:
    """A cluster's own id stands for its reference summary."""
    rows = rows_by_id(path).values()
    references = {row["id"]: {"text": row["references"][0]} for row in rows if row.get("references")}
    return references | {each["id"]: each for row in rows for each in row.get("documents", [row])}


def joined(labels: Row, data: Path) -> Row:
    if "articles" in labels:
        articles = articles_by_id(data / f"{labels['file']}.jsonl.gz")
        documents = [articles[each] for each in labels["articles"]]
        if "dates" in labels:
            documents = [each | {"date": date} for each, date in zip(documents, labels["dates"], strict=True)]
        return with_pieces(labels, documents) if "pieces" in labels else labels | {"documents": documents}
    rows = rows_by_id(data / f"{labels['file']}.jsonl.gz")
    if "wrong_pages" in labels or "support" in labels:
        return rows[labels["id"]] | labels
    return with_extract(labels, rows[labels["id"]]) if "extract" in labels else with_sentences(labels, rows)


def with_pieces(labels: Row, documents: list[Row]) -> Row:
    def spelt(piece: str | list[int]) -> str:
        return piece if isinstance(piece, str) else documents[piece[0]]["text"][piece[1] : piece[2]]

    return labels | {"sentences": [" ".join(" ".join(map(spelt, pieces)).split()) for pieces in labels["pieces"]]}


def with_extract(labels: Row, cluster: Row) -> Row:
    texts = [document["text"] for document in cluster["documents"]]
    return cluster | {"extract": [texts[document][start:end] for document, start, end in labels["extract"]]}


def with_sentences(labels: Row, rows: dict[str, Row]) -> Row:
    """Each document is cut after its last labelled sentence."""
    cluster = rows[labels["id"]] if "texts" not in labels else {"documents": [rows[each] for each in labels["texts"]]}
    ends = {document: end for document, _, end in labels["sentences"]}
    documents = [each | {"text": each["text"][: ends.get(at, 0)]} for at, each in enumerate(cluster["documents"])]
    return (
        {name: cluster[name] for name in ("language", "references") if name in cluster}
        | labels
        | {"documents": documents}
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that corpora/README.md describes")
    parser.add_argument("labels", nargs="+", type=Path)
    given = parser.parse_args()
    for path in given.labels:
        for labels in read_rows(path, dict):
            print(json.dumps(joined(labels, given.data)))
