"""Paragraphs as tensors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor

from cohorder.analysis.parsing import Parse
from cohorder.analysis.transformer.packing import PackedTokens, pack
from cohorder.architecture import Architecture
from cohorder.ordering.neural.graph import Graph, build_graph, referent_graph

TOKEN_FLAGS = 6
# A long sentence keeps both ends, where its links to its neighbours are.
_HEAD_TOKENS, _TAIL_TOKENS = 48, 16


@dataclass(frozen=True)
class Paragraph:
    """`flags` tell the encoder what it cannot see: each token's capital, and whether other sentences have it."""

    tokens: list[list[int]]
    flags: list[list[int]]
    shared: list[list[int]]  # for each token, 1 + its number among those that sentences share, or 0
    entity_tokens: list[list[int]]
    graph: Graph


def prepare(
    sentences: Sequence[str], parses: Sequence[Parse], tokenizer: Tokenizer, architecture: Architecture
) -> Paragraph:
    tokens, capitals = [], []
    for sentence in sentences:
        encoding = tokenizer.encode(sentence)
        tokens.append(_both_ends(encoding.ids or [0]))
        starts = [sentence[start:end].lstrip()[:1] for start, end in encoding.offsets] or [""]
        capitals.append(_both_ends([int(start.isupper()) for start in starts]))
    spread = Counter(token for sentence_tokens in tokens for token in set(sentence_tokens))
    numbers = {token: number for number, token in enumerate(sorted(t for t in spread if spread[t] > 1), 1)}
    flags = [
        [2 * min(spread[token] - 1, 2) + capital for token, capital in zip(*pair, strict=True)]
        for pair in zip(tokens, capitals, strict=True)
    ]
    shared = [[numbers.get(token, 0) for token in sentence_tokens] for sentence_tokens in tokens]
    graph = (
        referent_graph(sentences, architecture)
        if architecture.entities == "referents"
        else build_graph(parses, architecture)
    )
    entity_tokens = [tokenizer.encode(lemma, add_special_tokens=False).ids[:8] or [0] for lemma in graph.entities]
    return Paragraph(tokens, flags, shared, entity_tokens, graph)


def _both_ends(values: list[int]) -> list[int]:
    return values if len(values) <= _HEAD_TOKENS + _TAIL_TOKENS else values[:_HEAD_TOKENS] + values[-_TAIL_TOKENS:]


class Batch:
    """Several paragraphs as one graph, whose sentences and entities are numbered straight through."""

    def __init__(self, paragraphs: Sequence[Paragraph], device: torch.device) -> None:
        def tensor(values: Sequence[object], columns: int | None = None) -> Tensor:
            made = torch.tensor(values, dtype=torch.long, device=device)
            return made if columns is None else made.view(-1, columns).T

        self.sizes = [len(paragraph.tokens) for paragraph in paragraphs]
        self.longest = max(self.sizes)
        sentences = [ids for each in paragraphs for ids in each.tokens]
        self.tokens: PackedTokens = pack(sentences, device, tightly=not torch.is_grad_enabled())
        self.flags = self.tokens.spread([flags for each in paragraphs for flags in each.flags])
        self.shared = self.tokens.spread([shared for each in paragraphs for shared in each.shared])
        self.shared_count = 1 + max(max(shared) for each in paragraphs for shared in each.shared)
        self.present = torch.arange(self.longest, device=device) < tensor(self.sizes)[:, None]
        self.slots = tensor([row * self.longest + i for row, size in enumerate(self.sizes) for i in range(size)])
        self.sentence_paragraphs = self.slots // self.longest

        entities = [ids for each in paragraphs for ids in each.entity_tokens]
        self.entity_paragraphs = tensor([row for row, each in enumerate(paragraphs) for _ in each.entity_tokens])
        self.entity_ids = tensor([token for ids in entities for token in ids])
        self.entity_owners = tensor([entity for entity, ids in enumerate(entities) for _ in ids])

        sentence_edges, mentions, entity_edges, priors = [], [], [], []
        sentence, entity = 0, 0
        for paragraph in paragraphs:
            graph = paragraph.graph
            sentence_edges += [(sentence + i, sentence + j) for i, j in graph.sentence_edges]
            mentions += [(sentence + i, entity + j, int(role)) for i, j, role in graph.mentions]
            entity_edges += [(entity + i, entity + j) for i, j, _ in graph.entity_edges]
            priors += [value for _, _, value in graph.entity_edges]
            sentence += len(paragraph.tokens)
            entity += len(graph.entities)
        self.sentence_edges = tensor(sentence_edges, 2)
        self.mentions = tensor(mentions, 3)
        self.entity_edges = tensor(entity_edges, 2)
        self.priors = torch.tensor(priors, dtype=torch.float32, device=device)

    def by_paragraph(self, states: Tensor) -> Tensor:
        """(sentences, width) to (paragraphs, longest, width), padded with zeros."""
        padded = states.new_zeros(len(self.sizes) * self.longest, states.shape[1])
        padded[self.slots] = states
        return padded.view(len(self.sizes), self.longest, -1)


def mean_by(values: Tensor, owners: Tensor, count: int) -> Tensor:
    """The mean row of each owner; zeros for one with no rows."""
    # In place, here and elsewhere: on MPS, the copying form leaves its result unset if the index is empty.
    sums = values.new_zeros(count, values.shape[1]).index_add_(0, owners, values)
    return sums / count_by(owners, count).clamp(min=1)[:, None]


def count_by(owners: Tensor, count: int) -> Tensor:
    """Like bincount, without its wait for the device."""
    return torch.zeros(count, device=owners.device).index_add_(0, owners, torch.ones(len(owners), device=owners.device))
