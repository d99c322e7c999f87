"""An approximation of Dicomer's discourse roles (Lin et al. 2011), from explicit connectives alone.

The original runs a full discourse parser, which also finds the relations that no word marks.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from cohorder.analysis.words import terms
from cohorder.scoring.grids import transition_shares

_CONNECTIVES = {
    "Temporal": "after|afterwards?|before|then|when|until|later|earlier|previously|meanwhile|finally|once|next",
    "Contingency": "because|so|thus|therefore|hence|as a result|consequently|if|unless|since|accordingly",
    "Comparison": "but|however|although|though|yet|still|while|whereas|nevertheless|nonetheless|in contrast",
    "Expansion": "also|moreover|furthermore|in addition|for example|for instance|instead|indeed|in fact|^and|^or",
}
_CONNECTIVE = re.compile("|".join(rf"(?P<{sense}>\b(?:{words})\b)" for sense, words in _CONNECTIVES.items()), re.I)
_SUBORDINATING = re.compile(r"after|before|when|until|once|because|if|unless|since|although|though|while|whereas", re.I)
_ADVERBIAL = re.compile(r"also|however|then|later|therefore|thus|instead|meanwhile|still", re.I)


def discourse_role_features(sentences: Sequence[str]) -> dict[str, float]:
    columns: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))

    def mark(text: str, sentence: int, role: str) -> None:
        for term in terms(text, "en"):
            columns[term][sentence].add(role)

    for number, sentence in enumerate(sentences):
        is_linked = False
        for match in list(_CONNECTIVE.finditer(sentence))[:3]:
            sense, before, after = match.lastgroup, sentence[: match.start()], sentence[match.end() :]
            opens = not before.strip("\"“'( ")
            if opens and _SUBORDINATING.fullmatch(match[0]):  # "Although X, Y" holds both arguments
                after, _, before = after.partition(",")
            elif opens or _ADVERBIAL.fullmatch(match[0]):
                is_linked = True
                mark(sentence, number, f"{sense}.Arg2" if number else "Dangling")
                mark(sentences[number - 1] if number else "", number - 1, f"{sense}.Arg1")
                continue
            mark(before, number, f"{sense}.Arg1")
            mark(after, number, f"{sense}.Arg2")
        if not is_linked:
            mark(sentence, number, "NoRel")
    return transition_shares(list(columns.values()), len(sentences))
