"""SubRip and WebVTT subtitles as running prose, with a paragraph for each speaker's turn."""

import html
import re

from cohorder.reading.blocks import ends_sentence
from cohorder.reading.formats import Content

_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]{1,80})>")
_MARKUP = re.compile(r"</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,80}\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫ ]+")
_NEW_TURN = re.compile(r"(?:>>|[-–]) ?(?=\D)")


def read_subtitles(text: str) -> Content:
    turns: list[list[str]] = [[]]
    last_line = speaker = ""
    for cue in re.split(r"\n{2,}|\n\s+\n(?=\d)", "\n".join(text.splitlines())):
        _, arrow, rest = cue.partition("-->")
        for marked in rest.split("\n")[1:] if arrow else []:
            line = html.unescape(_MARKUP.sub("", marked)).strip()
            # Captions that roll show each line twice; "Yes." may really be said twice.
            is_echo = line == last_line and not (ends_sentence(line) and len(line.split()) <= 3)
            if not line or is_echo or _SOUND.fullmatch(line):
                continue
            last_line = line
            if (voice := _VOICE.search(marked)) and voice[1] != speaker:
                speaker = voice[1]
                turns.append([f"{speaker}:"])
            elif dash := _NEW_TURN.match(line):
                turns.append([])
                line = line[dash.end() :]
            turns[-1].append(line)
    content = Content()
    for turn in turns:
        content.add(" ".join(turn))
    return content
