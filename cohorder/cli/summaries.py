"""The commands summarize and digest."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cohorder.cli import shared
from cohorder.cli.comments import comment_on
from cohorder.cli.destination import deliver, is_terminal
from cohorder.cli.terminal import reporting
from cohorder.options import Options
from cohorder.output import render, wording
from cohorder.reporting import notice
from cohorder.results import Digest, Summary

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.", readable=False)
]
_GROUPS = (
    shared.EXTRACTING, shared.DATING, shared.BRIEFING, shared.WRITING, shared.EXPLAINING, shared.ORDERING,
    shared.SCORING, shared.RUNNING,
)  # fmt: skip


@shared.takes(*_GROUPS)
def summarize(paths: Paths, **given: Any) -> None:
    """Write one summary of all the documents.

    \b
    cohorder summarize articles/ --words 150 --cite
    cohorder summarize articles/ --timeline -o briefing.html
    cohorder summarize today/ --known yesterday/
    cohorder summarize report.pdf --query "what caused the flood?"
    """
    known = given["known"] or []
    options, format_name = shared.settings(given, [*paths, *known], has_one_page=not given["each"])
    with reporting(given["quiet"]):
        if options.each:
            from cohorder.pipeline.digest import digest_sources

            _deliver_digest(digest_sources(paths, known, options), format_name, given)
        else:
            from cohorder.pipeline.summarize import summarize_sources

            _deliver_summary(summarize_sources(paths, known, options), format_name, options, given)


@shared.takes(*_GROUPS)
def digest(paths: Paths, **given: Any) -> None:
    """Find the stories in a mixed folder, and summarize each under a headline.

    \b
    cohorder digest inbox/ -o digest.html
    cohorder digest inbox/ --since 2025-06-01 --known last-digest.md
    """
    known = given["known"] or []
    options, format_name = shared.settings(given, [*paths, *known], has_one_page=False)
    with reporting(given["quiet"]):
        from cohorder.pipeline.digest import digest_sources, for_stories

        _deliver_digest(digest_sources(paths, known, for_stories(options)), format_name, given)


def _deliver_summary(summary: Summary, format_name: str, options: Options, given: dict[str, Any]) -> None:
    from cohorder.pipeline.telling import lacks_voice

    is_bare = _write(summary, format_name, given["output"]) and not (options.cite or options.timeline)
    if summary.nothing_new:
        notice(_why_nothing_is_new(bool(summary.coverage and summary.coverage.read)))
        return
    comment_on(summary, format_name, given["explain"])
    if is_bare and summary.runs_for_days and any(each.times for each in summary.sentences):
        notice('Words such as "today" and "on Monday" mean the days of different reports. --timeline dates them.')
    if is_bare and lacks_voice(summary):
        notice("Some sentences do not say who is speaking. --cite does, and so do Markdown and HTML.")
    notice("\n".join(wording.closing_lines(summary)))


def _deliver_digest(result: Digest, format_name: str, given: dict[str, Any]) -> None:
    _write(result, format_name, given["output"])
    for story in result.stories if given["explain"] else ():
        if story.summary.sentences:
            comment_on(story.summary, format_name, explain=True)
    notice(_why_nothing_is_new(bool(result.stories)) if result.nothing_new else wording.digest_line(result))


def _write(result: Summary | Digest, format_name: str, output: Path | None) -> bool:
    """Returns whether it went out as plain text, for a program."""
    if format_name == "text" and is_terminal(output):
        from cohorder.output import text

        deliver(text.render(result, for_reader=True), output)
        return False
    deliver(render(result, format_name), output)
    return format_name == "text"


def _why_nothing_is_new(has_documents: bool) -> str:
    return (
        f"Nothing is new: {'all that the documents tell is known' if has_documents else 'no document has those dates'}."
    )
