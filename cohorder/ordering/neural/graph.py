"""The sentence-entity graph of one paragraph (section 4.1)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from cohorder.analysis.parsing import Parse, Role, highest_roles
from cohorder.analysis.wordnet import relatedness
from cohorder.architecture import Architecture


@dataclass(frozen=True)
class Graph:
    """Edges between like nodes are listed in both directions."""

    entities: list[str]
    sentence_edges: list[tuple[int, int]]
    mentions: list[tuple[int, int, int]]  # sentence, entity, role
    entity_edges: list[tuple[int, int, float]]  # entity, entity, relatedness


def build_graph(parses: Sequence[Parse], architecture: Architecture) -> Graph:
    if not architecture.is_graph:
        return Graph([], [], [], [])
    roles = highest_roles(parses)
    # FE-Graph keeps every noun; the others, those that several sentences share.
    fewest = 1 if architecture.arch == "fe-graph" else architecture.entity_sentences
    entities = sorted(lemma for lemma, found in roles.items() if len(found) >= fewest)
    chance = random.Random(" ".join(entities))  # the ablations treat a paragraph the same way every time
    entities = [lemma for lemma in entities if chance.random() >= architecture.dropped_entities]

    all_pairs = list(combinations(range(len(parses)), 2))
    joined = sorted({pair for lemma in entities for pair in combinations(roles[lemma], 2)})
    if architecture.arch in ("f-graph", "fe-graph"):
        joined = all_pairs
    mentions = [
        (sentence, entity, role if architecture.edge_labels else Role.OTHER)
        for entity, lemma in enumerate(entities)
        for sentence, role in roles[lemma].items()
    ]
    related = _related(entities, architecture) if architecture.arch == "sek-graph" else []
    if architecture.shuffle_edges:
        joined = chance.sample(all_pairs, len(joined))
        mentions = [(chance.randrange(len(parses)), entity, role) for _, entity, role in mentions]
        moved = chance.sample(range(len(entities)), len(entities))
        related = [(moved[first], moved[second], value) for first, second, value in related]

    edges = [(first, second) for pair in joined for first, second in permutations(pair)]
    return Graph(entities, edges, mentions, related) if architecture.has_entities else Graph([], edges, [], [])


def _related(entities: list[str], architecture: Architecture) -> list[tuple[int, int, float]]:
    edges = []
    for first, second in combinations(range(len(entities)), 2):
        value = relatedness(entities[first], entities[second])
        if value > architecture.relatedness_threshold:
            edges += [(first, second, value), (second, first, value)]
    return edges
