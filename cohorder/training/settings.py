"""How a network is trained."""

from dataclasses import dataclass
from pathlib import Path

from cohorder.errors import OptionError


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`whole` trains on texts as they are; otherwise on openings, runs and subsets with gaps."""

    epochs: float = 3.0
    batch_size: int = 16
    learning_rate: float | None = None
    whole: bool = False
    validate_every: int | None = None
    validation_texts: int = 500
    patience: int = 5
    seed: int = 0
    language: str = "en"
    start_from: str | None = None
    glove: Path | None = None

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "learning_rate", "validate_every", "validation_texts", "patience"):
            value = getattr(self, name)
            if value is not None and not 0 < value < float("inf"):
                raise OptionError(f"--{name.replace('_', '-')} must be above 0.")
