"""Sentence splitting: sentencex proposes cuts within each block, and the wrong ones are repaired."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import pairwise

import sentencex

from cohorder.characters import CLOSERS, OPENERS, STOPS, THAI, count_words, has_words
from cohorder.document import Sentence, SentenceKind
from cohorder.reading.blocks import BULLET, NOTE_MARK, ends_sentence, normalise

# A longer quotation is split like other prose; so one stray mark cannot swallow a page.
_LONGEST_QUOTATION = 420
_USUAL_HEADING, _LONGEST_HEADING = 7, 25
_WINDOW = 4_000

_HIDDEN = re.compile(rf"(?<=[.!?\"”])(?:{NOTE_MARK})+|[\"“”«»„「」『』()（）\[\]‘]|(?<!\w)['’]|['’](?!\w)")
_TAIL = re.compile(rf"(?:[{STOPS}\"'”’)\]）」』]|[»«“](?!\w)| »(?!\w)|{NOTE_MARK})*")
_LAST_STOP = re.compile(rf"[{STOPS};](?=[^\w{STOPS};]*$)")
_MARK = re.compile(r"[\"“”«»„「」『』()（）‘’]")
_CLOSED_BY = {
    '"': '"”',
    "“": '”"',
    "„": "“”",
    "«": "»",
    "»": "«",
    "「": "」",
    "『": "』",
    "(": ")",
    "（": "）",
    "‘": "’",
}
_ATTRIBUTION = re.compile(r"(?:[A-Z][\w.'-]* ){1,3}(?:said|says|asked|asks|wrote|replied|added|cried)[.,]")
_TITLE = "Mr|Mrs|Ms|Messrs|Mme|Mlle|Dr|Profs?|Rev|Msgr|Hon|Pres|Govs?|Sens?|Reps?|Amb|Atty|Secy|Asst|Ald|Cllr"
_RANK = "Gens?|Brig|Col|Maj|Ca?pt|Lts?|Lieut|Adm|Cm?dr|[SMT]?Sgts?|L?Cpl|Spe?c|Pfc|Pvt|Pte|Det|Supt|Insp|Const|Cst|Ofc"
_ABBREVIATION = re.compile(rf"\b(?:{_TITLE}|{_RANK}|Mt|Ft|vs?|e\.g|i\.e|cf)\.$")
_SHORT_FORM = re.compile(r"\b(?:al|etc|No|Nos|Figs?|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|approx|pp?|[A-Z])\.$")
_RUN_TOGETHER = re.compile(r"[.!?][A-Za-z\d]")  # a ticker, a file name or an address
_MISSING_SPACE = re.compile(r"(?:[a-z]{2}|\d[\d%]|\w[)”])[.!?][\"“]?[A-Z][a-z](?![\w.]{0,40}[@/(])")
_INITIAL = re.compile(r"(?:^|[ (])[A-Z]\.$")
_STARTER = rf"[{OPENERS}]?(?:The|He|She|It|They|We|This|That|There|But|However|In|His|Her)[ ,]"
# sentencex takes any word on its list of abbreviations, in any case, for no end at all. Each match ends at a stop.
_ENGLISH_ENDS = re.compile(
    rf"\w[.!?](?=[{CLOSERS}]? {_STARTER})"
    r"|(?<= )(?:ill|no|miss|mass|wash|pa|ore|man|art|fig|sat|sun|wed|mar|rep|bus|gen|sec|is|me|ok)\.(?= [\"“]?[A-Z])"
    r"|\b(?:Inc|Corp|Ltd|Co)\.(?= (?!\w+day\b|President|Chair|Chief|Founder|Director|Board|Ltd|Inc)"
    r"[A-Z][a-z]+ (?!of |and |for )[a-z])"
)
_CITATION = re.compile(r"(?:\b[A-Z][A-Za-z]{0,5}\. ){2,6}(?:Code )?[§\d]")  # Fed. R. Civ. P. 12
# German capitalises its nouns, so an ordinal number shows by the article before it, or by the month after it.
_GERMAN_ORDINAL = re.compile(
    r"\b(?i:d(?:e[mnrs]|ie|as)|[ai]m|zu[mr]|vom|beim|ins|(?:ihr|sein|unser|mein|jed|dies)(?:e[mnrs]?)?) \d{1,3}\."
    r"|\b\d\d?\.(?= (?:Jan|Feb|März|April|Mai\b|Ju[nl]i|August|Sept|Okt|Nov|Dez|Jahrhundert|und \d|bis \d))"
)
_THAI_END = re.compile(f"(?<=[{THAI}]{{15}}) (?=[{THAI}]{{15}})")  # Thai marks a sentence's end with a space alone


def split_text(text: str, language: str = "en") -> list[str]:
    return [sentence.text for sentence in split_document(normalise(text), language)]


def split_document(
    text: str, language: str, document: int | None = None, headings: Container[str] = ()
) -> list[Sentence]:
    """The sentences of normalised text. Each one's text is exactly `text[start:end]`."""
    sentences: list[Sentence] = []
    blocks = list(re.finditer(r"[^\n]+", text))
    for paragraph, block in enumerate(blocks):
        bullet = BULLET.match(block[0])
        offset = block.start() + (bullet.end() if bullet else 0)
        body = text[offset : block.end()]
        spans = list(_spans(body, language))
        kind: SentenceKind = "bullet" if bullet else "prose"
        if block[0] in headings or (not bullet and len(blocks) > 1 and len(spans) == 1 and _may_be_heading(body)):
            kind = "heading"
        for start, end in spans:
            sentences.append(
                Sentence(body[start:end], document, len(sentences), offset + start, offset + end, paragraph, kind)
            )
    return sentences


