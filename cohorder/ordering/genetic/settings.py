"""The search's settings, and the paper's six configurations (its Table 1)."""

from collections.abc import Mapping
from dataclasses import dataclass

from cohorder.options import Options

_ORDERING = {"entity": 1.0, "thematic": 1.0, "position": 1.0}
_SELECTING = _ORDERING | {"relevance": 1.0, "redundancy": -1.0}
PRESET_FITNESS: dict[str, Mapping[str, float]] = {
    "sumg1": _ORDERING,
    "sumg2": {"thematic": 1.0},
    "sumg3": {"entity": 1.0},
    "sumg4": {"entity": 1.0, "thematic": 1.0},
    "sumg5": _SELECTING,
    "sumg6": _SELECTING,
}
PRESET_SURPLUS = {"sumg5": 1.25, "sumg6": 1.5}


@dataclass(frozen=True)
class Settings:
    operators: str = "permutation"
    population: int = 24
    generations: int = 60
    crossover: float = 0.7
    mutation: float = 0.5

    @classmethod
    def of(cls, options: Options) -> "Settings":
        operators = options.operators or ("paper" if options.preset else "permutation")
        defaults = PAPER if operators == "paper" else cls()
        given = {name: getattr(options, name) for name in ("population", "generations", "crossover", "mutation")}
        return cls(
            operators, **{name: getattr(defaults, name) if value is None else value for name, value in given.items()}
        )


PAPER = Settings("paper", population=300, generations=300, crossover=0.01, mutation=0.001)
