"""Plain text: one sentence a line, or aligned figures."""

import io
import shutil
from collections.abc import Sequence

from cohorder.characters import one_line
from cohorder.output import Result, briefing, wording
from cohorder.pipeline.telling import summary_text
from cohorder.results import Digest, Ordering, Report, Score, Story, Summary


def render(result: Result, *, for_reader: bool = False) -> str:
    """`for_reader` adds the dates and speakers that a program gets only by asking."""
    if isinstance(result, Summary):
        lines = _summary(result, for_reader)
    elif isinstance(result, Digest):
        lines = [line for story in result.stories for line in ["", *_story(story, for_reader or result.each)]][1:]
    elif isinstance(result, Ordering):
        lines = [one_line(sentence.text) for sentence in result.sentences]
    else:
        lines = _scores(result)
    return "".join(f"{line}\n" for line in lines)


def _summary(summary: Summary, for_reader: bool) -> list[str]:
    cited = [f"[{number}] {line}" for number, line in enumerate(wording.references(summary), 1)]
    told = summary_text(summary, for_reader=for_reader).split("\n") if summary.sentences else []
    return [*map(one_line, told), *([""] if cited else []), *cited]


def _story(story: Story, for_reader: bool) -> list[str]:
    facts = "; ".join(briefing.story_facts(story))
    heading = briefing.story_title(story) + (f" ({facts})" if facts else "")
    return [heading, *(_summary(story.summary, for_reader) or [briefing.remark(story.summary)])]


def _scores(scores: Sequence[Score]) -> list[str]:
    if len(scores) == 1:
        values, band = scores[0].scores.to_dict().items(), scores[0].band
        rows = [(name, wording.figure(value), f"({wording.MEANINGS[name]})") for name, value in values]
        lines = aligned([*rows, ("band", band, f"({wording.BANDS[band]})")] if band else rows)
    else:
        lines = [*aligned(wording.score_rows(list(scores))), "", wording.legend(scores[0])]
    for score in scores:
        if details := _details(score):
            lines += ["", *([one_line(score.source or "")] if len(scores) > 1 else []), *details]
    return [*lines, "", wording.NO_PROOF] if any(score.excerpts for score in scores) else lines


def _details(score: Score) -> list[str]:
    lines = [explain_score(score)] if score.explained else []
    if score.explained and score.excerpts:
        ratios = {"sentence": 3, "source": 1, "its nearest sentence": 3}
        lines.append(_table(wording.SUPPORT_HEADER, wording.support_rows(score), ratios).removesuffix("\n"))
    lines += [*map(wording.fault_line, score.faults), *([wording.support_line(score)] if score.excerpts else [])]
    return "\n".join(lines).rstrip().splitlines()


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def explain_score(score: Score) -> str:
    links = wording.weakest_links(score)
    verdict = ["Weakest links:", *(f"  {link}" for link in links)] if links else ["No weak link was found."]
    table = _table(
        wording.STEP_HEADER, wording.step_rows(score), ratios={"sentence": 5, "shared names": 2, "why it is weak": 3}
    )
    return table + ("\n".join(verdict) + "\n" if score.flow is not None else "")


def explain_change(report: Report) -> str:
    fitness = _table(wording.FITNESS_HEADER, wording.fitness_rows(report), ratios={}) if report.fitness else ""
    note = wording.fitness_note(report)
    return explain_score(report.after) + fitness + (f"{note}\n" if note else "")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], ratios: dict[str, int]) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, expand=bool(ratios), pad_edge=False, collapse_padding=True, show_edge=False)
    for title in header:
        table.add_column(title, ratio=ratios.get(title), overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))  # Text, so that brackets are not read as markup
    buffer = io.StringIO()
    Console(file=buffer, width=min(max(shutil.get_terminal_size((110, 24)).columns, 70), 150), color_system=None).print(
        table
    )
    return "".join(line.rstrip() + "\n" for line in buffer.getvalue().splitlines()) + "\n"
