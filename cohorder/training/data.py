"""Well-ordered texts, from JSON Lines or from a folder of documents."""

from collections.abc import Sequence
from pathlib import Path

from cohorder import limits
from cohorder.characters import has_words, plain
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.files import is_json_lines
from cohorder.reading.formats.rows import row_input
from cohorder.reading.jsonl import read_rows
from cohorder.reading.language import detect_language
from cohorder.reading.sentences import split_document, split_text
from cohorder.reading.sources import read_documents


def read_texts(paths: Sequence[Path], options: Options) -> list[list[str]]:
    """Each text's sentences. A path given twice counts twice."""
    read = {path: _read(path, options) for path in dict.fromkeys(paths)}
    return [list(filter(_is_usable, text)) for path in paths for text in read[path]]


def hold_out(texts: list[list[str]], *, by_row: bool = False) -> tuple[list[list[str]], list[list[str]]]:
    """Every tenth distinct text, for validation. `by_row` lets copies count apart, as older checkpoints expect."""
    usable = [text for text in texts if len(text) > 1]
    distinct = list(dict.fromkeys(map(tuple, usable)))
    if len(usable) < 2:
        raise CohorderError("Training needs at least two texts of two or more sentences.")
    if by_row or len(distinct) == 1:
        return [text for number, text in enumerate(usable) if number % 10], usable[::10]
    held = set(distinct[::10])
    return [text for text in usable if tuple(text) not in held], list(map(list, distinct[::10]))


def _is_usable(sentence: str) -> bool:
    return has_words(sentence) and len(sentence) <= limits.SENTENCE_CHARACTERS


def _read(path: Path, options: Options) -> list[list[str]]:
    def language(text: str) -> str:
        return options.language or detect_language(text)

    if is_json_lines(path):
        rows = read_rows(path, lambda row: (row.get("language"), row_input(row)), options.encoding)
        texts = [text for stated, text in rows if not (options.language and stated and stated != options.language)]
        return [split_text(text, language(text)) if isinstance(text, str) else list(map(plain, text)) for text in texts]
    return [
        [
            each.text
            for each in split_document(document.text, language(document.text), None, document.headings)
            if each.kind != "heading"
        ]
        for document in read_documents(path, options)
    ]
