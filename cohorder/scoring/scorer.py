"""Scores texts by every metric that was asked for."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.parsing import highest_roles, pipeline_name
from cohorder.document import Sentence
from cohorder.reporting import notice
from cohorder.results import Opening, Score, TextSentence, Transition
from cohorder.scoring.causes import causes
from cohorder.scoring.coherence import coherence, entity_overlap, similarity
from cohorder.scoring.flow import flow, pairs_to_judge

_ENGLISH_ONLY = ("flow", "entity-grid", "discourse-role")


# A text's sentences, section by section. No step is scored from one section to the next.
Prose = Sequence[Sequence[Sentence]]


class Scorer:
    """`metrics` are those beside the coherence probability."""

    def __init__(self, analyser: Analyser, metrics: Sequence[str], *, entity_weight: float, explain: bool) -> None:
        self.analyser, self.entity_weight, self.explain = analyser, entity_weight, explain
        self.metrics = [name for name in metrics if name not in ("coherence", "flow")]
        self.invalid = [name for name in metrics if name in _ENGLISH_ONLY and analyser.language != "en"]
        self.with_flow = "flow" in metrics and "flow" not in self.invalid
        for name in self.invalid:
            notice(f"{name} was learned from English and is not valid for '{analyser.language}', so it is null.")

    def scores(self, texts: Sequence[Prose], signature: str) -> list[Score]:
        """Analyses all the texts together first, which is faster than one by one."""
        scorable = [(_strings(text), targets) for text in texts if (targets := _targets(text))]
        if sentences := [sentence for strings, _ in scorable for sentence in strings]:
            self.analyser.names(sentences)
            if not self.analyser.embedder.is_contextual:
                self.analyser.vectors(sentences)
            if self.with_flow:
                self.analyser.judgements([pair for each in scorable for pair in pairs_to_judge(*each)])
        return [self._score(text, signature) for text in texts]

    def _score(self, text: Prose, signature: str) -> Score:
        language, sentences, targets = self.analyser.language, _strings(text), _targets(text)
        shown = tuple(TextSentence(sentence.shown) for section in text for sentence in section)
        if not targets:
            return Score(None, None, None, shown, (), signature, language, metrics=dict.fromkeys(self.metrics))
        names, vectors = self.analyser.names(sentences), self.analyser.vectors(sentences).astype(np.float64)
        learned = flow(sentences, self.analyser, targets=targets) if self.with_flow else None
        reasons = causes(sentences, learned) if learned else [()] * len(sentences)
        transitions = []
        for number, index in enumerate(targets):
            overlap = entity_overlap(names[index - 1], names[index])
            cosine = round(float(vectors[index - 1] @ vectors[index]), 6)
            transitions.append(
                Transition(
                    entity_overlap=overlap,
                    cosine=cosine,
                    similarity=similarity(overlap, cosine, self.entity_weight),
                    flow=learned.steps[number].flow if learned else None,
                    shared_names=tuple(sorted(names[index - 1] & names[index])),
                    causes=reasons[index],
                    sentence=index,
                )
            )
        return Score(
            source=None,
            coherence=coherence([transition.similarity for transition in transitions]),
            flow=learned.value if learned else None,
            sentences=shown,
            transitions=tuple(transitions),
            signature=signature,
            language=language,
            opening=Opening(learned.opening, reasons[0]) if learned else None,
            metrics={name: None if name in self.invalid else self._metric(name, sentences) for name in self.metrics},
            chains=self._chains(sentences, names) if self.explain else {},
            explained=self.explain,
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
        chains = {name: found for name, found in chains.items() if len(found) > 1}
        if pipeline_name(self.analyser.language):
            for lemma, roles in highest_roles(self.analyser.nouns(sentences)).items():
                if len(roles) > 1 and not any(
                    lemma in name.split() and len(roles) <= len(chains[name]) for name in chains
                ):
                    chains[lemma] = tuple(roles)
        return dict(sorted(chains.items(), key=lambda chain: -len(chain[1])))


def _strings(text: Prose) -> list[str]:
    return [sentence.text for section in text for sentence in section]


def _targets(text: Prose) -> list[int]:
    """The sentences that a step leads to: all but each section's first."""
    *starts, count = accumulate(map(len, text), initial=0)
    return sorted(set(range(count)).difference(starts))
