"""The sentences that a summary may use, and how well each would read in one."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cohorder import limits
from cohorder.analysis.dependence import dependence, leaves_quotation_open
from cohorder.analysis.vectors import TermSpace
from cohorder.characters import count_words
from cohorder.document import Corpus, Sentence
from cohorder.extraction.furniture import is_furniture, without_dateline
from cohorder.reading.blocks import ends_sentence
from cohorder.reporting import counted, notice

_SHORT, _LONG = 6, 65
_UNFIT = re.compile(r"(?:[?:]|\.\.\.|…)[\"”’)]?$|^[a-z]+\b|^[(\[—–-]|https?://|\bthe following\b")
_FIRST_PERSON = re.compile(r"^[^\"“]*\b(?:I|[Mm]y|[Yy]our?)\b")


class Candidates:
    """A corpus without its furniture; or all of it, if it has nothing else."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.readable = readable = [each for each in corpus.sentences if len(each.text) <= limits.SENTENCE_CHARACTERS]
        if not readable:
            raise limits.exceeded("Every sentence", limits.SENTENCE_CHARACTERS, "characters", "Is the text punctuated?")
        if overlong := len(corpus.sentences) - len(readable):
            notice(f"Left out {counted(overlong, 'sentence')} of more than {limits.SENTENCE_CHARACTERS:,} characters.")
        trimmed = [without_dateline(each) for each in readable]
        # A text of unpunctuated lines is all "headings"; it still deserves a summary.
        self.sentences: Sequence[Sentence] = [each for each in trimmed if not is_furniture(each)] or trimmed

    @cached_property
    def space(self) -> TermSpace:
        return TermSpace.of([each.text for each in self.sentences], self.corpus.language)

    @cached_property
    def places(self) -> np.ndarray:
        """Each sentence's place among its document's candidates, so that a title does not push the lead down."""
        documents = np.array([each.document for each in self.sentences])
        return np.arange(len(documents)) - np.searchsorted(documents, documents)

    def leans(self, index: int) -> bool:
        sentence = self.sentences[index]
        if dependence(sentence.text, self.corpus.language):
            return self.places[index] > 0 or sentence.position > 0 or not sentence.text.startswith(("It", "This"))
        return self._is_inside_quotation(index)

    def predecessor(self, index: int) -> int | None:
        return index - 1 if index and self.sentences[index].follows(self.sentences[index - 1]) else None

    def completion(self, index: int) -> int | None:
        """The next sentence, if it is the other half of a quotation that this one opens."""
        following = index + 1
        if following < len(self.sentences) and self._is_inside_quotation(following):
            return following
        return None

    def is_weak(self, index: int) -> bool:
        """Fragments, list items, questions and asides: fit for a summary only when there is nothing better."""
        sentence = self.sentences[index]
        text = sentence.text
        return (
            sentence.kind != "prose"
            or not _SHORT <= count_words(text) <= _LONG
            or not ends_sentence(text)
            or bool(_UNFIT.search(text))
            or text.count("(") != text.count(")")
            or (self.corpus.language == "en" and bool(_FIRST_PERSON.match(text)))
            or (leaves_quotation_open(text) and self.completion(index) is None)
        )

    def _is_inside_quotation(self, index: int) -> bool:
        """Whether a quotation opens earlier in the paragraph and closes here or later."""
        paragraph = [index]
        for step in (-1, 1):
            other = index + step
            while abs(other - index) <= 8 and self._same_paragraph(index, other):
                paragraph.append(other)
                other += step
        before = " ".join(self.sentences[each].text for each in sorted(paragraph) if each < index)
        whole = " ".join(self.sentences[each].text for each in sorted(paragraph))
        return leaves_quotation_open(before) and not leaves_quotation_open(whole)

    def _same_paragraph(self, index: int, other: int) -> bool:
        if not 0 <= other < len(self.sentences):
            return False
        first, second = self.sentences[index], self.sentences[other]
        return (first.document, first.paragraph) == (second.document, second.paragraph)
