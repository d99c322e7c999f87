"""The input of `order` and `score`: sentences, with the layout that they came in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

from cohorder import limits
from cohorder.characters import has_words, plain
from cohorder.document import Corpus, Sentence
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.document_layout import document_layout, is_bare, without_false_headings
from cohorder.reading.files import display_name, no_text, read_content, read_lines, split_lines, to_documents
from cohorder.reading.formats import Content
from cohorder.reading.formats.markdown import read_markdown
from cohorder.reading.language import detect_language
from cohorder.reading.layout import Layout
from cohorder.reading.markdown_layout import has_markup, markdown_layout
from cohorder.reading.sentences import split_document


@dataclass(frozen=True)
class Text:
    """Without a `layout`, any sentence may go anywhere. `corpus` holds the documents that it was drawn from."""

    sentences: tuple[Sentence, ...]
    language: str
    layout: Layout | None = None
    source: str | None = None
    corpus: Corpus | None = None

    def rearranged(self, order: Iterable[int]) -> "Text":
        """A plain list of these sentences."""
        return replace(self, sentences=_as_prose(self.sentences[index] for index in order), layout=None)


def make_text(
    given: str | Iterable[str], options: Options, *, source: str | None = None, corpus: Corpus | None = None
) -> Text:
    """A string is split; a list is kept as it is."""
    name = source or "The text"
    if isinstance(given, str):
        if not has_words(given):
            raise CohorderError(f"{name} has no sentences: it {'holds no words' if given.strip() else 'is empty'}.")
        limits.check_size([given], name, limits.TEXT_CHARACTERS)
        if not options.lines:
            given = given.removeprefix("\ufeff")
            return _split(Content([given], written=given), options, source, corpus)
        given = split_lines(given)
    strings = tuple(given) if isinstance(given, Iterable) else (given,)
    if not all(isinstance(each, str) for each in strings):
        raise CohorderError("Give one string to split, or a list of strings, one for each sentence.")
    if not any(each.strip() for each in strings):
        raise CohorderError(f"{name} has no sentences: it is empty.")
    limits.check_size(strings, name, limits.TEXT_CHARACTERS)
    _check_count(strings, name)
    return _checked([Sentence(plain(each), given=each) for each in strings], None, options, source, corpus)


def read_text(path: Path, options: Options, corpus: Corpus | None = None) -> Text:
    name = display_name(path)
    if options.lines:
        return make_text(read_lines(path, options), options, source=name, corpus=corpus)
    return _split(read_content(path, options), options, name, corpus)


def _split(content: Content, options: Options, source: str | None, corpus: Corpus | None) -> Text:
    name = source or "The text"
    if content.written and not content.is_markdown and has_markup(content.written):
        content = read_markdown(content.written)
    [document] = to_documents([content], source or "", options, numbered=False)
    language = options.language or detect_language(document.text)
    sentences = split_document(document.text, language, None, document.headings)
    _check_count(sentences, name)

    layout = None
    if content.written and content.is_markdown:
        sentences, layout = markdown_layout(content.written, language, document.headings)
    elif sentences:
        sentences = without_false_headings(document, sentences)
        if options.unit == "paragraph" or not is_bare(sentences, content.written):
            layout = document_layout(document, sentences)
    if not sentences and not (layout and has_words(layout.markdown)):  # code or a table alone passes through
        raise no_text(name, content.written or document.text)
    # A sentence's place is its place in the sources, which are yet to be searched.
    unplaced = [Sentence(each.text, kind=each.kind if layout else "prose") for each in sentences]
    return _checked(unplaced, layout, options, source, corpus)


def _as_prose(sentences: Iterable[Sentence]) -> tuple[Sentence, ...]:
    return tuple(replace(sentence, kind="prose") for sentence in sentences)


def _check_count(sentences: Sequence[object], name: str) -> None:
    if len(sentences) > limits.TEXT_SENTENCES:
        raise limits.exceeded(name, limits.TEXT_SENTENCES, "sentences")


def _checked(
    sentences: list[Sentence], layout: Layout | None, options: Options, source: str | None, corpus: Corpus | None
) -> Text:
    for number, sentence in enumerate(sentences, 1):
        if len(sentence.shown) > limits.SENTENCE_CHARACTERS:
            what = f"{source or 'The text'}: sentence {number}"
            raise limits.exceeded(what, limits.SENTENCE_CHARACTERS, "characters", "Is it punctuated?")
    # Sorted, so that the verdict cannot depend on the order.
    sample = " ".join(sorted(sentence.text for sentence in sentences))
    language = options.language or (corpus.language if corpus else detect_language(sample))
    return Text(tuple(sentences), language, layout, source, corpus)


class _InLanguage(Protocol):
    @property
    def language(self) -> str: ...


Item = TypeVar("Item", bound=_InLanguage)
Result = TypeVar("Result")


def by_language(items: Sequence[Item], work: Callable[[list[Item], str], list[Result]]) -> list[Result]:
    """Applies `work` to each language's items together; the results keep the items' order."""
    languages = dict.fromkeys(item.language for item in items)
    done = {
        language: iter(work([item for item in items if item.language == language], language)) for language in languages
    }
    return [next(done[item.language]) for item in items]
