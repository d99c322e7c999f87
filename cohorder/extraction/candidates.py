"""The sentences that a summary may use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from cohorder import limits
from cohorder.analysis.vectors import TermSpace, likeness_to_the_rest
from cohorder.characters import leaves_quotation_open
from cohorder.document import Corpus, Sentence
from cohorder.extraction.chapters import chapters, whole_documents
from cohorder.extraction.datelines import without_dateline
from cohorder.reading.blocks import ends_sentence
from cohorder.reading.outline import Outline
from cohorder.reporting import counted, notice

_LONGEST_QUOTATION = 8  # sentences on either side


class Candidates:
    """A corpus without its headings and datelines, and a long document without its back matter."""

    def __init__(self, corpus: Corpus, *, by_chapter: bool = True) -> None:
        self.corpus = corpus
        self.readable = readable = [each for each in corpus.sentences if len(each.text) <= limits.SENTENCE_CHARACTERS]
        if not readable:
            raise limits.exceeded("Every sentence", limits.SENTENCE_CHARACTERS, "characters", "Is the text punctuated?")
        if overlong := len(corpus.sentences) - len(readable):
            notice(f"Left out {counted(overlong, 'sentence')} of more than {limits.SENTENCE_CHARACTERS:,} characters.")
        # A text of unpunctuated lines is all "headings"; it still deserves a summary.
        prose = [each for each in readable if each.kind != "heading"] or readable
        self.prose_count, self.outline = len(prose), Outline(corpus)
        parts = chapters(prose, self.outline) if by_chapter else whole_documents(prose)
        self.sentences: Sequence[Sentence] = [without_dateline(each) for part in parts for each in part.sentences]
        # A document that is not long is one chapter.
        self.chapters = np.repeat(np.arange(len(parts)), [len(part.sentences) for part in parts])
        self.chapter_weights = np.array([part.weight for part in parts])[self.chapters]

    def at(self, indices: Iterable[int]) -> list[Sentence]:
        return [self.sentences[index] for index in indices]

    def is_part_of_quotation(self, index: int) -> bool:
        """Whether a quotation runs on past either end of the sentence, and closes within the paragraph."""
        sentence = self.sentences[index]
        nearby = self.sentences[max(0, index - _LONGEST_QUOTATION) : index + _LONGEST_QUOTATION + 1]
        paragraph = [
            each for each in nearby if (each.document, each.paragraph) == (sentence.document, sentence.paragraph)
        ]
        before = " ".join(each.text for each in paragraph if each.position < sentence.position)
        is_open = leaves_quotation_open(before) or leaves_quotation_open(sentence.text)
        return is_open and not leaves_quotation_open(" ".join(each.text for each in paragraph))

    def is_within_turn(self, index: int) -> bool:
        """Whether it is in a transcript, and its speaker is named only in an earlier sentence."""
        turn = self.outline.turn(self.sentences[index])
        return turn is not None and turn.start < self.sentences[index].start

    @cached_property
    def as_read(self) -> list[Sentence]:
        """For the editor, to whom a missing stop means debris. A list item or a one-line note needs none.

        It learned from news, where all that matters comes first, so it gets each chapter as an article.
        """
        sizes = Counter(each.document for each in self.corpus.sentences)
        stopped = [
            replace(each, text=f"{each.text}.")
            if (each.kind != "prose" or sizes[each.document] == 1) and not ends_sentence(each.text)
            else each
            for each in self.sentences
        ]
        if not self.chapter_weights.any():
            return stopped
        return [replace(each, document=at) for each, at in zip(stopped, self.chapters.tolist(), strict=True)]

    @cached_property
    def space(self) -> TermSpace:
        return TermSpace.of([each.text for each in self.sentences], self.corpus.language)

    @cached_property
    def is_isolated(self) -> np.ndarray:
        """Whether each sentence has no content word that another has."""
        return likeness_to_the_rest(self.space.vectors) < 1e-9

    @cached_property
    def places(self) -> np.ndarray:
        """Each sentence's place among its chapter's candidates, so that a title does not push the lead down."""
        return np.arange(len(self.chapters)) - np.searchsorted(self.chapters, self.chapters)
