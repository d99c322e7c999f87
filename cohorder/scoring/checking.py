"""Names and figures that a sentence has and its sources lack, or have only on another matter."""

import re
from dataclasses import dataclass
from functools import cache, partial

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.mentions import Mentions, stands_for
from cohorder.analysis.parsing import pipeline_name
from cohorder.analysis.particulars import Particular, particulars
from cohorder.document import Corpus
from cohorder.scoring.support import DRAWN_ON, Match

# A logistic regression over `Check.signals`, and the log odds that it must reach. benchmarks/support.py fits them.
WEIGHTS = {"rival": 0.8, "own": -1.2, "closeness": -1.6, "drawn_on": -0.5, "is_name": -0.2, "constant": 1.4}
MISPLACED = 1.2
# An article seldom names its own publisher, so a credit cannot be checked.
_CREDIT_BEFORE = re.compile(r"\b(?:reports|notes|explains|per|via|tells?|according to)(?: the)? $", re.I)
_CREDIT_AFTER = re.compile(r"(?:\.com| ?\d+)? (?:reports?|notes|explains|adds)\b")
_SAME_PLACE = 1.0


@dataclass(frozen=True)
class Check:
    """Of one name or figure. `rival` is what the sentence's support has in the same place, if anything.

    `signals`: how well a rival fits the words around it, and how well its own mentions do; how like the sentence the
    nearest one that mentions it is, against the nearest of all; and whether that is among the first few.
    """

    text: str
    is_in_sources: bool
    rival: str | None
    signals: dict[str, float]

    @property
    def odds_of_misplacement(self) -> float:
        return sum(WEIGHTS[name] * signal for name, signal in self.signals.items())

    @property
    def has_failed(self) -> bool:
        return not self.is_in_sources or self.odds_of_misplacement > MISPLACED


class Checker:
    def __init__(self, corpus: Corpus, analyser: Analyser) -> None:
        self.analyser, self.mentions = analyser, Mentions(corpus.documents, analyser.language)
        self._in_source = cache(partial(particulars, language=analyser.language))

    def checks(self, text: str, match: Match) -> list[Check]:
        language = self.analyser.language
        own = particulars(text, language, self.analyser.names([text])[0] if pipeline_name(language) else frozenset())
        theirs = [self._in_source(each.text) for each in match.nearest]
        unused = [each for row in theirs[:DRAWN_ON] for each in row if not any(stands_for(mine, each) for mine in own)]
        found = []
        for particular in [] if match.is_copy else filter(partial(_can_be_checked, text), own):
            mentions = [(rank, each) for rank, row in enumerate(theirs) for each in row if stands_for(particular, each)]
            rival = max((each for each in unused if each.kind == particular.kind), key=particular.company, default=None)
            signals = {
                "rival": particular.company(rival) if rival else 0.0,
                "own": max((particular.company(each) for _, each in mentions), default=0.0),
                "closeness": match.fits[mentions[0][0]] / max(match.fits[0], 0.01) if mentions else 0.0,
                "drawn_on": float(bool(mentions) and mentions[0][0] < DRAWN_ON),
                "is_name": float(particular.kind == "name"),
                "constant": 1.0,
            }
            in_its_place = rival.text if rival and signals["rival"] >= _SAME_PLACE else None
            found.append(Check(particular.text, particular in self.mentions, in_its_place, signals))
        return found


def _can_be_checked(text: str, particular: Particular) -> bool:
    start, end = particular.span
    if particular.kind == "name":
        return not (_CREDIT_BEFORE.search(text, 0, start) or _CREDIT_AFTER.match(text, end))
    # "Hundreds" is no figure, and "one" is seldom a count.
    return particular.value >= 0 and particular.text.lower() != "one"
