"""Ordering drafts with the chosen orderer, and scoring them before and after."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus, Sentence
from cohorder.options import SEARCHES
from cohorder.ordering.draft import Draft, Orderer
from cohorder.ordering.rules import RuleOrderer
from cohorder.pipeline.signature import signature
from cohorder.resources.folders import fingerprint, network_folder
from cohorder.results import Excerpt, FeatureChange, Report
from cohorder.scoring.scorer import Scorer

if TYPE_CHECKING:
    from cohorder.ordering.genetic.orderer import GeneticOrderer
    from cohorder.ordering.neural.orderer import NeuralOrderer

# An input stands if the network finds it at least e ** this times as likely as a random order.
GOOD_ENOUGH = 0.0
_EXCERPT_CHARACTERS = 260


@dataclass(frozen=True)
class Change:
    """A draft with two of its orders, and its sentences as they are to be printed."""

    draft: Draft
    before: Sequence[int]
    after: Sequence[int]
    shown: Sequence[str]


class Arranger:
    def __init__(self, analyser: Analyser) -> None:
        self.analyser, self.options = analyser, analyser.options

    @cached_property
    def neural(self) -> "NeuralOrderer":
        from cohorder.ordering.neural.orderer import NeuralOrderer

        return NeuralOrderer(self.analyser)

    @cached_property
    def genetic(self) -> "GeneticOrderer":
        import cohorder.pipeline.fitness  # noqa: F401  (registers the scores as features)
        from cohorder.ordering.genetic.orderer import GeneticOrderer

        return GeneticOrderer(self.analyser, lambda drafts: self.neural.precedence(drafts))

    @property
    def editor_version(self) -> str:
        return fingerprint(self.analyser.editor_folder)

    def check(self, count: int) -> None:
        """Refuses early, before any model is loaded."""
        if count > limits.SEARCH_SENTENCES and (self.options.order in SEARCHES or self.options.if_better):
            raise limits.too_long_to_search()

    def order(self, drafts: Sequence[Draft]) -> list[list[int]]:
        for draft in drafts:
            self.check(len(draft.sentences))
        name = self.options.order
        orderer: Orderer = (
            self.neural if name == "neural" else self.genetic if name == "ga" else RuleOrderer(self.options)
        )
        return orderer.order(drafts)

    def already_good(self, drafts: Sequence[Draft]) -> list[bool]:
        return [evidence >= GOOD_ENOUGH for evidence in self.neural.input_evidence(drafts)]

    def reports(self, changes: Sequence[Change], choices: dict[str, object]) -> list[Report]:
        options = self.options
        scorer = Scorer(self.analyser, with_flow=options.explain or "flow" in options.metric)
        scorer.prepare(
            [[each.draft.texts[i] for i in order] for each in changes for order in (each.before, each.after)]
        )
        signed = signature(scorer, choices | self.choices())
        return [self._report(change, scorer, signed) for change in changes]

    def _report(self, change: Change, scorer: Scorer, signed: str) -> Report:
        draft, texts = change.draft, change.draft.texts
        before, after = (
            scorer.score([texts[i] for i in order], [change.shown[i] for i in order], signed)
            for order in (change.before, change.after)
        )
        places = {index: place for place, index in enumerate(change.before)}
        bonds = set(draft.bonds)
        fitness: tuple[FeatureChange, ...] = ()
        if self.options.explain and self.options.order == "ga":
            fitness = self.genetic.changes(draft, change.before, change.after)
        return Report(
            before,
            after,
            origins=tuple(places.get(index) for index in change.after),
            excerpts=tuple(_excerpt(draft.sentences[index], draft.corpus) for index in change.after),
            fitness=fitness,
            bonded=frozenset(place for place, pair in enumerate(pairwise(change.after), 1) if pair in bonds),
        )

    def choices(self) -> dict[str, object]:
        options = self.options
        choices: dict[str, object] = {
            "order": options.order,
            "keep-first": options.keep_first,
            "if-better": options.if_better,
        }
        if options.order == "ga":
            choices["fitness"] = ",".join(f"{name}={weight:g}" for name, weight in self.genetic.weights.items())
            choices["search"] = ",".join(map(str, asdict(self.genetic.settings).values()))
            choices["preset"] = options.preset
        if options.order in ("ga", "thematic"):
            choices["thematic"] = options.thematic_strategy
        if options.order in SEARCHES or options.if_better:
            choices["model"] = f"{self.neural.folder.name}@{fingerprint(network_folder(self.neural.folder))}"
        return choices


def _excerpt(sentence: Sentence, corpus: Corpus | None) -> Excerpt | None:
    if corpus is None or sentence.document is None:
        return None
    document = corpus.documents[sentence.document]
    start, end = max(0, sentence.start - _EXCERPT_CHARACTERS), sentence.end + _EXCERPT_CHARACTERS
    before, after = document.text[start : sentence.start], document.text[sentence.end : end]
    return Excerpt(
        source=document.name,
        title=document.title,
        date=document.date.isoformat() if document.date else None,
        before=f"… {before.partition(' ')[2] or before}" if start else before,
        text=document.text[sentence.start : sentence.end],
        after=f"{after.rpartition(' ')[0] or after} …" if end < len(document.text) else after,
    )
