"""The plain orders: each is a sort."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cohorder.document import Corpus, Sentence
from cohorder.draft import Draft
from cohorder.errors import OptionError
from cohorder.options import SEARCHES
from cohorder.reporting import counted, notice


@dataclass(frozen=True)
class RuleOrderer:
    name: str
    thematic_strategy: str = "chain"
    seed: int = 0

    def order(self, draft: Draft) -> list[int]:
        return draft.constrained(self._sorted(draft))

    def _sorted(self, draft: Draft) -> list[int]:
        indices = range(len(draft.sentences))
        if self.name == "rank":
            salience = draft.salience
            assert salience is not None
            return sorted(indices, key=lambda index: -salience[index])
        if draft.corpus is None:
            check_sources(self.name, None)
            return list(indices)
        key = self._key(draft.corpus)
        found = [index for index in indices if draft.sentences[index].document is not None]
        lost = [index for index in indices if draft.sentences[index].document is None]
        return sorted(found, key=lambda index: key(draft.sentences[index])) + lost

    def _key(self, corpus: Corpus) -> Callable[[Sentence], Any]:
        name = self.name
        if name == "source":
            return lambda sentence: (sentence.document, sentence.position)
        if name == "place":
            return lambda sentence: (corpus.place(sentence), sentence.document)
        if name == "chronological":
            if undated := sum(document.date is None for document in corpus.documents):
                notice(f"No date was found for {counted(undated, 'document')}: those go last, in the order given.")
            return corpus.chronology

        from cohorder.ordering.themes import Themes

        themes = Themes(corpus, self.seed)
        if name == "thematic":
            ranks = themes.ranks(self.thematic_strategy)
        else:
            ranks = themes.majority_ranks() if name == "majority" else themes.augmented_ranks()
        return lambda sentence: (ranks[themes.of(sentence)], corpus.chronology(sentence))


def check_sources(order: str, corpus: Corpus | None) -> None:
    if corpus is None and order not in (*SEARCHES, "source", "rank"):
        raise OptionError(f"--order {order} needs the documents that the sentences came from. Give --sources.")
