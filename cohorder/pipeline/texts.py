"""The input of `order` and `score`: sentences as given, and as the models read them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from cohorder import limits
from cohorder.characters import has_words, plain
from cohorder.document import Corpus, Document
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.files import display_name, read_file, read_lines, split_lines
from cohorder.reading.front import finish
from cohorder.reading.language import detect_language
from cohorder.reading.sources import make_corpus


@dataclass(frozen=True)
class Text:
    given: tuple[str, ...]
    sentences: tuple[str, ...]
    language: str
    source: str | None = None
    corpus: Corpus | None = None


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
            return _split([finish(Document(given), options.date_order)], options, source, corpus)
        given = split_lines(given)
    sentences = tuple(given) if isinstance(given, Iterable) else (given,)
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise CohorderError("Give one string to split, or a list of strings, one for each sentence.")
    if not any(sentence.strip() for sentence in sentences):
        raise CohorderError(f"{name} has no sentences: it is empty.")
    limits.check_size(sentences, name, limits.TEXT_CHARACTERS)
    if len(sentences) > limits.TEXT_SENTENCES:
        raise limits.exceeded(name, limits.TEXT_SENTENCES, "sentences")
    for number, sentence in enumerate(sentences, 1):
        if len(sentence) > limits.SENTENCE_CHARACTERS:
            raise limits.exceeded(
                f"{name}: sentence {number}", limits.SENTENCE_CHARACTERS, "characters", "Is it punctuated?"
            )
    cleaned = tuple(map(plain, sentences))
    # Sorted, so that the verdict cannot depend on the order.
    language = options.language or (corpus.language if corpus else detect_language(" ".join(sorted(cleaned))))
    return Text(sentences, cleaned, language, source, corpus)


def read_text(path: Path, options: Options, corpus: Corpus | None = None) -> Text:
    name = display_name(path)
    if options.lines:
        return make_text(read_lines(path, options), options, source=name, corpus=corpus)
    documents = read_file(path, options, limits.TEXT_CHARACTERS)
    if len(documents) > 1:
        raise CohorderError(f"{name} holds {len(documents):,} texts. Use `cohorder batch` to treat each on its own.")
    return _split(documents, options, name, corpus)


def _split(documents: list[Document], options: Options, source: str | None, corpus: Corpus | None) -> Text:
    sentences = [sentence.text for sentence in make_corpus(documents, options.language).sentences]
    return make_text(sentences, options, source=source, corpus=corpus)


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
