"""English words that point back.

They are quoted in messages, and place paragraph breaks. They find no fault, and choose and order nothing.
"""

import re
from dataclasses import dataclass
from typing import Literal

from cohorder.characters import without_quotations

_PRONOUNS = "he|she|they|his|her|their|its|these|those|this|that|both|neither|such|others|another|theirs|hers"
_CONNECTIVES = (
    "but|however|and|also|instead|yet|still|so|then|or|nor|therefore|thus|moreover|furthermore|nevertheless"
    "|nonetheless|meanwhile|besides|likewise|similarly|otherwise|consequently|additionally|plus|indeed|later"
    "|afterwards?|in addition(?! to)|as a result(?! of)|for (?:example|instance)|on the other hand|even so"
    "|in (?:fact|response(?! to)|contrast(?! to)|turn|other words)|at the (?:same )?time(?! of)|since then|after that"
)
_EVENTS = (
    "move|decision|announcement|remarks?|comments?|statement|latter|former(?= (?:is|was|has|had)\\b)|other|rest|two"
    "|pair|couple|same|change|news(?= came)|incident|idea|claims?|plan|proposal|measure|letter|reason|answer"
)
_OPENER = re.compile(
    rf"^[\"'“‘«„(\[ ]*(?:(?P<pronoun>{_PRONOUNS}|it)|(?P<connective>{_CONNECTIVES})"
    rf"|(?P<reference>the (?:{_EVENTS})))\b(?!-)",
    re.I,
)
_EMPTY_IT = re.compile(
    r"it(?: is| was|['’]s| has been| remains| seems| appears)(?: \w+){0,3} "
    r"(?:that|whether|if|to|how|why|what|unclear|believed|thought)\b",
    re.I,
)
_NAMES_A_TIME = re.compile(
    r"(?:this|later this|later in|so far) (?:week|month|year|morning|weekend|paper|article)\b", re.I
)
_OWN_REFERENT = re.compile(r" (?:of|to|by|that|from|for|on|between)\b")
_PERSONAL = re.compile(r"\b(?:he|she|his|her|him)\b", re.I)
_POSSIBLE_PERSON = re.compile(
    r"(?<=\w)\W+(?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)[A-Z]|\b(?:[Aa]n?|[Oo]ne|who)\b"
    r"|^(?!(?:In|On|At|When|After|Before|As|If|While|Asked|Now|Last|For|With|Once|Although|Though|Since|By)\b)[A-Z]"
    r"|\b[Tt]he \w*(?:man|er|or|ent|ist|girl|boy|judge|child|suspect|victim)\b"
)


@dataclass(frozen=True)
class Dependence:
    kind: Literal["pronoun", "connective", "reference", "quotation"]
    words: str = ""


def dependence(text: str) -> Dependence | None:
    """What, if anything, makes a sentence need its predecessor."""
    opener = _OPENER.match(text)
    if opener and not _stands_alone(opener, text):
        return Dependence(opener.lastgroup, opener[opener.lastgroup])  # type: ignore[arg-type,index]
    outside = without_quotations(text)
    if re.search(r"\S[\"”»]", outside) and not re.search(r"\d\"", outside):
        return Dependence("quotation")
    if outside != text and len(re.findall(r"\w+", outside)) == 0:
        return Dependence("quotation")
    pronoun = _PERSONAL.search(outside)
    if pronoun and not _POSSIBLE_PERSON.search(outside[: pronoun.start()].strip()):
        names_follow = outside == text and re.search(r", (?:[A-Z]|the )", outside[pronoun.end() :])
        return None if names_follow else Dependence("pronoun", pronoun[0])
    return None


def _stands_alone(opener: re.Match[str], text: str) -> bool:
    start = opener.start(opener.lastgroup or 0)
    if opener.lastgroup == "reference":
        return bool(_OWN_REFERENT.match(text, opener.end()))
    return bool(_EMPTY_IT.match(text, start) or _NAMES_A_TIME.match(text, start))
