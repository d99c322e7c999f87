"""The train command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cohorder.architecture import ABLATIONS, ARCHITECTURES, ENCODER_DEFAULTS, ENCODERS, ENTITIES, Architecture
from cohorder.cli import shared
from cohorder.cli.destination import deliver
from cohorder.cli.shared import option
from cohorder.cli.terminal import reporting
from cohorder.errors import OptionError, require_choice
from cohorder.training.settings import Recipe

_NETWORK = shared.group(
    "The network",
    option("arch", str, "The network; sek-graph by default.", "NAME", choices=ARCHITECTURES),
    option("encoder", str, "The sentence encoder; by default minilm for English.", "NAME", choices=ENCODERS),
    option("encoder_layers", int, "Keep only this many of the transformer's layers.", "N"),
    option("entities", str, "The graph's nodes; nouns by default.", "NAME", choices=ENTITIES),
    option("width", int, "The size of a sentence's state.", "N"),
    option("steps", int, f"Rounds of message passing; {Architecture.steps} by default.", "N"),
    option("as_published", bool, "Keep to the graph paper's equations 6 and 8 where we depart from them."),
    option("ablate", list[str], "Leave a part out; repeatable.", "NAME", choices=tuple(ABLATIONS)),
)
_RECIPE = shared.group(
    "Training",
    option("start_from", str, "Adapt this model, such as base.", "MODEL", "--from"),
    option("epochs", float, f"Passes over the data; {Recipe.epochs:g} by default.", "N"),
    option("batch_size", int, f"Texts in a step; {Recipe.batch_size} by default.", "N"),
    option("learning_rate", float, "The encoder's peak rate.", "X"),
    option("whole", bool, "Train on whole texts, not on runs and subsets with gaps."),
    option("validate_every", int, "Steps between validations; by default an epoch, or 500.", "N"),
    option("validation_texts", int, f"The most texts to validate on; {Recipe.validation_texts} by default.", "N"),
    option("patience", int, f"Stop after this many validations without gain; {Recipe.patience} by default.", "N"),
    option("glove", Path, "Word vectors for --encoder bilstm.", "FILE"),
)


@shared.takes(_NETWORK, _RECIPE, shared.RUNNING)
def train(
    data: Annotated[
        list[Path], typer.Argument(metavar="TRAIN...", help="JSON Lines, or folders of well-ordered texts.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.", rich_help_panel="Files")
    ],
    val: Annotated[
        list[Path] | None,
        typer.Option(metavar="VAL", help="Validation data; by default a tenth of TRAIN.", rich_help_panel="Files"),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on from the checkpoint in DIR.", rich_help_panel="Files")
    ] = False,
    **given: Any,
) -> None:
    """Train an orderer on texts whose order is right. `--model DIR` then uses it.

    \b
    cohorder train my-reports/ --from base -o my-model
    cohorder train train.jsonl --val val.jsonl --arch se-graph --encoder bilstm --whole -o se-graph
    """
    options = shared.options_from(given)
    chosen = {each.name: given[each.name] for each in _RECIPE if given[each.name] is not None}
    Recipe(**chosen)
    _architecture(given, "en")
    with reporting(given["quiet"]):
        from cohorder.reading.language import detect_language
        from cohorder.training import loop
        from cohorder.training.checkpoint import is_older_checkpoint
        from cohorder.training.data import hold_out, read_texts

        texts = read_texts(data, options)
        is_older = resume and is_older_checkpoint(output)
        texts, validation = (texts, read_texts(val, options)) if val else hold_out(texts, by_row=is_older)
        language = options.language or detect_language(
            " ".join(sentence for text in texts[:20] for sentence in text[:2])
        )

        recipe = Recipe(**chosen, seed=options.seed, language=language)
        tau = loop.train(
            texts, validation, output, _architecture(given, language), recipe, device=options.device, resume=resume
        )
    deliver(f"Saved the best model, with validation tau {tau:.3f}. Use it with --model {output}\n", None)


def _architecture(given: dict[str, Any], language: str) -> Architecture:
    chosen = {each.name: given[each.name] for each in _NETWORK if given[each.name] is not each.default}
    if given["start_from"] and (fixed := [name for name in chosen if name != "entities"]):
        raise OptionError(f"--from keeps that model's network, so --{fixed[0].replace('_', '-')} cannot be given.")
    encoder = chosen.setdefault("encoder", "minilm" if language == "en" else "multilingual")
    require_choice("encoder", encoder, ENCODERS)
    if given["glove"] and encoder != "bilstm":
        raise OptionError("--glove is for --encoder bilstm.")
    for name in chosen.pop("ablate", ()):
        require_choice("ablation", name, ABLATIONS)
        chosen |= ABLATIONS[name]
    return Architecture(**ENCODER_DEFAULTS[encoder] | chosen)
