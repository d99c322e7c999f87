"""The sentence-entity graph of one paragraph (section 4.1)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from cohorder.analysis.likeness import likeness
from cohorder.analysis.parsing import Parse, Role, highest_roles
from cohorder.analysis.referents import referents
from cohorder.analysis.wordnet import relatedness
from cohorder.architecture import Architecture

Roles = dict[str, dict[int, int]]  # for each entity, the sentences that mention it, with its role in each

ALIKE = 0.3  # a cosine; checked by benchmarks/alike_entities.py


@dataclass(frozen=True)
class Graph:
    """Edges between like nodes are listed in both directions."""

    entities: list[str]
    sentence_edges: list[tuple[int, int]]
    mentions: list[tuple[int, int, int]]  # sentence, entity, role
    entity_edges: list[tuple[int, int, float]]  # entity, entity, relatedness


def build_graph(parses: Sequence[Parse], architecture: Architecture) -> Graph:
    """The paper's graph: nouns with their grammatical roles, and WordNet's edges between them."""
    if not architecture.is_graph:
        return Graph([], [], [], [])
    roles = highest_roles(parses)
    entities = _kept(_shared(roles, architecture), architecture)
    values = {pair: relatedness(*pair) for pair in combinations(entities, 2)} if architecture.has_entity_edges else {}
    related = {pair: value for pair, value in values.items() if value > architecture.relatedness_threshold}
    return _graph(len(parses), {entity: roles[entity] for entity in entities}, related, architecture)


def referent_graph(sentences: Sequence[str], architecture: Architecture) -> Graph:
    """Names and things, with the form of each mention for its role, and edges between words that are alike.

    What one sentence alone mentions is a node if it is like something in another: "a crash", then "the accident".
    """
    if not architecture.is_graph:
        return Graph([], [], [], [])
    forms = referents(sentences, "en")
    names = sorted(forms)
    related = {}
    if names and architecture.has_entity_edges:
        cosines = likeness(names, "minilm").triu(diagonal=1)
        for first, second in (cosines > ALIKE).nonzero().tolist():
            if len(forms[names[first]].keys() | forms[names[second]].keys()) > 1:
                related[names[first], names[second]] = float(cosines[first, second])
    entities = _kept(_shared(forms, architecture).union(*related), architecture)
    related = {pair: value for pair, value in related.items() if set(pair).issubset(entities)}
    return _graph(len(sentences), {entity: forms[entity] for entity in entities}, related, architecture)


def _shared(roles: Roles, architecture: Architecture) -> set[str]:
    # FE-Graph keeps every noun; the others, those that several sentences share.
    fewest = 1 if architecture.arch == "fe-graph" else architecture.entity_sentences
    return {entity for entity, found in roles.items() if len(found) >= fewest}


def _kept(entities: set[str], architecture: Architecture) -> list[str]:
    chance = random.Random(" ".join(sorted(entities)))  # the ablations treat a paragraph the same way every time
    return [entity for entity in sorted(entities) if chance.random() >= architecture.dropped_entities]


def _graph(count: int, roles: Roles, related: dict[tuple[str, str], float], architecture: Architecture) -> Graph:
    all_pairs = list(combinations(range(count), 2))
    joined = sorted({pair for found in roles.values() for pair in combinations(found, 2)})
    if architecture.arch in ("f-graph", "fe-graph"):
        joined = all_pairs
    numbers = {entity: number for number, entity in enumerate(roles)}
    mentions = [
        (sentence, numbers[entity], role if architecture.edge_labels else Role.OTHER)
        for entity, found in roles.items()
        for sentence, role in found.items()
    ]
    if architecture.shuffle_edges:
        chance = random.Random(" ".join(roles))
        joined = chance.sample(all_pairs, len(joined))
        mentions = [(chance.randrange(count), entity, role) for _, entity, role in mentions]
        numbers = dict(zip(roles, chance.sample(range(len(roles)), len(roles)), strict=True))

    edges = [(first, second) for pair in joined for first, second in permutations(pair)]
    if not architecture.has_entities:
        return Graph([], edges, [], [])
    alike = [(numbers[a], numbers[b], value) for pair, value in related.items() for a, b in permutations(pair)]
    return Graph(list(roles), edges, mentions, alike)
