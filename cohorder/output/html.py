"""One self-contained page, with no script and no outside request."""

import re
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt

from cohorder.characters import printable
from cohorder.output import Result, briefing, wording
from cohorder.reading.formats.markdown import front_matter
from cohorder.results import GOOD, POOR, Digest, Ordering, Score, Summary, Transition

_COLOURS = 8


@dataclass(frozen=True)
class Card:
    """A sentence, cut into (text, colour of its entity chain or None), with the step that leads to it."""

    pieces: list[tuple[str, int | None]]
    step: Transition | None
    strength: float | None
    causes: tuple[str, ...]


def render(result: Result) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(cards=cards, chain_colours=chain_colours, wording=wording, GOOD=GOOD, POOR=POOR)
    environment.globals.update(paragraphs=briefing.paragraphs, from_markdown=from_markdown)
    template, values = _page(result)
    return printable(environment.get_template(template).render(values)) + "\n"


def _page(result: Result) -> tuple[str, dict[str, object]]:
    if isinstance(result, Summary):
        return "summary.html", {"briefing": briefing.of_summary(result)}
    if isinstance(result, Digest):
        title, byline = briefing.digest_heading(result)
        stories = list(map(briefing.of_story, result.stories))
        return "digest.html", {"title": title, "byline": byline or briefing.NOTHING_NEW, "briefings": stories}
    if isinstance(result, Ordering):
        return "change.html", {"result": result}
    return "scores.html", {"scores": list(result)}


def from_markdown(markdown: str) -> str:
    """Raw HTML stays text, and an image becomes a link, so that the page runs and fetches nothing."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
    return parser.render(markdown[front_matter(markdown)[1] :])


def chain_colours(score: Score) -> dict[str, int]:
    return {entity: colour for colour, entity in enumerate(list(score.chains)[:_COLOURS])}


def cards(score: Score, colours: dict[str, int]) -> list[Card]:
    steps = {step.sentence: step for step in score.transitions}
    made = []
    for index, sentence in enumerate(score.sentences):
        step = steps.get(index)
        link = step if index else score.opening
        strength = link.flow if link and link.flow is not None else step.similarity if step else None
        made.append(Card(_pieces(sentence.text, colours), step, strength, link.causes if link else ()))
    return made


def _pieces(text: str, colours: dict[str, int]) -> list[tuple[str, int | None]]:
    if not colours:
        return [(text, None)]
    entities = sorted(colours, key=len, reverse=True)
    # Chains are keyed by lemma, so a plural ending belongs to the match.
    pattern = "|".join(
        rf"\b({re.escape(entity.removesuffix('y'))}{'(?:y|ies)' * entity.endswith('y')}(?:e?s)?)\b"
        for entity in entities
    )
    pieces: list[tuple[str, int | None]] = []
    end = 0
    for match in re.finditer(pattern, text, re.I):
        pieces += [(text[end : match.start()], None), (match[0], colours[entities[(match.lastindex or 1) - 1]])]
        end = match.end()
    return [*pieces, (text[end:], None)]
