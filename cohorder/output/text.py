"""Plain text: one sentence a line, or aligned figures."""

import io
import shutil
from collections.abc import Sequence

from cohorder.characters import one_line
from cohorder.output import Result, wording
from cohorder.results import Ordering, Report, Score, Summary


def render(result: Result) -> str:
    if isinstance(result, Summary):
        cited = [f"[{number}] {line}" for number, line in enumerate(wording.references(result), 1)]
        lines = [*map(one_line, result.text.split("\n")), *([""] if cited else []), *cited]
    elif isinstance(result, Ordering):
        lines = [one_line(sentence.text) for sentence in result.sentences]
    elif len(result) == 1:
        values = result[0].scores.to_dict().items()
        lines = aligned([(name, wording.figure(value), f"({wording.MEANINGS[name]})") for name, value in values])
    else:
        lines = [*aligned(wording.score_rows(list(result))), "", wording.legend(result[0])]
    if not isinstance(result, Summary | Ordering):
        named = len(result) > 1
        lines += [
            f"\n{one_line(each.source or '') + chr(10) if named else ''}{explain_score(each)}".rstrip()
            for each in result
            if each.explained
        ]
    return "\n".join(lines) + "\n"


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
