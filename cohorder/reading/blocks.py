"""Normalised text: clean characters, one block (paragraph, heading, list item) to a line."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from cohorder.characters import CLOSERS, CONTROL, ESCAPE_SEQUENCE, STOPS, UNSPACED, composed

BULLET = re.compile(r"(?:[*+•◦▪■●‣·–-]|\(?\d{1,2}[.)]) (?=\S)")
# Any other way of counting steps: "Step 2", "b)", "B.", "2、" or a keycap.
ENUMERATOR = re.compile(r"(?:Step|Phase|Day|Week) \d|\(?[A-Za-z][.)] |\(?\d{1,2}(?:[.)] |、|\ufe0f?\u20e3)")
EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# What may cling to a full stop: a chat model's citation or emoji; [12] or [citation needed]; a raised figure, or one
# that has lost its height.
NOTE_MARK = (
    rf" \[\d{{1,3}}\]| ?\[\d{{1,3}}[,–-][\d, –-]{{1,12}}\]| \([\w.-]{{1,30}}\.[a-z]{{2,6}}\)| ?【[^】]{{1,30}}】"
    rf"| ?[{EMOJI}][\ufe0f\u200d]*|"
    r"\[(?:\w{1,3}|[a-z\d][\w ,–-]{2,24}\??)\]|[⁰¹²³⁴-⁹]+(?:,[⁰¹²³⁴-⁹]+)*"
    r"|(?<=[A-Za-z]{3}\.|\w\w[)%]\.|\W\d%\.)(?<![Ff]ig\.|[Vv]ol\.|[Aa]rt\.|[Ss]ec\.|Nos\.)"
    r"\d{1,3}(?:[,–-]\d{1,3}){0,5}(?= [A-Z“\"]|$)"
)
ENDS_SENTENCE = re.compile(rf"[{STOPS}][{CLOSERS} ]{{0,4}}(?:{NOTE_MARK}){{0,6}}$")

_LINE_BREAK = re.compile(r"\r\r?\n|[\r\x0b\x85\u2028]")
_INVISIBLE = re.compile(r"\xad\n?|[\u200b\u2060\ufeff]")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_RULE = re.compile(r"[-=_*~#]{3,}")
_UNFINISHED = re.compile(
    r"(?:[,;(—-]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|that|as|is|was|said|told"
    r"|Mr\.?|Mrs\.?|Ms\.?|Dr\.?|Prof\.|St\.|Gen\.|Gov\.|Sen\.|Rep\.))$"
)
_STARTER = re.compile(r"[\"“]?(?:The|An?|He|She|It|They|We|This|There|In|On|But|After|At)\b")
_WIDEST_WRAP = 135
_USUAL_WRAP = 60


def normalise(text: str) -> str:
    """Compose accents, drop control codes, and join wrapped lines. Blocks end in a blank line."""
    text = _LINE_BREAK.sub("\n", ESCAPE_SEQUENCE.sub("", text))
    text = text.replace("\f", "\n\n").replace("\u2029", "\n\n")
    text = CONTROL.sub("", _INVISIBLE.sub("", text))
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    lines = [" ".join(line.split()) for line in composed(text).split("\n")]
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    width = _wrap_width(lines)
    return "\n\n".join(_blocks(lines, width))


def ends_sentence(text: str) -> bool:
    return bool(ENDS_SENTENCE.search(text[-60:]))


def _wrap_width(lines: list[str]) -> int | None:
    """The column at which the text was wrapped, judged by lines that break mid-sentence."""
    broken = sorted(
        len(line)
        for line, following in pairwise(lines)
        if line
        and following
        and not ends_sentence(line)
        and (following[0].islower() or UNSPACED.match(following) or len(line) >= _USUAL_WRAP)
        and len(line) <= _WIDEST_WRAP
    )
    return broken[len(broken) * 3 // 4] if broken else None


def _blocks(lines: list[str], width: int | None) -> Iterator[str]:
    parts: list[str] = []
    for line, following in pairwise([*lines, ""]):
        if not line:
            continue
        parts.append(line)
        if following and _continues(line, following, width):
            tight = re.search(r"\S[-—]$", line[-2:]) or (UNSPACED.match(line[-1]) and UNSPACED.match(following))
            parts.append("" if tight else " ")
        else:
            yield "".join(parts)
            parts = []


def _continues(line: str, following: str, width: int | None) -> bool:
    """Whether the break after `line` is only wrapping."""
    full = width is not None and 0.85 * width <= len(line) + len(following.split(" ", 1)[0][:20]) + 1
    full = full and len(line) <= _WIDEST_WRAP
    unfinished = bool(_UNFINISHED.search(line[-12:]))
    if BULLET.match(following):
        number_in_prose = following[0].isdigit() and not BULLET.match(line) and not following.startswith("1")
        return number_in_prose and (unfinished or full) and not ends_sentence(line)
    if unfinished:
        return True
    if ends_sentence(line):
        return full and not BULLET.match(line)
    return following[0].islower() or (full and not _STARTER.match(following))
