"""Runs a network over drafts, in batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.analysis.parsing import Parse, stand_in
from cohorder.analysis.transformer.devices import in_batches, network_precision, token_budget
from cohorder.ordering.draft import Draft
from cohorder.ordering.guidance import WEIGHTS, Guidance, Weights, constraints, guidance
from cohorder.ordering.neural.decoding import decode, evidence
from cohorder.ordering.neural.inputs import Batch, prepare
from cohorder.ordering.neural.loading import Loaded, load
from cohorder.ordering.neural.pointer import Memory
from cohorder.ordering.neural.rescoring import second_opinion
from cohorder.ordering.neural.search import beam_search, pairs_in_order
from cohorder.reporting import notice
from cohorder.resources.folders import orderer_folder

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Reading:
    """A batch of drafts in canonical order; `places[k][i]` is where draft k's sentence i went."""

    drafts: list[Draft]
    places: list[list[int]]
    memory: Memory


class NeuralOrderer:
    def __init__(self, analyser: Analyser, weights: Weights = WEIGHTS) -> None:
        self.analyser, self.weights = analyser, weights
        self.name = analyser.options.model or ("base" if analyser.language == "en" else "multilingual")
        self.folder: Path = orderer_folder(self.name)
        self._input_evidence: dict[Draft, float] = {}

    @cached_property
    def loaded(self) -> Loaded:
        loaded = load(self.folder, self.analyser.device)
        if self.analyser.language != "en" and loaded.model.architecture.encoder == "minilm":
            notice(f"The model {self.name} reads English, but the text is in '{self.analyser.language}'.")
        return loaded

    def order(self, drafts: Sequence[Draft]) -> list[list[int]]:
        orders = self._run(self._order, drafts)
        # The search forbids broken bonds, but a narrow beam could run out of orders that keep them.
        return [draft.constrained(order) for draft, order in zip(drafts, orders, strict=True)]

    def precedence(self, drafts: Sequence[Draft]) -> list[np.ndarray]:
        """For each draft, (first, second): the probability that `first` belongs before `second`."""
        return self._run(self._precedence, drafts)

    def input_evidence(self, drafts: Sequence[Draft]) -> list[float]:
        """How much likelier each draft's own order is than a random one, as a log."""
        self._run(
            lambda reading: [None] * len(reading.drafts), [each for each in drafts if each not in self._input_evidence]
        )
        return [self._input_evidence[draft] for draft in drafts]

    def _run(self, work: Callable[[_Reading], list[Result]], drafts: Sequence[Draft]) -> list[Result]:
        if not drafts:
            return []
        if any(len(draft.sentences) > limits.SEARCH_SENTENCES for draft in drafts):
            raise limits.too_long_to_search()
        pointer, device = self.loaded.model.network.pointer, self.analyser.device
        self._parses([text for draft in drafts for text in draft.texts])

        @torch.no_grad()
        def run_batch(batch: Sequence[Draft]) -> list[Result]:
            reading = self._read(batch)
            with network_precision(device):
                self._input_evidence.update(zip(batch, evidence(pointer, reading.memory, reading.places), strict=True))
            return work(reading)

        # Pair tables grow with the square of a text's length, so long texts get batches of their own.
        sizes = [max(30 * len(draft.sentences), len(draft.sentences) ** 2) for draft in drafts]
        return in_batches(run_batch, drafts, sizes, 2 * token_budget(device))

    def _parses(self, texts: list[str]) -> list[Parse]:
        architecture = self.loaded.model.architecture
        if not architecture.is_graph:
            return [Parse()] * len(texts)
        if architecture.is_multilingual:  # as in its training
            return [stand_in(text, self.analyser.language) for text in texts]
        return self.analyser.nouns(texts)

    def _read(self, drafts: Sequence[Draft]) -> _Reading:
        model, device = self.loaded.model, self.analyser.device
        orders = [draft.canonical_order() for draft in drafts]
        canonical = [draft.rearranged(order) for draft, order in zip(drafts, orders, strict=True)]
        paragraphs = [
            prepare(each.texts, self._parses(each.texts), model.tokenizer, model.architecture) for each in canonical
        ]
        with network_precision(device):
            memory = model.network(Batch(paragraphs, device))
        return _Reading(canonical, [np.argsort(order).tolist() for order in orders], memory)

    def _order(self, reading: _Reading) -> list[list[int]]:
        guides = self._guides(reading)
        with network_precision(self.analyser.device):
            orders = decode(self.loaded.model.network.pointer, reading.memory, guides).tolist()
        return [
            np.argsort(places)[order[: len(places)]].tolist()
            for places, order in zip(reading.places, orders, strict=True)
        ]

    def _precedence(self, reading: _Reading) -> list[np.ndarray]:
        tables = []
        for places, guide, own in zip(reading.places, self._guides(reading), self._log_odds(reading), strict=True):
            log_odds = guide.network_weight * own + guide.precedence
            tables.append((1 + np.tanh(log_odds / 2))[np.ix_(places, places)] / 2)
        return tables

    def _log_odds(self, reading: _Reading) -> list[np.ndarray]:
        table = reading.memory.precedence
        if table is None:  # the paper's networks score no pairs, so their beam votes instead
            orders, scores = beam_search(self.loaded.model.network.pointer, reading.memory, 16)
            table = (scores.softmax(dim=1)[:, :, None, None] * pairs_in_order(orders)).sum(dim=1).logit(eps=0.02)
        tables = table.float().cpu().numpy()
        return [each[: len(places), : len(places)] for each, places in zip(tables, reading.places, strict=True)]

    def _guides(self, reading: _Reading) -> list[Guidance]:
        guides = [guidance(draft, self.analyser, self.weights) for draft in reading.drafts]
        guides = [
            replace(guide, transition=guide.transition + constraints(draft))
            for guide, draft in zip(guides, reading.drafts, strict=True)
        ]
        if (settings := self.loaded.rescoring) is None or self.analyser.language != "en":
            return guides
        for guide, draft, own in zip(guides, reading.drafts, self._log_odds(reading), strict=True):
            precedence, transition = second_opinion(draft.texts, own, settings, self.analyser)
            guide.precedence[:] += guide.network_weight * precedence
            guide.transition[:] += guide.pointer_weight * transition
        return guides
