"""The spaCy component, which cohorder_spacy.py registers."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from spacy.tokens import Doc

from cohorder.characters import has_words
from cohorder.many import score_many
from cohorder.options import CHUNK_ROWS, LANGUAGES, Options
from cohorder.results import Fault, Opening, Score, TextSentence, Transition

_KEY = "cohorder"


class Component:
    """Scores the pipeline's own sentences where it has set them, and otherwise splits the text."""

    def __init__(self, language: str | None, options: dict[str, Any]) -> None:
        Options.of(**options)  # a wrong setting fails at `add_pipe`
        self.options: dict[str, Any] = dict(options)
        if language in LANGUAGES and not options["language"]:
            self.options["language"] = language

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = CHUNK_ROWS["score"]) -> Iterator[Doc]:
        remaining = iter(stream)
        while docs := list(islice(remaining, min(batch_size, CHUNK_ROWS["score"]))):
            worded = [doc for doc in docs if has_words(doc.text)]
            for doc, score in zip(worded, score_many(map(_text_of, worded), **self.options), strict=True):
                # As plain data, so that a Doc can still be saved, or sent to another process.
                doc.user_data[_KEY] = asdict(score)
            yield from docs


def _text_of(doc: Doc) -> str | list[str]:
    if not doc.has_annotation("SENT_START"):
        return doc.text
    return [text for span in doc.sents if (text := span.text.strip())]


def _score_of(doc: Doc) -> Score | None:
    if (stored := doc.user_data.get(_KEY)) is None:
        return None
    parts: dict[str, Any] = {
        "sentences": tuple(TextSentence(**each) for each in stored["sentences"]),
        "transitions": tuple(Transition(**_with_tuples(each)) for each in stored["transitions"]),
        "faults": tuple(Fault(**each) for each in stored["faults"]),
        "opening": stored["opening"] and Opening(**_with_tuples(stored["opening"])),
        "chains": _with_tuples(stored["chains"]),
    }
    return Score(**_with_tuples(stored) | parts)


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


Doc.set_extension("cohorder", getter=_score_of, force=True)
