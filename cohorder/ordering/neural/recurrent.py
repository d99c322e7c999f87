"""The graph recurrent encoder (equations 8-29)."""

from functools import partial

import torch
from torch import Tensor, nn

from cohorder.analysis.parsing import Role
from cohorder.architecture import Architecture
from cohorder.ordering.neural.inputs import Batch, count_by, mean_by

# Sums over more neighbours than training ever shows are scaled down to this many.
_USUAL_DEGREE = 12


class Update(nn.Module):
    """Equations 11-14: a GRU whose reset gate acts before the recurrent product."""

    def __init__(self, *, inputs: int, width: int) -> None:
        super().__init__()
        self.from_input = nn.Linear(inputs, 3 * width)
        self.gates = nn.Linear(width, 2 * width, bias=False)
        self.candidate = nn.Linear(width, width, bias=False)

    def forward(self, inputs: list[Tensor], state: Tensor) -> Tensor:
        for_gates, for_candidate = self.from_input(torch.cat(inputs, dim=1)).split(2 * state.shape[1], dim=1)
        reset, keep = torch.sigmoid(for_gates + self.gates(state)).float().chunk(2, dim=1)
        return (1 - keep) * torch.tanh(for_candidate + self.candidate(reset * state)) + keep * state


class Messages(nn.Module):
    """Equations 8, 9, 15 and 17: each receiver's sum of its neighbours' states, gated edge by edge."""

    def __init__(self, *, receiver: int, sender: int, edge: int | None = None, is_scaled: bool = True) -> None:
        super().__init__()
        self.is_scaled = is_scaled
        self.receiver = nn.Linear(receiver, sender)
        self.sender = nn.Linear(sender, sender, bias=False)
        self.edge = nn.Linear(edge, sender, bias=False) if edge else None

    def forward(
        self, receivers: Tensor, senders: Tensor, to: Tensor, origin: Tensor, edges: Tensor | None = None
    ) -> Tensor:
        gate = self.receiver(receivers).index_select(0, to) + self.sender(senders).index_select(0, origin)
        if self.edge is not None:
            gate = gate + self.edge(edges)
        sent = torch.sigmoid(gate) * senders.index_select(0, origin)
        sums = sent.new_zeros(len(receivers), senders.shape[1]).index_add_(0, to, sent)
        if not self.is_scaled:
            return sums
        return sums * (_USUAL_DEGREE / count_by(to, len(receivers)).clamp(min=_USUAL_DEGREE))[:, None]


class GraphEncoder(nn.Module):
    def __init__(self, *, architecture: Architecture, word_width: int) -> None:
        super().__init__()
        self.architecture = architecture
        width, edge = architecture.width, architecture.edge_width
        entity = width if architecture.share_parameters else architecture.entity_width
        entity = entity if architecture.has_entities else 0
        messages = partial(Messages, is_scaled=not architecture.as_published)
        self.between_sentences = messages(receiver=width, sender=width)
        self.update_sentences = Update(inputs=3 * width + entity, width=width)
        self.update_paragraph = Update(inputs=width + entity, width=width)
        if not architecture.has_entities:
            return
        self.embed_entity = nn.Linear(word_width, entity)
        self.roles = nn.Embedding(len(Role), edge)
        self.to_sentences = messages(receiver=width, sender=entity, edge=edge)
        self.to_entities = messages(receiver=entity, sender=width, edge=edge)
        if architecture.has_entity_edges:  # the edge's one weight for each unit is equation 18's lambda
            self.between_entities = messages(
                receiver=entity, sender=entity, edge=1 if architecture.wordnet_prior else None
            )
        if not architecture.share_parameters:
            self.update_entities = Update(inputs=2 * width + 2 * entity, width=entity)

    def forward(self, sentences: Tensor, entity_words: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Sentence states, (sentences, width), and paragraph states, (paragraphs, width)."""
        count = len(batch.sizes)
        states = sentences
        paragraphs = mean_by(sentences, batch.sentence_paragraphs, count)
        if self.architecture.has_entities:
            entities = entity_words = torch.tanh(self.embed_entity(entity_words)).float()
            mentioner, mentioned, role = batch.mentions
            roles = self.roles(role)
        for _ in range(self.architecture.steps):
            heard = [self.between_sentences(states, states, *batch.sentence_edges)]
            means = [mean_by(states, batch.sentence_paragraphs, count)]
            if self.architecture.has_entities:
                heard.append(self.to_sentences(states, entities, mentioner, mentioned, roles))
                means.append(mean_by(entities, batch.entity_paragraphs, count))
                from_sentences = self.to_entities(entities, states, mentioned, mentioner, roles)
                inputs = [entity_words, from_sentences, self._from_entities(entities, batch)]
                update = self.update_sentences if self.architecture.share_parameters else self.update_entities
                entities = update([*inputs, paragraphs[batch.entity_paragraphs]], entities)
            states = self.update_sentences([sentences, *heard, paragraphs[batch.sentence_paragraphs]], states)
            paragraphs = self.update_paragraph(means, paragraphs)
        return states, paragraphs

    def _from_entities(self, entities: Tensor, batch: Batch) -> Tensor:
        if not self.architecture.has_entity_edges:
            return torch.zeros_like(entities)
        return self.between_entities(entities, entities, *batch.entity_edges, batch.priors[:, None])
