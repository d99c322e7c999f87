"""The place, agency or date that a wire report puts before its first sentence."""

from dataclasses import replace

import regex

from cohorder.document import Sentence

_DASH = r"(?: ?(?:[—–]|--) ?| [-_] )"
_AGENCY = r"\(\p{Lu}[\w./& ]{1,24}\)"
# A report that was filed from several places names them all: SEOUL/TOKYO.
_MORE_WORDS = r"(?:(?:,? |-| ?/ ?)\p{Lu}[\w.'’]*){0,6}"
_PLACE = rf"\p{{Lu}}[\w.'’]*{_MORE_WORDS}(?:,? \d\d?)?"
_CAPITALS = rf"\p{{Lu}}[\p{{Lu}}.'’]{{2,}}{_MORE_WORDS}"
_SENTENCE_START = r"(?=[\"“'‘]?[\p{Lu}\d])"
_WORD = r"\p{Lu}\p{Ll}+"
_TOWN_AND_REGION = rf"{_WORD}(?: {_WORD})?, \p{{Lu}}[\w.]+(?: {_WORD})?(?= )"
_DATE = rf"{_WORD}day, {_WORD} \d\d?, \d{{4}} ?(?=\p{{Lu}})"
# The one agency that puts no dash after its name. Without a dash, brackets more often hold an acronym or a ticker.
_CNN = rf"{_WORD}(?:,? {_WORD}){{0,2}}(?<!Network) \(CNN[\w ]*\) ?"
# No sentence opens like these.
_CERTAIN = regex.compile(rf"(?:{_AGENCY}(?:{_DASH}|:? ?)|{_CNN}|{_DATE}){_SENTENCE_START}")
# These could also be a sentence's subject, followed by an aside between dashes.
_LIKELY = regex.compile(rf"(?:{_PLACE},? {_AGENCY}|{_CAPITALS}|{_TOWN_AND_REGION}){_DASH}{_SENTENCE_START}")
_ASIDE_MARK = regex.compile(r"—|--| [–-] |(?<!\d)–")
_LONGEST = 120


def without_dateline(sentence: Sentence) -> Sentence:
    """The sentence after `LEEDS (Wire) - `, with offsets to match. One that could be part of it is left whole."""
    text = sentence.text
    match = _CERTAIN.match(text[:_LONGEST])
    if not match:
        match = _LIKELY.match(text[:_LONGEST])
        if not match or len(_ASIDE_MARK.findall(text, match.end())) % 2:
            return sentence
    return replace(sentence, text=text[match.end() :], start=sentence.start + match.end())
