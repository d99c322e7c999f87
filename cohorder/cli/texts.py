"""The commands order and score."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cohorder.characters import one_line
from cohorder.cli import shared
from cohorder.cli.comments import comment_on
from cohorder.cli.destination import check_rewrite, choose_format, deliver, is_among
from cohorder.cli.terminal import reporting, say
from cohorder.errors import OptionError
from cohorder.output import render, wording
from cohorder.output.gate import Gate
from cohorder.reporting import notice

_STANDARD_INPUT = Path("-")


@shared.takes(
    shared.MOVING,
    shared.RESPECTING,
    shared.WRITING,
    shared.EXPLAINING,
    shared.ORDERING,
    shared.SCORING,
    shared.LINES,
    shared.RUNNING,
)
def order(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The text; standard input by default.", readable=False)
    ] = None,
    sources: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Where the sentences came from; repeatable.", rich_help_panel="Sources"),
    ] = None,
    **given: Any,
) -> None:
    """Put a text's sentences in the order that reads best.

    \b
    cohorder order answer.md --if-better
    cohorder order --ga < summary.txt
    cohorder order summary.txt --sources articles/ --if-better
    other-summarizer | cohorder order --lines --format json
    """
    if file in (None, _STANDARD_INPUT) and sys.stdin is not None and sys.stdin.isatty():
        say(f"{context.get_usage()}\nGive a FILE, or pipe text in. `cohorder order --help` has examples.")
        raise typer.Exit(2)
    options, format_name = shared.settings(given, sources or [])
    file, output = file or _STANDARD_INPUT, given["output"]
    with reporting(given["quiet"]):
        from cohorder.pipeline.order import order_texts
        from cohorder.pipeline.texts import read_text
        from cohorder.reading.sources import read_corpus

        text = read_text(file, options, read_corpus(sources, options) if sources else None)
        if text.layout and text.layout.is_given:
            format_name = choose_format(given["format"], output, default="markdown")
        [ordering] = order_texts([text], options)
        rendered = render(ordering, format_name)
        if is_among(output, [file]):
            check_rewrite(output, options.encoding, rendered)
        deliver(rendered, output)
        comment_on(ordering, format_name, given["explain"])
        for line in wording.order_lines(ordering, options):
            notice(line)


@shared.takes(shared.GATING, shared.WRITING, shared.EXPLAINING, shared.SCORING, shared.LINES, shared.RUNNING)
def score(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Texts, or - for standard input.", readable=False)
    ],
    sources: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Find each sentence's support here; repeatable.", rich_help_panel="Sources"),
    ] = None,
    **given: Any,
) -> None:
    """Score how well each text reads, and say what is wrong with it.

    \b
    cohorder score summary.txt --explain
    cohorder score drafts/*.txt --fail-under flow=0.5 --fail-on loop
    cohorder score summary.txt --sources articles/ --fail-on unsupported
    """
    gate = Gate.of(given["fail_under"] or (), given["fail_on"] or ())
    if "unsupported" in gate.kinds and not sources:
        raise OptionError("--fail-on unsupported needs --sources.")
    metrics = [*(given["metric"] or ()), *gate.metrics]
    options, format_name = shared.settings(given | {"metric": metrics}, [*files, *(sources or ())])
    with reporting(given["quiet"]):
        from cohorder.pipeline.score import score_texts
        from cohorder.pipeline.texts import read_text
        from cohorder.reading.sources import read_corpus

        corpus = read_corpus(sources, options) if sources else None
        scores = score_texts([read_text(file, options, corpus) for file in dict.fromkeys(files)], options)
        for each in scores:
            if not each.transitions:
                amount = ("no prose", "only one sentence", "only one sentence under each heading")
                notice(f"{each.source} has {amount[min(len(each.sentences), 2)]}, so it has no transition to score.")
    deliver(render(scores, format_name), given["output"])
    if failures := [f"{each.source}: {failure}" for each in scores for failure in gate.failures(each)]:
        say("\n".join(map(one_line, failures)))
        raise typer.Exit(1)
