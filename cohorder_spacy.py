"""Registers `nlp.add_pipe("cohorder")`.

spaCy imports its entry points for every pipeline, so this stands outside the package, and imports it only when asked.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

# As the keywords of `cohorder.score`. None leaves the choice to cohorder.
_SETTINGS = dict.fromkeys(("metric", "entity_weight", "embedder", "explain", "language", "device"))


@Language.factory("cohorder", assigns=["doc._.cohorder"], default_config=_SETTINGS)
def make_component(
    nlp: Language, name: str, metric: Any, entity_weight: Any, embedder: Any, explain: Any, language: Any, device: Any
) -> Callable[[Doc], Doc]:
    from cohorder.spacy_component import Component

    options = {"metric": metric, "entity_weight": entity_weight, "embedder": embedder, "explain": explain}
    return Component(nlp.lang, options | {"language": language, "device": device})
