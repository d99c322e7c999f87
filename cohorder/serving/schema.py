"""What the OpenAPI page says of each route. The requests themselves are checked as the commands check them."""

from typing import Any

from pydantic import TypeAdapter

from cohorder.options import CHOICES, METRICS
from cohorder.serving.requests import LARGEST, NAMED, OPTIONS

SUMMARIES = {
    "summarize": "Write one summary of all the documents",
    "digest": "Find the stories among mixed documents, and summarize each",
    "order": "Put a text's sentences in the order that reads best",
    "score": "Score how well a text reads, and say what is wrong with it",
}
_STRING = {"type": "string"}
_DOCUMENT = {
    "type": "object",
    "required": ["text"],
    "properties": {
        **dict.fromkeys(("id", "text", "title", "url"), _STRING),
        "date": _STRING | {"format": "date"},
        "metadata": {"type": "object", "description": "Your own; it comes back with the document's sentences."},
    },
}
_DOCUMENTS = {"type": "array", "items": {"anyOf": [_DOCUMENT, _STRING]}}
_REFUSALS = {
    400: "Bad input or a wrong option",
    408: "The body did not arrive in time",
    413: "The body is too large",
    503: "Too many requests are waiting; try again",
}
_ERROR = {"type": "object", "properties": {"error": _STRING}, "required": ["error"]}
_REPORTS = [
    {"id": "monday", "date": "2025-05-12", "text": "Norwell Mills shut on Monday after a fire. Nobody was hurt."},
    {"id": "june", "date": "2025-06-16", "text": "Norwell Mills has reopened, a month after a fire closed it."},
]
_EXAMPLES = {
    "summarize": {"documents": _REPORTS, "options": {"words": 50}},
    "digest": {"documents": _REPORTS},
    "order": {"text": "It reopened a month later. Norwell Mills shut in May after a fire."},
    "score": {"text": "Norwell Mills shut in May after a fire. It reopened a month later.", "documents": _REPORTS},
}


def request_body(task: str) -> dict[str, Any]:
    options = {name: _option(name, kind) for name, kind in OPTIONS[task].items()}
    fields = {
        "id": {"description": "Comes back with the result."},
        "text": _STRING | {"description": "One text, to be split into sentences."},
        "sentences": {"type": "array", "items": _STRING, "description": "Instead of text."},
        "documents": _DOCUMENTS | {"description": "What is summarized, or the sources of the text."},
        "options": {"type": "object", "properties": options, "additionalProperties": False},
    }
    content = {"schema": {"type": "object", "properties": fields}, "example": _EXAMPLES[task]}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def responses(task: str) -> dict[int | str, dict[str, Any]]:
    def described(text: str, schema: dict[str, Any]) -> dict[str, Any]:
        return {"description": text, "content": {"application/json": {"schema": schema}}}

    refusals = {status: described(text, _ERROR) for status, text in _REFUSALS.items()}
    return {200: described(f"As `cohorder {task} --format json`", {"type": "object"}), **refusals}  # type: ignore[dict-item]


def _option(name: str, kind: Any) -> dict[str, Any]:
    if choices := NAMED.get(name) or CHOICES.get(name):
        return _STRING | {"enum": list(choices)}
    if name == "metric":
        return {"type": "array", "items": _STRING | {"enum": list(METRICS)}}
    if name == "known":
        return _DOCUMENTS | {"description": "What the reader has seen."}
    return TypeAdapter(kind).json_schema() | ({"maximum": LARGEST[name]} if name in LARGEST else {})
