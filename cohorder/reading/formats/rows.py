"""Documents in JSON Lines: rows with `text`, `sentences` or `documents`."""

from typing import Any

from cohorder.document import Document
from cohorder.errors import CohorderError
from cohorder.reading.formats import Content


def row_contents(row: dict[str, Any]) -> list[Content]:
    if "documents" not in row:
        return [_content(row)]
    documents = row["documents"]
    if not isinstance(documents, list) or not all(isinstance(each, dict | str | Document) for each in documents):
        raise CohorderError('"documents" must be a list of objects with "text".')
    return [_content(_as_row(each)) for each in documents]


def row_input(row: dict[str, Any]) -> str | list[str]:
    """A row's own sentences, or else its text to split."""
    if "sentences" in row:
        sentences = row["sentences"]
        if not isinstance(sentences, list) or not all(isinstance(each, str) for each in sentences):
            raise CohorderError('"sentences" must be a list of strings.')
        return sentences
    if not isinstance(row.get("text"), str):
        raise CohorderError('The row needs "text", a string, or "sentences", a list of strings.')
    return str(row["text"])


def _as_row(document: dict[str, Any] | str | Document) -> dict[str, Any]:
    if isinstance(document, Document):
        return vars(document) | {"id": document.name or None}
    return {"text": document} if isinstance(document, str) else document


def _content(row: dict[str, Any]) -> Content:
    given = row_input(row)
    return Content(
        blocks=[given] if isinstance(given, str) else given,
        title=row.get("title"),
        url=row["url"] if isinstance(row.get("url"), str) else None,
        stated_date=str(row.get("date") or ""),
        name=None if row.get("id") is None else str(row["id"]),
        metadata=_metadata(row.get("metadata")),
    )


def _metadata(value: object) -> dict[str, Any]:
    """What is no object is kept too, under "value"."""
    return {} if value is None else value if isinstance(value, dict) else {"value": value}
