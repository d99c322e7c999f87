"""The entity graph (Guinaudeau and Strube 2013) and the entity grid (Barzilay and Lapata 2008)."""

from collections.abc import Sequence
from itertools import combinations

from cohorder.analysis.parsing import Parse, highest_roles
from cohorder.scoring.grids import transition_shares

_LETTERS = "SOX"
_WEIGHTS = (3, 2, 1)


def entity_graph(parses: Sequence[Parse]) -> float:
    """The mean out-degree of the projection P_Acc: products of role weights, divided by the distance."""
    links = (
        _WEIGHTS[roles[first]] * _WEIGHTS[roles[second]] / (second - first)
        for roles in highest_roles(parses).values()
        for first, second in combinations(roles, 2)
    )
    return sum(links) / len(parses)


def entity_grid_features(parses: Sequence[Parse]) -> dict[str, float]:
    columns = [
        {sentence: {_LETTERS[role]} for sentence, role in roles.items()} for roles in highest_roles(parses).values()
    ]
    return transition_shares(columns, len(parses))
