"""Ordering drafts with the orderer that the options choose."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.errors import ResourceError
from cohorder.options import SEARCHES, Options
from cohorder.ordering.rules import RuleOrderer
from cohorder.resources.folders import fingerprint, network_folder, read_config
from cohorder.resources.locations import shipped
from cohorder.results import FeatureChange

if TYPE_CHECKING:
    from cohorder.ordering.genetic.features import Context
    from cohorder.ordering.genetic.orderer import GeneticOrderer
    from cohorder.ordering.neural.orderer import NeuralOrderer, Opinion


@dataclass(frozen=True)
class Arrangement:
    """A draft's new order, true to its ties and its opening. A plain sort asks for no `opinion`."""

    draft: Draft
    order: list[int]
    opinion: "Opinion | None"

    def __post_init__(self) -> None:
        """A device that computes wrongly must not double or lose a sentence."""
        told, everything = set(self.order), set(range(len(self.draft.sentences)))
        is_whole = told == everything if self.draft.budget is None else told <= everything
        is_finite = self.opinion is None or np.isfinite(self.opinion.precedence).all()
        if len(told) < len(self.order) or not is_whole or not is_finite:
            raise ResourceError("The orderer gave an impossible result. If it ran on a GPU, use --device cpu.")


class Arranger:
    """Serves drafts in one language."""

    def __init__(self, language: str, options: Options) -> None:
        self.options = options
        self.analyser = Analyser(language, device=options.device, embedder=options.embedder)
        self.uses_network = options.order in SEARCHES or options.if_better

    @cached_property
    def neural(self) -> "NeuralOrderer":
        from cohorder.ordering.neural.orderer import NeuralOrderer

        return NeuralOrderer(self.analyser, self.options.model)

    @cached_property
    def genetic(self) -> "GeneticOrderer":
        from cohorder.ordering.genetic.orderer import GeneticOrderer
        from cohorder.ordering.genetic.registry import DEFAULT_FITNESS, signed_weights
        from cohorder.ordering.genetic.settings import PRESET_FITNESS, Settings

        fitness = self.options.fitness or PRESET_FITNESS.get(self.options.preset or "", DEFAULT_FITNESS)
        return GeneticOrderer(signed_weights(fitness), Settings.of(self.options))

    @property
    def editor_version(self) -> str:
        return fingerprint(self.analyser.editor_folder)

    def check(self, count: int) -> None:
        """Refuses early, before any model is loaded."""
        if count > limits.SEARCH_SENTENCES and self.uses_network:
            raise limits.too_long_to_search()

    def arrange(self, drafts: Sequence[Draft]) -> list[Arrangement]:
        for draft in drafts:
            self.check(len(draft.sentences))
        opinions: Sequence[Opinion | None] = [None] * len(drafts)
        if self.uses_network:
            opinions = self.neural.opinions(drafts, search=self.options.order == "neural")
        return [
            Arrangement(draft, self._order(draft, opinion), opinion)
            for draft, opinion in zip(drafts, opinions, strict=True)
        ]

    def fitness_changes(self, starts: Sequence[tuple[Arrangement, Sequence[int]]]) -> tuple[FeatureChange, ...]:
        """For `--explain`: each feature's mean value in the orders started from, and in the arrangements' own."""
        if not (starts and self.options.explain and self.options.order == "ga"):
            return ()
        from cohorder.ordering.genetic.registry import is_from_network

        tables = [
            self.genetic.values(self._context(each.draft, each.opinion), [before, each.order])
            for each, before in starts
        ]
        values = np.mean(tables, axis=0).round(6).tolist()
        return tuple(
            FeatureChange(name, weight, before, after, is_from_network(name, starts[0][0].draft))
            for (name, weight), (before, after) in zip(self.genetic.weights.items(), values, strict=True)
        )

    def choices(self) -> dict[str, object]:
        """For the signature."""
        options = self.options
        choices: dict[str, object] = {
            "order": options.order,
            "keep-first": options.keep_first,
            "if-better": options.if_better,
            "date-order": options.date_order,
        }
        if options.order == "ga":
            choices["fitness"] = ",".join(f"{name}={weight:g}" for name, weight in self.genetic.weights.items())
            choices["search"] = ",".join(map(str, asdict(self.genetic.settings).values()))
            choices["preset"] = options.preset
        if options.order in ("ga", "thematic"):
            choices["thematic"] = options.thematic_strategy
        if self.uses_network:
            choices |= self._network_choices()
        return choices

    def _network_choices(self) -> dict[str, object]:
        from cohorder.analysis.transformer.devices import fast_dtype

        folder, device = self.neural.folder, self.analyser.device
        precision = str(fast_dtype(device)).removeprefix("torch.")
        rescoring = read_config(folder).get("rescoring") if self.analyser.language == "en" else None
        return {
            "model": f"{folder.name}@{fingerprint(network_folder(folder))}",
            "sources": fingerprint(shipped("sources")),
            "precision": device.type == "cuda" and precision,
            "judge": rescoring and f"{fingerprint(shipped('judge'))}/{precision}",
            "rescoring": rescoring and ",".join(map(str, rescoring.values())),
        }

    def _order(self, draft: Draft, opinion: "Opinion | None") -> list[int]:
        options = self.options
        if opinion and opinion.order:
            return opinion.order
        if options.order == "ga":
            return self.genetic.order(self._context(draft, opinion))
        return RuleOrderer(options.order, options.thematic_strategy, options.seed).order(draft)

    def _context(self, draft: Draft, opinion: "Opinion | None") -> "Context":
        from cohorder.ordering.genetic.features import Context

        assert opinion
        options = self.options
        return Context(
            draft, self.analyser, opinion.precedence, options.thematic_strategy, options.entity_weight, options.seed
        )
