"""What stands on a page without being its prose: datelines, credits, captions and appeals to the reader."""

import re
from dataclasses import replace

from cohorder import limits
from cohorder.characters import has_words
from cohorder.document import Sentence

_DASH = r"(?: ?(?:[—–]|--) ?| [-_] )"
_SENTENCE_START = r"(?=[\"“']?[A-Z\d])"
_DATELINE = re.compile(
    rf"(?:(?:[A-Z][\w.'’]*,? ){{0,4}}(?:\d\d? )?\([A-Z][\w./& ]{{1,24}}\)(?:{_DASH}|: ?| (?=[A-Z]))"
    rf"|[A-Z][A-Z.'’]{{2,}}(?:,? [A-Z][\w.'’]*){{0,4}}{_DASH}"
    rf"|[A-Z][a-z]+(?: [A-Z][a-z]+)?, [A-Z][\w.]+(?: [A-Z][a-z]+)? [—–-] "
    rf"|[A-Z][a-z]+day, [A-Z][a-z]+ \d\d?, \d{{4}} ?(?=[A-Z])){_SENTENCE_START}"
)
_APPEAL = re.compile(
    r"\W*(?:please |you can |to )?(?:sign (?:up|in)|subscribe|click|tap here|follow (?:us|me|@|\w+ \w+ on)"
    r"|like us|log ?in|share (?:this|on|via|your)|read (?:more|next|also|on|the full)|see (?:also|more)"
    r"|watch (?:the video|now|live)|download (?:our|the)|get (?:our|the latest|breaking)|contact (?:us|the)"
    r"|email (?:us|this)|join (?:us|our|the conversation)|support (?:us|our)|donate|enable javascript"
    r"|scroll down|story continues|continue reading|skip to|learn more|listen (?:to|now)|check (?:out|back)"
    r"|for more (?:info\w*|news|on|stories)|thanks? (?:you )?for (?:reading|subscribing)|advertisement"
    r"|sponsored (?:content|links)|add a comment|leave a (?:comment|reply)|write to|stay tuned)\b"
    r"|\W*(?:related|more|read|watch|video|photos?|image|figure \d+|source|tags?|updated?|editor['’]s note"
    r"|correction|caption|credit|also on \w+)(?: \w+)? ?[:|]"
    r"|\W*(?:abonnez|inscrivez|cliquez|suscríb|haz clic|abonnieren sie|klicken sie|lire aussi|lesen sie auch)",
    re.I,
)
_TELLTALE = re.compile(
    r"all rights reserved|©|copyright \d|getty images|\bap photo|photo(?:graph)?(?: by| courtesy| credit|:)"
    r"|file photo|\bour newsletter|your (?:inbox|browser|e-?mail address|subscription)|click here|pic\.twitter"
    r"|(?:we|this site|this website) uses? cookies|contributed to this (?:report|story|article)|\(@\w+\)| \| "
    r"|\((?:additional )?reporting by|may not be published|enlarge this image|opens in new window"
    r"|(?:hide|toggle|image|media) caption|image copyright|^https?://\S+$|^\S+@\S+$"
    r"|this (?:story|article|post) (?:has been|was (?:updated|first|originally)|originally|first appeared)"
    r"|\bcrawls? (?:data|of|was|were)\b|web crawl|wayback machine|broken links on the web"
    r"|\((?:associated press|reuters|ap|afp|photo\b[^)]{0,60})\)$|reuters/|\(pictured|\w, (?:left|center), \w+s "
)
_BYLINE = re.compile(r"(?:By|BY) (?:[A-Z][\w.'’-]*,? (?:and )?){1,6}[A-Z][\w'’-]*\.?$")


def without_dateline(sentence: Sentence) -> Sentence:
    """The sentence after `LEEDS (Wire) - `, with offsets to match."""
    match = _DATELINE.match(sentence.text[:120])
    if not match:
        return sentence
    return replace(sentence, text=sentence.text[match.end() :], start=sentence.start + match.end())


def is_furniture(sentence: Sentence) -> bool:
    text = sentence.text
    if sentence.kind == "heading" or len(text) > limits.SENTENCE_CHARACTERS or not has_words(text):
        return True
    is_quoted = text[0] in '"“'
    return bool((not is_quoted and _is_appeal(text)) or _TELLTALE.search(text.lower()) or _BYLINE.match(text))


def _is_appeal(text: str) -> bool:
    match = _APPEAL.match(text)
    # "Click rates fell" and "Loading was halted" are statements that open with the same words.
    return bool(match) and not re.search(r"\b(?:was|were|had|has|said|fell|rose)\b", text[: match.end() + 20])  # type: ignore[union-attr]
