"""The people and things that a text mentions, found without a parser: names, and the words that articles mark."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise

import regex

from cohorder.analysis.words import stem

_TOKEN = regex.compile(r"\p{L}[\p{L}\p{M}\d]*|\d+|[,;:!?()\"“”—]|\.(?= |$)")
_BEFORE_A_START = {"“", '"', ":", ".", "!", "?"}
_INDEFINITE = {"a", "an", "some", "another"}
_DEFINITE = {"the", "this", "that", "these", "those", "its", "their", "his", "her", "your"}

Name = tuple[str, ...]


class Form(IntEnum):
    """How a sentence mentions something. Of several mentions in one sentence, the lowest counts."""

    NEW = 0  # a whole name, or "a ferry"
    KNOWN = 1  # a name's short form, or "the ferry"
    BARE = 2


def referents(sentences: Sequence[str], language: str) -> dict[str, dict[int, int]]:
    """For each name or thing, the sentences that mention it, in order, with the `Form` that each uses."""
    tokens = [_TOKEN.findall(sentence) for sentence in sentences]
    inner = {word for each in tokens for before, word in pairwise(each) if before not in _BEFORE_A_START}
    proper = {word for word in inner if word[0].isupper() and stem(word, language) and word.lower() not in inner}
    names = [list(_names(each, proper, language)) for each in tokens]
    every_name = sorted({name for each in names for name in each}, key=lambda name: (-len(name), name))
    whole = {name: next(other for other in every_name if _stands_for(name, other)) for name in every_name}
    things = [list(_things(each, proper, language)) for each in tokens]
    spelling: dict[str, str] = {}
    for word in sorted({word for each in things for word, form in each if form != Form.BARE}):
        spelling.setdefault(stem(word, language), word)

    found: dict[str, dict[int, int]] = {}
    for sentence in range(len(sentences)):
        mentions = [(" ".join(whole[name]), _form(name, whole[name])) for name in names[sentence]]
        mentions += [(spelling.get(stem(word, language), ""), form) for word, form in things[sentence]]
        for referent, form in mentions:
            if referent:
                forms = found.setdefault(referent, {})
                forms[sentence] = min(form, forms.get(sentence, Form.BARE))
    return found


def _names(tokens: list[str], proper: set[str], language: str) -> Iterator[Name]:
    run: list[str] = []
    for index, word in enumerate([*tokens, ""]):
        # A sentence's first capital says nothing, unless a name goes on from it.
        begins_name = index == 0 and word.istitle() and not proper.isdisjoint(tokens[1:2]) and stem(word, language)
        if word in proper or begins_name:
            run.append(word)
        elif run:
            yield tuple(run)
            run = []


def _stands_for(short: Name, long: Name) -> bool:
    if short == ("".join(word[0] for word in long),) or long[-len(short) :] == short:
        return True
    return len(short) == 1 and long[0] == short[0]


def _form(name: Name, whole: Name) -> Form:
    if name != whole:
        return Form.KNOWN
    return Form.NEW if len(name) > 1 else Form.BARE


def _things(tokens: list[str], proper: set[str], language: str) -> Iterator[tuple[str, Form]]:
    """Every other content word. An article marks the three after it, up to any other kind of word."""
    form, reach = Form.BARE, 0
    for word in tokens:
        folded = word.casefold()
        if folded in _INDEFINITE or folded in _DEFINITE:
            form, reach = Form.NEW if folded in _INDEFINITE else Form.KNOWN, 3
        elif not word[0].isalpha() or not stem(word, language):
            reach = 0
        elif word not in proper:
            yield folded, form if reach > 0 else Form.BARE
            reach -= 1
