"""Runs a network over drafts, in batches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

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
from cohorder.reporting import notice
from cohorder.resources.folders import orderer_folder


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
        if not drafts:
            return []
        self._parses([text for draft in drafts for text in draft.texts])  # all together is faster
        # Pair tables grow with the square of a text's length, so long texts get batches of their own.
        sizes = [max(30 * len(draft.sentences), len(draft.sentences) ** 2) for draft in drafts]
        budget = 2 * token_budget(self.analyser.device)
        return in_batches(lambda batch: self._consider(batch, search), drafts, sizes, budget)

    @torch.no_grad()
    def _consider(self, drafts: Sequence[Draft], search: bool) -> list[Opinion]:
        """The network reads each draft in canonical order, in which sentence i has the turn `turns[i]`."""
        model, device = self.loaded.model, self.analyser.device
        orders = [draft.canonical_order() for draft in drafts]
        turns = [np.argsort(order).tolist() for order in orders]
        canonical = [draft.rearranged(order) for draft, order in zip(drafts, orders, strict=True)]
        paragraphs = [
            prepare(each.texts, self._parses(each.texts), model.tokenizer, model.architecture) for each in canonical
        ]
        with network_precision(device):
            memory = model.network(Batch(paragraphs, device))
            evidences = evidence(model.network.pointer, memory, turns)
            own_odds = self._log_odds(memory)
        guides = [self._guide(draft, odds) for draft, odds in zip(canonical, own_odds, strict=True)]
        with network_precision(device):
            found = decode(model.network.pointer, memory, guides).tolist() if search else None

        opinions = []
        for row, (draft, guide) in enumerate(zip(drafts, guides, strict=True)):
            log_odds = guide.network_weight * own_odds[row] + guide.precedence
            precedence = (1 + np.tanh(log_odds / 2))[np.ix_(turns[row], turns[row])] / 2
            best = None
            if found:  # the search forbids broken bonds, but a narrow beam could run out of orders that keep them
                best = draft.constrained([orders[row][turn] for turn in found[row][: len(draft.sentences)]])
            forced = [second for first, second in draft.bonds if second == first + 1]
            opinions.append(Opinion(precedence, float(np.delete(evidences[row], forced).sum()), best))
        return opinions

    def _parses(self, texts: list[str]) -> list[Parse]:
        architecture = self.loaded.model.architecture
        if not architecture.is_graph:
            return [Parse()] * len(texts)
        if architecture.is_multilingual:  # as in its training
            return [fallback_parse(text, self.analyser.language) for text in texts]
        return self.analyser.nouns(texts)

    def _log_odds(self, memory: Memory) -> list[np.ndarray]:
        table = memory.precedence
        if table is None:  # the paper's networks score no pairs, so their beam votes instead
            orders, scores = beam_search(self.loaded.model.network.pointer, memory, 16)
            table = (scores.softmax(dim=1)[:, :, None, None] * pairs_in_order(orders)).sum(dim=1).logit(eps=0.02)
        sizes = memory.present.sum(dim=1).tolist()
        return [each[:size, :size] for each, size in zip(table.float().cpu().numpy(), sizes, strict=True)]

    def _guide(self, draft: Draft, own_odds: np.ndarray) -> Guidance:
        guide = guidance(draft, self.analyser, self.weights)
        precedence, transition = guide.precedence, guide.transition + constraints(draft)
        if self.loaded.rescoring and self.analyser.language == "en":
            forward, neighbourly = second_opinion(draft.texts, own_odds, self.loaded.rescoring, self.analyser)
            precedence = precedence + guide.network_weight * forward
            transition = transition + guide.pointer_weight * neighbourly
        return replace(guide, precedence=precedence, transition=transition)
