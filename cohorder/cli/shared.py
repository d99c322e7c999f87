"""Options that several commands take, declared once.

A command lists the groups that it wants with `takes`; their values reach it together, as `**given`.
"""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from cohorder import options as known
from cohorder.cli.destination import check_output, choose_format
from cohorder.errors import OptionError
from cohorder.options import OPTION_NAMES, Options
from cohorder.output import FORMATS

Command = TypeVar("Command", bound=Callable[..., None])
Group = Sequence[inspect.Parameter]


def option(
    name: str,
    kind: Any,
    text: str,
    metavar: str | None = None,
    *flags: str,
    choices: Sequence[str] = (),
    within: tuple[int, int] | None = None,
) -> inspect.Parameter:
    def check(value: Any) -> Any:
        if choices and name == "format" and value is not None and value not in choices:
            raise typer.BadParameter(f"choose from {', '.join(choices)}.")
        return value

    declared = typer.Option(
        *(flags or [f"--{name.replace('_', '-')}"]),
        help=f"{text} One of: {', '.join(choices)}." if choices else text,
        metavar=metavar,
        callback=check,
        autocompletion=(lambda: list(choices)) if choices else None,
        min=within and within[0],
        max=within and within[1],
    )
    annotation: Any = Annotated[bool if kind is bool else kind | None, declared]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=False if kind is bool else None, annotation=annotation
    )


def group(heading: str, *parameters: inspect.Parameter) -> Group:
    """Options that --help lists under one heading."""
    for parameter in parameters:
        parameter.annotation.__metadata__[0].rich_help_panel = heading
    return parameters


def takes(*groups: Group) -> Callable[[Command], Command]:
    def extend(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        added = [parameter for group in groups for parameter in group]
        command.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in own + added}
        return command

    return extend


def options_from(given: dict[str, Any], **overrides: Any) -> Options:
    orders = {given.get("order"), "ga" if given.get("ga") else None, "neural" if given.get("neural") else None} - {None}
    if len(orders) > 1:
        raise OptionError("Give only one of --order, --ga and --neural.")
    chosen = {name: value for name, value in given.items() if name in OPTION_NAMES}
    return Options.of(**chosen | {"order": next(iter(orders), None)} | overrides)


def settings(given: dict[str, Any], inputs: list[Path], *, has_one_page: bool = True) -> tuple[Options, str]:
    """The options and the format's name, once -o is known to be safe. One result's page shows its explanation."""
    options = options_from(given)
    check_output(given["output"], inputs)
    format_name = choose_format(given["format"], given["output"])
    return options_from(given, explain=True) if format_name == "html" and has_one_page else options, format_name


_CHOOSING, _TIME, _MOVING = "Length and content", "Dates, and what is new", "What may move"
EXTRACTING = group(
    _CHOOSING,
    option(
        "words",
        int,
        f"The most words; {known.DEFAULT_WORDS} by default, or {known.DEFAULT_STORY_WORDS} for a digest's story.",
        "N",
    ),
    option("sentences", int, "A number of sentences instead.", "N"),
    option("ratio", float, "A share of the sources' sentences instead.", "R"),
    option("query", str, "Focus the summary on this subject or question.", "TEXT"),
    option("cite", bool, "Number each sentence with its source."),
    option("extractor", str, "How sentences are chosen; lexrank by default.", "NAME", choices=known.EXTRACTORS),
)
DATING = group(
    _TIME,
    option("timeline", bool, 'In date order, with the date of each sentence and of words such as "today".'),
    option("since", str, "Only documents of this date or later.", "YYYY-MM-DD"),
    option("until", str, "Only documents of this date or earlier.", "YYYY-MM-DD"),
)
BRIEFING = (
    *group(
        _TIME,
        option("known", list[Path], "What the reader has seen: documents or an earlier summary; repeatable.", "PATH"),
    ),
    *group(_CHOOSING, option("each", bool, "A summary of each document, under its title.")),
)
ORDERING = (
    *group(
        "Order",
        option("order", str, "How sentences are ordered; neural by default.", "NAME", choices=known.ORDERS),
        option("neural", bool, "Short for --order neural."),
        option("ga", bool, "Short for --order ga, the genetic search."),
        option(
            "model",
            str,
            "base, small (faster), large (better), multilingual, or a folder from `cohorder train`.",
            "NAME|DIR",
        ),
    ),
    *group(
        "Genetic search",
        option("fitness", str, "Weighted features, as in entity=1,thematic=1,redundancy=-1.", "WEIGHTS"),
        option("preset", str, "A configuration of the paper.", "NAME", choices=known.PRESETS),
        option("operators", str, "Our search, or the paper's.", "NAME", choices=known.OPERATORS),
        option("population", int, "Orders in a generation.", "N"),
        option("generations", int, "The most generations.", "N"),
        option("crossover", float, "The crossover rate.", "P"),
        option("mutation", float, "The mutation rate.", "P"),
        option("thematic_strategy", str, "How topics are put in order.", "NAME", choices=known.THEMATIC_STRATEGIES),
    ),
)
RESPECTING = group(
    _MOVING,
    option("keep_first", bool, "The opening sentence stays."),
    option("if_better", bool, "The input's order stays unless the new one is clearly better."),
)
MOVING = group(
    _MOVING,
    option("unit", str, "By default bullets, and sentences within a paragraph.", "NAME", choices=known.UNITS),
)
LINES = group("Reading", option("lines", bool, "Each line is one sentence, kept as it is."))
SCORING = group(
    "Scores",
    option("metric", list[str], "Also compute this; repeatable.", "NAME", choices=known.METRICS),
    option(
        "entity_weight",
        float,
        f"The weight of shared names in the coherence probability; {known.DEFAULT_ENTITY_WEIGHT} by default.",
        "X",
    ),
    option("embedder", str, "For its cosine: words, a GloVe file, or a sentence-transformers model.", "NAME"),
)
GATING = group(
    "Gates",
    option("fail_under", list[str], "Exit with status 1 if a score is lower; repeatable.", "METRIC=X"),
    option(
        "fail_on",
        list[str],
        "Exit with status 1 if there is a fault of this kind; repeatable.",
        "KIND",
        choices=(*known.FAULT_KINDS, "any"),
    ),
)
EXPLAINING = group("Output", option("explain", bool, "Show each transition, and why the weak ones are weak."))
QUIET = (option("quiet", bool, "No notices or progress.", None, "--quiet", "-q"),)
DEVICE = option("device", str, "Where the networks run; auto by default.", "NAME", choices=known.DEVICES)
RUNNING = (
    *group(
        "Reading",
        option("language", str, "The text's language, such as fr; detected by default.", "CODE"),
        option("encoding", str, "For files that are not UTF-8, UTF-16 or Windows-1252.", "NAME"),
        option("date_order", str, "How to read a date such as 03/04/2025.", "NAME", choices=known.DATE_ORDERS),
    ),
    DEVICE,
    option("seed", int, "For all that is random; 0 by default.", "N"),
    *QUIET,
)


def _writing(formats: Sequence[str]) -> Group:
    return group(
        "Output",
        option("output", Path, "Write the result to this file.", "FILE", "--output", "-o"),
        option("format", str, "By default text, or as -o's ending says.", "NAME", choices=formats),
    )


WRITING, TABULATING = _writing(FORMATS), _writing(FORMATS[:3])