def is_surely_heading(line: str) -> bool:
    """Stricter than the guess that keeps a line out of a summary: a long line may only have lost its stop."""
    is_in_title_case = sum(word[0].isupper() for word in line.split()) > count_words(line) / 2
    return _may_be_heading(line) and (count_words(line) <= _USUAL_HEADING or is_in_title_case or line.endswith(":"))


def _may_be_heading(line: str) -> bool:
    return not ends_sentence(line) and count_words(line) <= _LONGEST_HEADING


def _spans(block: str, language: str) -> Iterator[tuple[int, int]]:
    if not has_words(block):
        return
    quotations = _quotations(block)
    openings = [opening for opening, _ in quotations]
    cased = block != block.lower()
    cuts = [0]
    for cut in sorted(_proposed_cuts(block, language) - _false_cuts(block, language)):
        enclosing = bisect_left(openings, cut) - 1
        if enclosing >= 0 and cut <= quotations[enclosing][1]:
            continue
        if _RUN_TOGETHER.match(block, cut - 1) and not _MISSING_SPACE.match(block, max(0, cut - 3)):
            continue
        if _is_boundary(block[max(cuts[-1], cut - 40) : cut], block[cut : cut + 80].lstrip(), cased):
            cuts.append(cut)
    for start, end in pairwise([*cuts, len(block)]):
        yield start + (block[start] == " "), end


def _proposed_cuts(block: str, language: str) -> set[int]:
    """Offsets just past a stop and its closing marks."""
    # sentencex never cuts between paired marks, and pairs them wrongly after a stray one.
    masked = _HIDDEN.sub(lambda match: " " * len(match[0]), block)
    stops = set()
    start = 0
    while start < len(masked):
        window = masked[start : start + _WINDOW]
        ends = [piece["end_index"] for piece in sentencex.get_sentence_boundaries(language, window)][:-1]
        for end in ends:
            nearby = max(0, end - 20)
            if stop := _LAST_STOP.search(window[nearby:end]):
                stops.add(start + nearby + stop.end())
        if start + _WINDOW >= len(masked):
            break
        start += ends[-1] if ends and ends[-1] > _WINDOW // 2 else _WINDOW // 2
    stops.update(match.start() + 3 for match in _MISSING_SPACE.finditer(block))
    if language == "en":
        stops.update(match.end() for match in _ENGLISH_ENDS.finditer(block))
    if language == "th":
        stops.update(match.start() for match in _THAI_END.finditer(block))
    # With no space on either side, a straight quotation mark opens the next sentence if none is open.
    marks = [match.start() for match in re.finditer('"', block)]
    openers = {mark for mark in marks[::2] if block[mark + 1 : mark + 2].isupper()}
    cuts = {tail.end() for stop in stops if (tail := _TAIL.match(block, stop))}
    return {cut - 1 if cut - 1 in openers else cut for cut in cuts}


def _false_cuts(block: str, language: str) -> set[int]:
    if language == "de":
        return {match.end() for match in _GERMAN_ORDINAL.finditer(block)}
    return {offset for match in _CITATION.finditer(block) for offset in range(match.start() + 1, match.end())}


def _is_boundary(before: str, after: str, cased: bool) -> bool:
    if not has_words(before) or not has_words(after):
        return False
    if after[0] in ",;:" or (cased and after.lstrip("([—–- ")[:1].islower() and not re.match(r"\w+[A-Z]", after)):
        return False
    if _ABBREVIATION.search(before) or (_SHORT_FORM.search(before) and re.match(r"[\[(]?\d", after)):
        return False
    if _INITIAL.search(before) and not re.match(_STARTER, after):
        return False
    return not (before.endswith(('?"', '!"', "?”", "!”")) and _ATTRIBUTION.match(after))


def _quotations(block: str) -> list[tuple[int, int]]:
    """The outermost quotations and brackets that close soon enough, as offsets of their two marks."""
    spans: list[tuple[int, int]] = []
    open_marks: dict[str, int] = {}
    for match in _MARK.finditer(block):
        mark, index = match[0], match.start()
        if mark == "’" and block[index + 1 : index + 2].isalnum():
            continue
        opens_word = (index == 0 or block[index - 1] in " ([—") and block[index + 1 : index + 2] != " "
        if mark in "«»":  # French sets them off with spaces, and German turns them round
            opens_word = opens_word and block[index + 1 : index + 2].isalnum()
        partner = next((opener for opener in open_marks if mark in _CLOSED_BY[opener]), None)
        if partner and not (mark in _CLOSED_BY and opens_word):
            opening = open_marks.pop(partner)
            if index - opening <= _LONGEST_QUOTATION:
                while spans and spans[-1][0] > opening:
                    spans.pop()
                spans.append((opening, index))
        elif mark in _CLOSED_BY and (mark not in '"»' or opens_word):
            open_marks[mark] = index
    return spans
