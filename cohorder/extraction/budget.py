"""How long a summary may be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cohorder.characters import count_words
from cohorder.document import Sentence
from cohorder.errors import CohorderError
from cohorder.options import DEFAULT_WORDS, Options
from cohorder.reporting import counted


@dataclass(frozen=True)
class Budget:
    amount: int
    in_words: bool

    @classmethod
    def of(cls, options: Options, source_sentences: int) -> "Budget":
        if options.ratio is not None:
            return cls(max(1, int(options.ratio * source_sentences + 1e-9)), in_words=False)
        if options.sentences is not None:
            return cls(options.sentences, in_words=False)
        return cls(options.words or DEFAULT_WORDS, in_words=True)

    def cost(self, sentence: Sentence) -> int:
        return count_words(sentence.text) if self.in_words else 1

    def scaled(self, factor: float) -> "Budget":
        return replace(self, amount=round(self.amount * factor))

    def fill(self, ranked: Sequence[Sentence]) -> list[int]:
        """The indices in `ranked` of the best sentences that fit."""
        chosen, room = [], self.amount
        for index, sentence in enumerate(ranked):
            if (cost := self.cost(sentence)) <= room:
                chosen.append(index)
                room -= cost
        return chosen

    def fitting(self, sentences: Sequence[Sentence]) -> list[int]:
        """The indices of the sentences that fit alone. It is an error if none does."""
        costs = list(map(self.cost, sentences))
        if min(costs) > self.amount:
            raise CohorderError(
                f"No sentence fits in {counted(self.amount, 'word')}: the shortest has {min(costs):,}. Raise --words."
            )
        return [index for index, cost in enumerate(costs) if cost <= self.amount]

    def sentences_held(self, sample: Sequence[Sentence]) -> int:
        """About how many sentences like these it takes."""
        return self.amount * len(sample) // max(1, sum(map(self.cost, sample)))
