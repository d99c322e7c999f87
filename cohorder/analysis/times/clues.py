"""What an English sentence shows of whether its words name a time, and of which side of today that is on."""

import datetime
import re
from typing import TYPE_CHECKING

from cohorder.analysis.times.periods import Mention
from cohorder.characters import closes_earlier_quotation, leaves_quotation_open, without_quotations

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def clues(sentence: "Doc", mention: Mention, others: list[Mention], today: datetime.date) -> list[str]:
    span = sentence.char_span(mention.start, mention.end, alignment_mode="expand")
    assert span is not None
    kind, text = mention.kind, sentence.text
    before = ["", "", *(token.lower_ for token in sentence[: span.start])]
    after = [*(token.lower_ for token in sentence[span.end :]), ""]
    is_name = [token.is_title and token.i > 0 for token in sentence[max(0, span.start - 1) : span.end + 1]]
    first_word = span[0].lower_ if span[0].is_alpha and (len(span) > 1 or kind == "day") and kind != "date" else ""

    about_words = [
        f"before {before[-1]}", f"before {before[-2]} {before[-1]}", f"after {after[0]}", f"role {span.root.dep_}",
        f"name {span.root.ent_type_}", f"capitals {is_name[0]} {is_name[-1]}", f"first {first_word}",
        f"capital {span[0].is_title and span.start > 0}", f"opens {span.start == 0}",
    ]  # fmt: skip
    is_quoted = not without_quotations(text)[mention.start : mention.end].strip()
    is_quoted = is_quoted or leaves_quotation_open(text[: mention.start]) or closes_earlier_quotation(text)
    years = [int(year) - today.year for year in _YEAR.findall(text)]
    about_sentence = [
        f"quoted {is_quoted}",
        f"quoted {is_quoted} on another day {any(each.kind != 'day' and each.past.last < today for each in others)}",
        f"earlier year {any(year < 0 for year in years)}",
        f"distance {_distance(mention, today)}",
        *_tense(span.root),
    ]
    general = about_words + about_sentence
    # In reported news, "today" is nearly always a day; in a quotation or the present tense, it is often an era.
    is_past = any(clue in ("verb VBD", "outer verb VBD") for clue in about_sentence)
    together = [
        f"{kind}: {first_word}, quoted {is_quoted}, past {is_past}",
        f"{kind}: quoted {is_quoted}, past {is_past}",
    ]
    return [kind, *general, *together, *(f"{kind}: {clue}" for clue in general)]


def _distance(mention: Mention, today: datetime.date) -> int:
    """How far back the past reading is: in days for a weekday, and otherwise in steps of about two months."""
    days = max(0, (today - mention.past.last).days)
    return days if mention.kind in ("weekday", "weekend", "day") else -(-days // 61)


def _tense(word: "Token") -> list[str]:
    """The form of the verb that the word belongs to, and of the one that governs that."""
    verbs = [token for token in word.ancestors if token.tag_.startswith("VB")]
    nouns = [token for token in word.ancestors if token.tag_.startswith("NN") and token not in verbs]
    found = [f"head {word.head.lower_}", *(f"noun {noun.lower_}" for noun in nouns[:1])]
    for level, verb in zip(("verb", "outer verb"), verbs, strict=False):
        helpers = [child.lower_ for child in verb.children if child.dep_ in ("aux", "auxpass")]
        found += [f"{level} {verb.tag_}", f"{level} {verb.lower_}", f"{level} {verb.tag_} with {' '.join(helpers)}"]
        found += [f"{level} helper {helper}" for helper in helpers]
    forms = {token.tag_ for token in word.doc if token.tag_ in ("VBD", "MD", "VBZ")}
    return found + [f"sentence has {form}" for form in sorted(forms)]
