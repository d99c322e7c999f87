"""The evaluate commands."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cohorder.cli import shared
from cohorder.cli.destination import check_output, choose_format, deliver
from cohorder.cli.help import GroupedCommand
from cohorder.cli.terminal import reporting
from cohorder.options import EXTRACTORS, ORDERS, PRESETS, Options

if TYPE_CHECKING:
    from cohorder.evaluation.findings import Findings

app = typer.Typer(
    help="Measure an orderer, a summarizer or the scores on reference data.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Data = Annotated[
    Path, typer.Argument(metavar="DATA.jsonl", help="Reference data; docs/evaluation.md gives the rows' form.")
]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Use a fixed random sample of this many rows.")]
Against = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Compare, by a paired bootstrap, with this order, preset, extractor or model."),
]


@app.command(cls=GroupedCommand)
@shared.takes(shared.RESPECTING, shared.ORDERING, shared.TABULATING, shared.RUNNING)
def order(
    data: Data,
    against: Against = None,
    first: Annotated[int | None, typer.Option(min=2, metavar="N", help="Use each text's first N sentences.")] = None,
    limit: Limit = None,
    **given: Any,
) -> None:
    """Shuffle well-ordered texts, and measure how well an orderer restores them.

    \b
    cohorder evaluate order val.jsonl --model my-model --against base
    cohorder evaluate order clusters.jsonl --against place
    """
    options, rival = shared.options_from(given), _rival(against, given)
    with reporting(given["quiet"]):
        from cohorder.evaluation.orders import evaluate_orders, load_problems

        _present(
            lambda: evaluate_orders(load_problems(data, options, first=first, limit=limit), options, rival), data, given
        )


@app.command(cls=GroupedCommand)
@shared.takes(shared.EXTRACTING, shared.ORDERING, shared.SCORING, shared.TABULATING, shared.RUNNING)
def summarize(data: Data, against: Against = None, limit: Limit = None, **given: Any) -> None:
    """Report ROUGE, both scores and, for labelled rows, the faults a summary.

    \b
    cohorder evaluate summarize clusters.jsonl --against sumy-lexrank
    cohorder evaluate summarize clusters.jsonl --language en --metric coherence
    """
    options, rival = shared.options_from(given), _rival(against, given)
    with reporting(given["quiet"]):
        from cohorder.evaluation.summaries import evaluate_summaries, load_clusters

        _present(lambda: evaluate_summaries(load_clusters(data, options, limit=limit), options, rival), data, given)


@app.command(cls=GroupedCommand)
@shared.takes(shared.SCORING, shared.TABULATING, shared.RUNNING)
def score(data: Data, limit: Limit = None, **given: Any) -> None:
    """Compare the scores with readers' ratings or, for rows without one, texts with their shuffles.

    \b
    cohorder evaluate score ratings.jsonl --metric entity-graph
    """
    options = shared.options_from(given)
    with reporting(given["quiet"]):
        from cohorder.evaluation.scores import evaluate_scores, load_rated

        _present(lambda: evaluate_scores(load_rated(data, options, limit=limit), options), data, given)


def _rival(name: str | None, given: dict[str, Any]) -> Options | None:
    """The same options, but for the extractor, or for everything that chooses the orderer."""
    if name is None:
        return None
    if name in EXTRACTORS:
        return shared.options_from(given, extractor=name)
    others = {key: value for key, value in given.items() if key not in {each.name for each in shared.ORDERING}}
    return shared.options_from(
        others, **{"order" if name in ORDERS else "preset" if name in PRESETS else "model": name}
    )


def _present(measure: "Callable[[], Findings]", data: Path, given: dict[str, Any]) -> None:
    from cohorder.output import json, markdown, text

    check_output(given["output"], [data])
    format_name = choose_format(given["format"], given["output"])
    findings = measure()
    if format_name == "json":
        rendered = json.json_line(findings.to_dict())
    elif format_name == "markdown":
        rendered = markdown.table(findings.table()) + "\n"
    else:
        rendered = "\n".join([*text.aligned(findings.table()), findings.signature]) + "\n"
    deliver(rendered, given["output"])
