"""The download command."""

from typing import Annotated, Any

import typer

from cohorder.cli import shared
from cohorder.cli.destination import deliver
from cohorder.cli.terminal import reporting


@shared.takes(shared.QUIET)
def download(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME...]",
            help="base, small, large, flow, multilingual, minilm, albert, entailment or spacy; all by default.",
        ),
    ] = None,
    **given: Any,
) -> None:
    """Fetch and verify models, for a machine that will be offline.

    \b
    cohorder download
    cohorder download base flow
    """
    from cohorder.output.text import aligned
    from cohorder.resources.download import fetch

    with reporting(given["quiet"]):
        fetched = fetch(names or ())
    rows = [(name, f"{size / 1e6:,.0f} MB", str(folder)) for name, size, folder in fetched]
    deliver("\n".join(aligned(rows)) + "\n", None)
