"""The plain orders: each is a sort."""

from collections.abc import Callable, Sequence
from typing import Any

from cohorder.document import Corpus, Sentence
from cohorder.errors import OptionError
from cohorder.options import Options
from cohorder.ordering.draft import Draft
from cohorder.reporting import counted, notice


class RuleOrderer:
    def __init__(self, options: Options) -> None:
        self.options = options

    def order(self, drafts: Sequence[Draft]) -> list[list[int]]:
        return [draft.constrained(self._sorted(draft)) for draft in drafts]

    def _sorted(self, draft: Draft) -> list[int]:
        indices = range(len(draft.sentences))
        if self.options.order == "rank":
            salience = draft.salience
            assert salience is not None
            return sorted(indices, key=lambda index: -salience[index])
        if draft.corpus is None:
            if self.options.order == "source":
                return list(indices)
            raise needs_sources(self.options.order)
        key = self._key(draft.corpus)
        found = [index for index in indices if draft.sentences[index].document is not None]
        lost = [index for index in indices if draft.sentences[index].document is None]
        return sorted(found, key=lambda index: key(draft.sentences[index])) + lost

    def _key(self, corpus: Corpus) -> Callable[[Sentence], Any]:
        name = self.options.order
        if name == "source":
            return lambda sentence: (sentence.document, sentence.position)
        if name == "place":
            return lambda sentence: (corpus.place(sentence), sentence.document)
        if name == "chronological":
            if undated := sum(document.date is None for document in corpus.documents):
                notice(f"No date was found for {counted(undated, 'document')}: those go last, in the order given.")
            return corpus.chronology

        from cohorder.ordering.themes import Themes

        themes = Themes(corpus, self.options.seed)
        if name == "thematic":
            ranks = themes.ranks(self.options.thematic_strategy)
        else:
            ranks = themes.majority_ranks() if name == "majority" else themes.augmented_ranks()
        return lambda sentence: (ranks[themes.of(sentence)], corpus.chronology(sentence))


def needs_sources(order: str) -> OptionError:
    return OptionError(f"--order {order} needs the documents that the sentences came from. Give --sources.")
