"""Nouns with their roles, and names, from spaCy or from a plain fallback where it has no pipeline."""

import importlib.util
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from cohorder.analysis.words import terms, words
from cohorder.errors import ResourceError
from cohorder.resources.spacy_model import PACKAGE, RELEASE, english_pipeline, installed_copy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

_NOT_NAMES = {"DATE", "TIME", "CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY"}
_SUBJECTS = {"nsubj", "csubj", "sb"}
# As in the entity grid, a passive's subject is an object.
_OBJECTS = {"dobj", "obj", "iobj", "dative", "attr", "oprd", "nsubjpass", "nsubj:pass", "oa", "da"}
_INHERITING = {"compound", "conj", "appos", "flat", "flat:name", "pnc"}
_INDEFINITE_PRONOUN = re.compile(r"(?:some|any|every|no)(?:one|body|thing)|none")
_NO_TELLING_CAPITALS = {"de", "ar", "he", "hi", "zh", "ja", "ko", "fa", "ur", "th", "bn"}
_parsing_lock = threading.Lock()

Reading = TypeVar("Reading")


class Role(IntEnum):
    """Ordered so that the highest role has the lowest number."""

    SUBJECT = 0
    OBJECT = 1
    OTHER = 2


class Noun(NamedTuple):
    lemma: str
    role: int
    heads_phrase: bool


@dataclass(frozen=True)
class Parse:
    nouns: tuple[Noun, ...] = ()
    names: frozenset[str] = frozenset()


def parse(texts: Sequence[str], language: str, *, nouns: bool = True, names: bool = True) -> list[Parse]:
    """One parse for each text. Asking for only nouns or only names skips half of spaCy's work."""
    if pipeline_name(language) is None:
        return [fallback_parse(text, language) for text in texts]
    pipeline = _load(language)
    skipped = [name for name in pipeline.pipe_names if not (names if name == "ner" else nouns)]
    if language == "en":  # a third of the time goes on these; `_english_lemma` needs far less
        skipped += ["attribute_ruler", "lemmatizer"]
    else:  # the name finder may listen to the shared layer
        skipped = [name for name in skipped if name != "tok2vec"]
    lemma = partial(_english_lemma, pipeline) if language == "en" else _tagged_lemma
    # Without the zone the vocabulary grows with every new word; two threads must not be in it at once.
    with _parsing_lock, pipeline.memory_zone():
        return [_read(doc, lemma) for doc in pipeline.pipe(texts, disable=skipped, batch_size=64)]


def are_commands(texts: Sequence[str]) -> list[bool]:
    """Of English sentences."""
    return read_english(texts, lambda _, doc: any(map(_is_command, doc)), names=False)


def read_english(texts: Sequence[str], read: Callable[[int, "Doc"], Reading], *, names: bool = True) -> list[Reading]:
    """What `read` makes of each text's number and parse. A parse does not outlive the call."""
    pipeline = _load("en")
    with _parsing_lock, pipeline.memory_zone():
        skipped = ["attribute_ruler", "lemmatizer", *([] if names else ["ner"])]
        parses = pipeline.pipe(texts, disable=skipped, batch_size=64)
        return [read(number, doc) for number, doc in enumerate(parses)]


def pipeline_name(language: str) -> str | None:
    if language == "en":
        return PACKAGE
    return _installed_pipeline(language)


def pipeline_release(language: str) -> str | None:
    """The name and version of the pipeline that is loaded, which may be a copy that the user installed."""
    name = pipeline_name(language)
    installed = installed_copy(name) if name else None
    return installed.name if installed else RELEASE if language == "en" else name


def describe_fallback(language: str) -> str | None:
    if pipeline_name(language):
        return None
    names = "content words" if language in _NO_TELLING_CAPITALS else "capitalised words"
    return f"No spaCy pipeline for '{language}' is installed: content words are used as nouns, and {names} as names."


def fallback_parse(text: str, language: str) -> Parse:
    stems = terms(text, language)
    capitalised = " ".join(word for word in words(text)[1:] if word[0].isupper())
    names = stems if language in _NO_TELLING_CAPITALS else terms(capitalised, language)
    return Parse(
        tuple(Noun(stem, Role.OTHER, True) for stem in stems),
        frozenset(name for name in names if not name.isdigit()),
    )


def highest_roles(parses: Sequence[Parse]) -> dict[str, dict[int, int]]:
    """For each lemma, the sentences that have it, in order, with its highest role in each."""
    roles: dict[str, dict[int, int]] = defaultdict(dict)
    for sentence, parse in enumerate(parses):
        for noun in parse.nouns:
            roles[noun.lemma][sentence] = min(noun.role, roles[noun.lemma].get(sentence, Role.OTHER))
    return roles


def name_key(name: str) -> str:
    """A name as the coherence probability compares it."""
    return re.sub(r"^the |\s?['’]s?$", "", " ".join(name.casefold().split()))


@cache
def _installed_pipeline(language: str) -> str | None:
    names = (f"{language}_core_{genre}_{size}" for size in ("sm", "md", "lg") for genre in ("news", "web"))
    return next((name for name in names if importlib.util.find_spec(name)), None)


@cache
def _load(language: str) -> "Language":
    location = english_pipeline() if language == "en" else str(pipeline_name(language))
    import spacy
    from thinc.api import NumpyOps

    try:
        pipeline = spacy.load(location, exclude=["senter"])
    except Exception as error:  # a damaged file fails in whichever component reads it
        raise ResourceError(
            f"spaCy's pipeline at {location} is damaged. Run `cohorder download`, or install it again."
        ) from error
    products = NumpyOps(use_blis=False)  # NumPy's BLAS is up to four times as fast as thinc's own
    for _, component in pipeline.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") and component.model else ():
            layer.ops = products
    return pipeline


def _english_lemma(pipeline: "Language", token: "Token") -> str | None:
    """A noun's lemma, or None for another word."""
    if not token.tag_.startswith("NN") or _INDEFINITE_PRONOUN.fullmatch(token.lower_):
        return None
    if token.tag_ != "NNS":
        return token.text
    token.pos_ = "NOUN"
    return str(pipeline.get_pipe("lemmatizer").lemmatize(token)[0])  # type: ignore[attr-defined]


def _tagged_lemma(token: "Token") -> str | None:
    return (token.lemma_ or token.text) if token.pos_ in ("NOUN", "PROPN") else None


def _read(doc: "Doc", lemma_of: Callable[["Token"], str | None]) -> Parse:
    nouns = tuple(
        Noun(lemma.casefold(), _role(token), token.dep_ != "compound")
        for token in doc
        if (lemma := lemma_of(token)) and any(map(str.isalpha, lemma))
    )
    names = {name_key(entity.text) for entity in doc.ents if entity.label_ not in _NOT_NAMES}
    return Parse(nouns, frozenset(names - {""}))


def _is_command(token: "Token") -> bool:
    """A verb in its base form that opens the sentence, or heads it with no subject but "you"."""
    if token.tag_ != "VB":
        return False
    subjects = {child.lower_ for child in token.children if child.dep_ in ("nsubj", "nsubjpass", "csubj", "expl")}
    return token.i == 0 or (token.dep_ == "ROOT" and subjects <= {"you"})


def _role(token: "Token") -> Role:
    while token.dep_ in _INHERITING and token.head.i != token.i:
        token = token.head
    if token.dep_ in _SUBJECTS:
        return Role.SUBJECT
    is_agent = token.dep_ == "pobj" and token.head.dep_ == "agent"
    return Role.SUBJECT if is_agent else Role.OBJECT if token.dep_ in _OBJECTS else Role.OTHER
