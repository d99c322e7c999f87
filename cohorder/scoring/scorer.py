"""Scores texts by every metric that was asked for."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.parsing import highest_roles, pipeline_name
from cohorder.reporting import notice
from cohorder.results import Opening, Score, TextSentence, Transition
from cohorder.scoring.causes import causes
from cohorder.scoring.coherence import coherence, entity_overlap, similarity
from cohorder.scoring.flow import flow, pairs_to_judge

_ENGLISH_ONLY = ("flow", "entity-grid", "discourse-role")


class Scorer:
    def __init__(self, analyser: Analyser, *, with_flow: bool) -> None:
        self.analyser, self.options = analyser, analyser.options
        self.metrics = [name for name in self.options.metric if name not in ("coherence", "flow")]
        asked = ["flow", *self.metrics] if with_flow else self.metrics
        self.invalid = [name for name in asked if name in _ENGLISH_ONLY and analyser.language != "en"]
        self.with_flow = with_flow and "flow" not in self.invalid
        for name in self.invalid:
            notice(f"{name} was learned from English and is not valid for '{analyser.language}', so it is null.")

    def prepare(self, texts: Sequence[Sequence[str]]) -> None:
        """Analyses many texts together, which is faster than one by one."""
        texts = [text for text in texts if len(text) > 1]
        if sentences := [sentence for text in texts for sentence in text]:
            self.analyser.names(sentences)
            if not self.analyser.embedder.is_contextual:
                self.analyser.vectors(sentences)
            if self.with_flow:
                self.analyser.judgements([pair for text in texts for pair in pairs_to_judge(text)])

    def score(self, sentences: Sequence[str], shown: Sequence[str], signature: str, source: str | None = None) -> Score:
        """`sentences` are as the models read them, `shown` as the user gave them."""
        language = self.analyser.language
        texts = tuple(map(TextSentence, shown))
        if len(sentences) < 2:
            return Score(source, None, None, texts, (), signature, language, metrics=dict.fromkeys(self.metrics))
        names, vectors = self.analyser.names(sentences), self.analyser.vectors(sentences).astype(np.float64)
        learned = flow(sentences, self.analyser) if self.with_flow else None
        reasons = causes(sentences, learned) if learned else [()] * len(sentences)
        transitions = []
        for first, second in pairwise(range(len(sentences))):
            overlap = entity_overlap(names[first], names[second])
            cosine = round(float(vectors[first] @ vectors[second]), 6)
            transitions.append(
                Transition(
                    entity_overlap=overlap,
                    cosine=cosine,
                    similarity=similarity(overlap, cosine, self.options.entity_weight),
                    flow=learned.steps[first].flow if learned else None,
                    shared_names=tuple(sorted(names[first] & names[second])),
                    causes=reasons[second],
                )
            )
        return Score(
            source=source,
            coherence=coherence([transition.similarity for transition in transitions]),
            flow=learned.value if learned else None,
            sentences=texts,
            transitions=tuple(transitions),
            signature=signature,
            language=language,
            opening=Opening(learned.opening, reasons[0]) if learned else None,
            metrics={name: None if name in self.invalid else self._metric(name, sentences) for name in self.metrics},
            chains=self._chains(sentences, names) if self.options.explain else {},
            explained=self.options.explain,
        )

    def _metric(self, name: str, sentences: Sequence[str]) -> float:
        from cohorder.scoring import discourse, entities, grids

        if name == "discourse-role":
            return grids.ranked(name, discourse.discourse_role_features(sentences))
        parses = self.analyser.nouns(sentences)
        if name == "entity-graph":
            return round(entities.entity_graph(parses), 6)
        return grids.ranked(name, entities.entity_grid_features(parses))

    def _chains(self, sentences: Sequence[str], names: Sequence[frozenset[str]]) -> dict[str, tuple[int, ...]]:
        """Longest first. A noun that is only part of a shared name is left to the name."""
        chains = {
            name: tuple(at for at, found in enumerate(names) if name in found)
            for name in sorted(frozenset().union(*names))
        }
        chains = {name: places for name, places in chains.items() if len(places) > 1}
        if pipeline_name(self.analyser.language):
            for lemma, roles in highest_roles(self.analyser.nouns(sentences)).items():
                if len(roles) > 1 and not any(
                    lemma in name.split() and len(roles) <= len(chains[name]) for name in chains
                ):
                    chains[lemma] = tuple(roles)
        return dict(sorted(chains.items(), key=lambda chain: -len(chain[1])))
