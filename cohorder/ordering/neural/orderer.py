"""Runs a network over drafts, in batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.parsing import Parse, fallback_parse
from cohorder.analysis.transformer.devices import in_batches, network_precision, token_budget
from cohorder.draft import Draft
from cohorder.ordering.guidance import WEIGHTS, Guidance, Weights, constraints, guidance
from cohorder.ordering.neural.decoding import decode, evidence
from cohorder.ordering.neural.inputs import Batch, prepare
from cohorder.ordering.neural.loading import Loaded, load
from cohorder.ordering.neural.pointer import Memory
from cohorder.ordering.neural.rescoring import second_opinion
from cohorder.ordering.neural.search import beam_search, pairs_in_order
from cohorder.ordering.sources.network import load_source_network
from cohorder.ordering.sources.signals import Reading, reading_signals, source_signals
from cohorder.reporting import notice
from cohorder.resources.folders import orderer_folder
from cohorder.resources.locations import shipped

Result = TypeVar("Result")


@dataclass(frozen=True)
class Opinion:
    """What the network, with the sources if there are any, makes of a draft.

    precedence: (first, second), the probability that `first` belongs before `second`.
    evidence: the log of how much likelier the network alone finds the draft's own order than a random one,
        over the steps that no bond forces.
    order: the best order, if one was searched for.
    """

    precedence: np.ndarray
    evidence: float
    order: list[int] | None


class NeuralOrderer:
    def __init__(self, analyser: Analyser, model: str | None = None, weights: Weights = WEIGHTS) -> None:
        self.analyser, self.weights = analyser, weights
        self.name = model or ("base" if analyser.language == "en" else "multilingual")
        self.folder: Path = orderer_folder(self.name)

    @cached_property
    def loaded(self) -> Loaded:
        loaded = load(self.folder, self.analyser.device)
        if self.analyser.language != "en" and loaded.model.architecture.encoder == "minilm":
            notice(f"The model {self.name} reads English, but the text is in '{self.analyser.language}'.")
        return loaded

    def opinions(self, drafts: Sequence[Draft], *, search: bool) -> list[Opinion]:
        return self._in_batches(lambda batch: self._consider(batch, search), drafts)

    @torch.no_grad()
    def readings(self, drafts: Sequence[Draft]) -> list[Reading]:
        """What the network makes of the sentences alone."""
        return self._in_batches(lambda batch: self._readings(self._memory(batch)), drafts)

    def _in_batches(self, work: Callable[[Sequence[Draft]], list[Result]], drafts: Sequence[Draft]) -> list[Result]:
        if not drafts:
            return []
        self._parses([text for draft in drafts for text in draft.texts])  # all together is faster
        # Pair tables grow with the square of a text's length, so long texts get batches of their own.
        sizes = [max(30 * len(draft.sentences), len(draft.sentences) ** 2) for draft in drafts]
        budget = 2 * token_budget(self.analyser.device)
        return in_batches(work, drafts, sizes, budget)

    @torch.no_grad()
    def _consider(self, drafts: Sequence[Draft], search: bool) -> list[Opinion]:
        """The network reads each draft in canonical order, in which sentence i has the turn `turns[i]`."""
        model, device = self.loaded.model, self.analyser.device
        orders = [draft.canonical_order() for draft in drafts]
        turns = [np.argsort(order).tolist() for order in orders]
        canonical = [draft.rearranged(order) for draft, order in zip(drafts, orders, strict=True)]
        with network_precision(device):
            memory = self._memory(canonical)
            evidences = evidence(model.network.pointer, memory, turns)
            readings = self._readings(memory)
        guides = [self._guide(draft, reading) for draft, reading in zip(canonical, readings, strict=True)]
        with network_precision(device):
            found = decode(model.network.pointer, memory, guides).tolist() if search else None

        opinions = []
        for row, (draft, guide) in enumerate(zip(drafts, guides, strict=True)):
            log_odds = guide.network_weight * readings[row].precedence + guide.precedence
            precedence = (1 + np.tanh(log_odds / 2))[np.ix_(turns[row], turns[row])] / 2
            best = None
            if found:  # the search forbids broken bonds, but a narrow beam could run out of orders that keep them
                best = draft.constrained([orders[row][turn] for turn in found[row][: len(draft.sentences)]])
            forced = [second for first, second in draft.bonds if second == first + 1]
            opinions.append(Opinion(precedence, float(np.delete(evidences[row], forced).sum()), best))
        return opinions

    def _memory(self, drafts: Sequence[Draft]) -> Memory:
        model = self.loaded.model
        paragraphs = [
            prepare(each.texts, self._parses(each.texts), model.tokenizer, model.architecture) for each in drafts
        ]
        return model.network(Batch(paragraphs, self.analyser.device))

    def _parses(self, texts: list[str]) -> list[Parse]:
        architecture = self.loaded.model.architecture
        if not architecture.needs_nouns:
            return [Parse()] * len(texts)
        if architecture.is_multilingual:  # as in its training
            return [fallback_parse(text, self.analyser.language) for text in texts]
        return self.analyser.nouns(texts)

    def _readings(self, memory: Memory) -> list[Reading]:
        pointer, table = self.loaded.model.network.pointer, memory.precedence
        if table is None:  # the paper's networks score no pairs, so their beam votes instead
            orders, scores = beam_search(pointer, memory, 16)
            table = (scores.softmax(dim=1)[:, :, None, None] * pairs_in_order(orders)).sum(dim=1).logit(eps=0.02)
        tables = table.float().cpu().numpy(), pointer.steps(memory).cpu().numpy()
        return [
            Reading(precedence[:size, :size], steps[: size + 1, :size])
            for precedence, steps, size in zip(*tables, memory.present.sum(dim=1).tolist(), strict=True)
        ]

    def _guide(self, draft: Draft, reading: Reading) -> Guidance:
        second = Reading(np.zeros_like(reading.precedence), np.zeros_like(reading.steps))
        if self.loaded.rescoring and self.analyser.language == "en":
            second = Reading(*second_opinion(draft.texts, reading.precedence, self.loaded.rescoring, self.analyser))
        if draft.has_sources and len(draft.sentences) > 1:
            both = Reading(reading.precedence + second.precedence, reading.steps + second.steps)
            guide = guidance(draft, self._verdict(draft, both), self.analyser, self.weights)
        else:
            guide = Guidance(second.precedence, second.steps, np.zeros(len(draft.sentences)))
        return replace(guide, transition=guide.transition + constraints(draft))

    def _verdict(self, draft: Draft, reading: Reading) -> Reading:
        signals = source_signals(draft, self.analyser) | reading_signals(reading)
        return load_source_network(shipped("sources")).judge(signals)
