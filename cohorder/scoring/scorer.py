"""Scores texts by every metric that was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.parsing import highest_roles, pipeline_name
from cohorder.characters import untokenised
from cohorder.document import Sentence
from cohorder.reporting import notice
from cohorder.results import Opening, Score, TextSentence, Transition
from cohorder.scoring.coherence import coherence, entity_overlap, similarity

_ENGLISH_ONLY = ("flow", "entity-grid", "discourse-role")


# A text's sentences, section by section. No step is scored from one section to the next.
Prose = Sequence[Sequence[Sentence]]


class Scorer:
    """`metrics` are those beside the coherence probability."""

    def __init__(self, analyser: Analyser, metrics: Sequence[str], *, entity_weight: float, explain: bool) -> None:
        self.analyser, self.entity_weight, self.explain = analyser, entity_weight, explain
        self.metrics = [name for name in metrics if name not in ("coherence", "flow")]
        self.invalid = [name for name in metrics if name in _ENGLISH_ONLY and analyser.language != "en"]
        self.with_faults = "flow" in metrics
        self.with_flow = self.with_faults and "flow" not in self.invalid
        for name in self.invalid:
            notice(f"{name} was learned from English and is not valid for '{analyser.language}', so it is null.")

    def scores(self, texts: Sequence[Prose], signature: str) -> list[Score]:
        """Analyses all the texts together first, which is faster than one by one."""
        if sentences := [sentence for text in texts if _targets(text) for sentence in _strings(text)]:
            self.analyser.names(sentences)
            if not self.analyser.embedder.is_contextual:
                self.analyser.vectors(sentences)
        if self.with_flow and (readable := [read for text in texts if (read := _as_read(text))]):
            from cohorder.scoring.critic.inputs import steps_of

            self.analyser.meanings([sentence for read in readable for sentence in read])
            self.analyser.judgements([pair for read in readable for pair in steps_of(read)])
        scores = [self._score(text, signature) for text in texts]
        return list(map(self._criticised, scores, texts)) if self.with_faults else scores

    def _criticised(self, score: Score, text: Prose) -> Score:
        """With faults and, in English, flow."""
        from cohorder.scoring.critic.critic import criticise, whole_flow
        from cohorder.scoring.faults import Critique

        if not (texts := _as_read(text)):
            return score
        remarks = criticise(texts, self.analyser)
        critique = Critique(texts, remarks, self.analyser)
        kinds = [sentence.kind for section in text for sentence in section]
        faults = tuple(fault for fault in critique.faults() if kinds[fault.sentence] != "heading")
        messages = {fault.sentence: fault.message for fault in faults}

        def causes(index: int) -> tuple[str, ...]:
            cause = messages.get(index) or critique.weakness(index)
            return (cause,) if cause else ()

        steps = [
            replace(each, flow=remarks[each.sentence].flow, causes=causes(each.sentence)) for each in score.transitions
        ]
        score = replace(score, faults=faults, transitions=tuple(steps))
        if remarks[0].flow is None or not steps:
            return score
        flow = whole_flow([remarks[0], *(remarks[each.sentence] for each in steps)])
        return replace(score, flow=flow, opening=Opening(remarks[0].flow, causes(0)))

    def _score(self, text: Prose, signature: str) -> Score:
        language, sentences, targets = self.analyser.language, _strings(text), _targets(text)
        shown = tuple(TextSentence(sentence.shown) for section in text for sentence in section)
        if not targets:
            return Score(None, None, None, shown, (), signature, language, metrics=dict.fromkeys(self.metrics))
        names, vectors = self.analyser.names(sentences), self.analyser.vectors(sentences).astype(np.float64)
        transitions = []
        for index in targets:
            overlap = entity_overlap(names[index - 1], names[index])
            cosine = round(float(vectors[index - 1] @ vectors[index]), 6)
            transitions.append(
                Transition(
                    entity_overlap=overlap,
                    cosine=cosine,
                    similarity=similarity(overlap, cosine, self.entity_weight),
                    flow=None,
                    shared_names=tuple(sorted(names[index - 1] & names[index])),
                    sentence=index,
                )
            )
        return Score(
            source=None,
            coherence=coherence([transition.similarity for transition in transitions]),
            flow=None,
            sentences=shown,
            transitions=tuple(transitions),
            signature=signature,
            language=language,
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


def _as_read(text: Prose) -> list[str]:
    """A bullet needs no full stop, and must not be taken for a sentence that was cut off."""
    return [
        untokenised(each.text) + "." * (each.kind == "bullet" and each.text[-1:].isalnum())
        for section in text
        for each in section
    ]


def _targets(text: Prose) -> list[int]:
    """The sentences that a step leads to: all but each section's first."""
    *starts, count = accumulate(map(len, text), initial=0)
    return sorted(set(range(count)).difference(starts))
