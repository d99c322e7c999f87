"""What `summarize` and `order` say of their result on standard error."""

from cohorder.cli.terminal import say
from cohorder.output import wording
from cohorder.reporting import notice
from cohorder.results import Ordering, Summary


def comment_on(result: Summary | Ordering, format_name: str, explain: bool) -> None:
    if explain and format_name in ("text", "markdown"):
        from cohorder.output.text import explain_change

        say("\n" + explain_change(result.report))
    if len(result.sentences) == 1:
        notice("One sentence has no order, and no coherence to score.")
    elif result.report.after.transitions and (isinstance(result, Ordering) or explain):
        notice(wording.change_line(result))
