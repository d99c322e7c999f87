"""What a network is made of. A model folder's config.json holds these fields."""

from dataclasses import dataclass
from typing import Any

from cohorder.errors import OptionError, require_choice

ARCHITECTURES = (
    "lstm-ptrnet", "variant-lstm-ptrnet", "attordernet", "f-graph", "s-graph", "fe-graph", "se-graph", "sek-graph",
)  # fmt: skip
ENCODERS = ("minilm", "multilingual", "bilstm")
ENTITIES = ("nouns", "referents")
ABLATIONS: dict[str, dict[str, Any]] = {
    "shuffle-edges": {"shuffle_edges": True},
    "no-edge-labels": {"edge_labels": False},
    "drop-10": {"dropped_entities": 0.1},
    "drop-50": {"dropped_entities": 0.5},
    "no-prior": {"wordnet_prior": False},
    "share-parameters": {"share_parameters": True},
    "no-pair-features": {"pair_features": False},
}
ENCODER_DEFAULTS: dict[str, dict[str, Any]] = {
    "minilm": {"frozen_layers": 1},
    "multilingual": {"frozen_layers": 9, "width": 192, "entity_width": 64},
    "bilstm": {"width": 512, "entity_width": 150, "edge_width": 50, "dropout": 0.5, "pair_features": False},
}


@dataclass(frozen=True, kw_only=True)
class Architecture:
    arch: str = "sek-graph"
    encoder: str = "minilm"
    encoder_layers: int | None = None
    frozen_layers: int = 0
    # Fewer of these in every layer make a slim encoder, which has no weights in common with the hub's layers.
    encoder_heads: int | None = None
    encoder_neurons: int | None = None
    width: int = 256
    entity_width: int = 128
    edge_width: int = 32
    pair_width: int = 128
    steps: int = 3
    dropout: float = 0.05
    pair_features: bool = True
    entities: str = "nouns"
    entity_sentences: int = 2
    relatedness_threshold: float = 0.6
    shuffle_edges: bool = False
    edge_labels: bool = True
    dropped_entities: float = 0.0
    wordnet_prior: bool = True
    share_parameters: bool = False
    as_published: bool = False

    def __post_init__(self) -> None:
        require_choice("architecture", self.arch, ARCHITECTURES)
        require_choice("encoder", self.encoder, ENCODERS)
        require_choice("kind of entity", self.entities, ENTITIES)
        if self.entities == "referents" and self.is_multilingual:
            raise OptionError("--entities referents is for English, so it cannot go with the multilingual encoder.")
        if self.width < 8 or self.width % 8:
            raise OptionError("The width must be a positive multiple of 8.")
        if self.steps < 0 or (self.encoder_layers is not None and self.encoder_layers < 1):
            raise OptionError("--steps must be 0 or more, and --encoder-layers 1 or more.")

    @property
    def is_graph(self) -> bool:
        return self.arch.endswith("graph")

    @property
    def has_entities(self) -> bool:
        return self.arch in ("fe-graph", "se-graph", "sek-graph")

    @property
    def has_entity_edges(self) -> bool:
        return self.arch == "sek-graph"

    @property
    def needs_nouns(self) -> bool:
        return self.is_graph and self.entities == "nouns"

    @property
    def is_multilingual(self) -> bool:
        return self.encoder == "multilingual"
