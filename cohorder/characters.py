"""Character classes shared by reading, analysis and output."""

import re
import unicodedata

STOPS = ".!?…。！？؟۔।॥\u037e"
CLOSERS = "\"'”’»«“)\\]）」』"
OPENERS = "\"'“‘«„(\\[（「『¿¡"
THAI = "\u0e01-\u0e4e"
HAN_AND_KANA = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f"

UNSPACED = re.compile(f"[{HAN_AND_KANA}\u3001-\u303f\uff01-\uff65]")
ESCAPE_SEQUENCE = re.compile(
    r"\x1b[\]PX^_][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]{0,40}[ -/]{0,4}[@-~]"
)
# Control codes but tab and line feed, overrides of text direction, and lone surrogates.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_HEAP_OF_MARKS = re.compile(r"([^\0-\x7f\w\s]{100})")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”\"]*[”\"]|«[^»]*»|„[^“”]*[“”]")
_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]~|$]|^[#+=-]|:(?=[a-z0-9_+-]+:)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_RUNS_ON = re.compile(f"{UNSPACED.pattern}|[{THAI}]")
_UNSPACED_WORD = re.compile(f"[{HAN_AND_KANA}]{{1,2}}|[{THAI}]{{1,4}}|[^\\W{HAN_AND_KANA}{THAI}]+")


def printable(text: str) -> str:
    """`text` without anything that a terminal would obey."""
    return CONTROL.sub("", ESCAPE_SEQUENCE.sub("", text))


def composed(text: str) -> str:
    """Accents joined to their letters. A heap of marks is done in parts, as sorting it takes quadratic time."""
    return "".join(unicodedata.normalize("NFC", part) for part in _HEAP_OF_MARKS.split(text))


def plain(text: str) -> str:
    """A sentence as the models read it: one line, composed, without control codes."""
    return " ".join(composed(printable(" ".join(text.split()))).replace("\ufeff", "").split())


def untokenised(text: str) -> str:
    """Other systems' summaries often come with a space before each mark, which our models never saw."""
    return re.sub(r" (?=[,.;:!?%)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ", "", text)


def start_of(text: str) -> str:
    """Enough of a sentence for a message to name it by."""
    start = " ".join(text.split()[:6])[:50]
    return text if start == text else f"{start.rstrip(',;:')}…"


def one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()))


def escape_markdown(text: str) -> str:
    escaped = _MARKDOWN_MARK.sub(r"\\\g<0>", one_line(text).strip())
    escaped = re.sub(r"[<>]|&(?=#?\w+;)", lambda match: _ENTITIES[match[0]], escaped)
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def count_words(text: str) -> int:
    """Runs of non-space characters; in Chinese and Japanese, two characters make a word, and in Thai four."""
    runs = text.split()
    if text.isascii() or not _RUNS_ON.search(text):
        return len(runs)
    return sum(max(1, len(_UNSPACED_WORD.findall(run))) if _RUNS_ON.search(run) else 1 for run in runs)


def without_quotations(text: str) -> str:
    """`text` with each whole quotation blanked out, so that offsets still hold."""
    return _QUOTED.sub(lambda match: " " * len(match[0]), text)


def leaves_quotation_open(text: str) -> bool:
    return bool(re.search(r"(?:^|[ (:])[\"“«„]\S", without_quotations(text)))


def closes_earlier_quotation(text: str) -> bool:
    return bool(re.search(r"[^\s\d][\"”»](?!\w)", without_quotations(text)))
