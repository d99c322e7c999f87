"""A request's body, and the command's answer to it. Nothing in a request is ever taken for a path or an address."""

from collections.abc import Mapping
from typing import Any

from cohorder.document import Document
from cohorder.errors import CohorderError, OptionError, require_choice
from cohorder.keywords import OrderKeywords, ScoreKeywords, SummarizeKeywords
from cohorder.options import Options
from cohorder.output.json import json_line
from cohorder.pipeline.digest import digest_documents, for_stories
from cohorder.pipeline.inbox import corpus_of, read_seen, within_dates
from cohorder.pipeline.rows import TASKS
from cohorder.pipeline.summarize import summarize_inboxes
from cohorder.reading.jsonl import Row, parse_row
from cohorder.reading.sources import row_documents, row_sources
from cohorder.resources.folders import SHIPPED_ORDERERS

_THE_SERVERS_OWN = ("device", "encoding")
_BRIEFING = {"each": bool, "known": list[str]}
OPTIONS: dict[str, dict[str, Any]] = {
    task: {name: kind for name, kind in (keywords.__annotations__ | more).items() if name not in _THE_SERVERS_OWN}
    for task, keywords, more in (
        ("summarize", SummarizeKeywords, _BRIEFING),
        ("digest", SummarizeKeywords, _BRIEFING),
        ("order", OrderKeywords, {}),
        ("score", ScoreKeywords, {}),
    )
}
NAMED = {"model": SHIPPED_ORDERERS, "embedder": ("words",)}
# So that one request cannot keep the others waiting for hours.
LARGEST = {"population": 1_000, "generations": 1_000}


def answer(task: str, body: bytes, defaults: Mapping[str, Any]) -> str:
    """`defaults` are the options that the server was started with."""
    row = _parsed(body)
    given = _checked(row.get("options"), task)
    known = given.pop("known", None)
    options = Options.of(**{**defaults, **given})
    if task in ("order", "score"):
        prepare, run = TASKS[task]
        [result] = run([prepare(row, options)], options)
    else:
        result = _briefing(task, row, known, options)
    return json_line(({"id": row["id"]} if "id" in row else {}) | result.to_dict())


def _briefing(task: str, row: Row, known: Any, options: Options) -> Any:
    documents, seen = within_dates(row_sources(row, options), options), read_seen(_known(known, options), options)
    if task == "digest":
        return digest_documents(documents, seen, for_stories(options))
    if options.each:
        return digest_documents(documents, seen, options)
    return summarize_inboxes([corpus_of(documents, seen, options.language)], options)[0]


def _known(known: Any, options: Options) -> list[Document]:
    if not isinstance(known, str | list | None):
        raise OptionError("known must be a text, or a list of texts or documents.")
    listed = [known] if isinstance(known, str) else known or []
    return [each for each in row_documents({"documents": listed}, options) if each.text.strip()]


def _parsed(body: bytes) -> Row:
    try:
        text = body.decode("utf-8-sig")
    except UnicodeError:
        raise CohorderError("The body is not UTF-8.") from None
    if not text.strip():
        raise CohorderError('The body is empty. Send JSON, such as {"text": "..."}.')
    return parse_row(text)


def _checked(given: Any, task: str) -> dict[str, Any]:
    if not isinstance(given, dict | None):
        raise OptionError('"options" must be an object, such as {"explain": true}.')
    options = {name.replace("-", "_"): value for name, value in (given or {}).items() if value is not None}
    for name, value in options.items():
        require_choice(f"option of /{task}", name, OPTIONS[task])
        if OPTIONS[task][name] is bool and not isinstance(value, bool):
            raise OptionError(f"{name} must be true or false.")
        if name in NAMED and value not in NAMED[name]:
            raise OptionError(f"A request's {name} must be one of: {', '.join(NAMED[name])}.")
        if name in LARGEST and isinstance(value, int) and value > LARGEST[name]:
            raise OptionError(f"A request's {name} is over the limit of {LARGEST[name]:,}.")
    return options
