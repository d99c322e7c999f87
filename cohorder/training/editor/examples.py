"""Labelled clusters, and written lines, as inputs with their targets."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from cohorder.analysis.editor.features import Word, split_words
from cohorder.analysis.editor.inputs import Inputs, prepare
from cohorder.document import Sentence
from cohorder.evaluation.labels import Labels
from cohorder.extraction.candidates import Candidates
from cohorder.options import Options
from cohorder.reading.jsonl import Row
from cohorder.reading.sources import make_corpus, row_documents

_CPU = torch.device("cpu")
_LINES_AN_EXAMPLE = 30


@dataclass(frozen=True)
class Example:
    """A target is None where the labels do not give it.

    junk, leans, opens, key: (sentences). same: (sentences, sentences).
    assumes, introduces: (sentences, referents). named: (sentences, words), the words that name what is assumed.
    """

    inputs: Inputs
    junk: Tensor
    leans: Tensor | None = None
    opens: Tensor | None = None
    key: Tensor | None = None
    same: Tensor | None = None
    assumes: Tensor | None = None
    introduces: Tensor | None = None
    named: Tensor | None = None


def from_cluster(row: Row, tokenizer: Tokenizer) -> Example:
    """The cluster is read and split as a user's would be."""
    labels = Labels.of(row)
    corpus = make_corpus(row_documents(row, Options()), row.get("language", "en"))
    sentences, parts, is_debris = zip(
        *_with_debris(Candidates(corpus, by_chapter=False).sentences, labels, row.get("debris", [])), strict=True
    )
    inputs = prepare(sentences, range(len(sentences)), corpus.language, tokenizer, _CPU)
    junk = torch.tensor([added or labels.junk.issuperset(found) for found, added in zip(parts, is_debris, strict=True)])

    def members(groups: Sequence[frozenset[int]]) -> Tensor:
        table = [[not group.isdisjoint(found) for group in groups] for found in parts]
        return torch.tensor(table, dtype=torch.float32).view(len(parts), len(groups))

    introduces = members([each.introduced_by for each in labels.referents])
    assumes = members([each.assumed_by for each in labels.referents]) * (1 - introduces)
    groups = members(labels.same)
    names = [split_words(each.what, corpus.language) for each in labels.referents]
    merits = {"opens": labels.opens, "key": labels.key}
    return Example(
        inputs,
        junk=junk.float(),
        leans=torch.tensor([not labels.leans.isdisjoint(found[:1]) for found in parts]).float(),
        same=(groups @ groups.T > 0).float(),
        assumes=assumes,
        introduces=introduces,
        named=_named(inputs, assumes, names),
        **{name: members([group])[:, 0] * ~junk for name, group in merits.items() if group is not None},
    )


def from_lines(rows: Sequence[Row], tokenizer: Tokenizer, chance: random.Random) -> Iterator[Example]:
    """Lines that are marked only as junk or not, dealt into made-up documents of any length."""
    for language in sorted({row.get("language", "en") for row in rows}):
        lines = [row for row in rows if row.get("language", "en") == language]
        chance.shuffle(lines)
        for first in range(0, len(lines), _LINES_AN_EXAMPLE):
            dealt = lines[first : first + _LINES_AN_EXAMPLE]
            documents = np.cumsum([chance.random() < 0.25 for _ in dealt]).tolist()
            sentences = [
                Sentence(row["text"], document, paragraph=number)
                for number, (row, document) in enumerate(zip(dealt, documents, strict=True))
            ]
            inputs = prepare(sentences, range(len(dealt)), language, tokenizer, _CPU)
            yield Example(inputs, junk=torch.tensor([row["junk"] for row in dealt]).float())


def _with_debris(
    sentences: Sequence[Sentence], labels: Labels, debris: Sequence[Row]
) -> Iterator[tuple[Sentence, list[int], bool]]:
    """Each labelled sentence with its parts, and among them the written debris, which is marked as such."""
    for sentence in sentences:
        parts = labels.parts_of(sentence)
        here = [each for each in debris if each["at"] in parts]
        for each in here:
            if not each["glued"]:
                yield replace(sentence, text=each["text"], paragraph=-1), [], True
        glued = [each["text"] for each in here if each["glued"]]
        if parts:
            yield replace(sentence, text=" ".join([*glued, sentence.text])), parts, bool(glued)


def _named(inputs: Inputs, assumes: Tensor, names: Sequence[Sequence[Word]]) -> Tensor:
    named = torch.zeros(inputs.keys.shape, dtype=torch.bool)
    for sentence, referent in assumes.nonzero().tolist():
        keys = {word.key for word in names[referent] if word.is_content}
        for column, word in enumerate(inputs.words[sentence]):
            named[sentence, column] |= word.key in keys
    return named & inputs.may_refer
