"""Labelled stories as the `standing` model's inputs and answers."""

import datetime
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.news.network import QUESTIONS, Inputs, prepare
from cohorder.analysis.news.reports import Reports
from cohorder.characters import plain
from cohorder.document import Sentence
from cohorder.extraction.candidates import Candidates
from cohorder.options import Options
from cohorder.reading.jsonl import Row
from cohorder.reading.sources import make_corpus, row_documents


class Story(NamedTuple):
    """answers, is_asked: (sentences, QUESTIONS). is_passable: (sentences), a second-best opening."""

    inputs: Inputs
    answers: Tensor
    is_asked: Tensor
    is_passable: Tensor
    is_written: bool


class InEnglish(Analyser):
    """Reads English with another language's models, since all the labels are in English."""

    def __init__(self, encoder: str) -> None:
        super().__init__("en")
        self._models = Analyser("en" if encoder == "minilm" else "fr")

    @property
    def encoder(self) -> str:
        return self._models.encoder

    @property
    def editor_folder(self) -> Path:
        return self._models.editor_folder


def labelled_texts(row: Row) -> list[str]:
    return [plain(row["documents"][document]["text"][start:end]) for document, start, end in row["sentences"]]


def sentences_of(row: Row) -> list[Sentence]:
    places: Counter[int] = Counter()
    found = []
    for (document, _, _), text in zip(row["sentences"], labelled_texts(row), strict=True):
        found.append(Sentence(text, document, places[document], paragraph=places[document]))
        places[document] += 1
    return found


def reports_of(row: Row, analyser: Analyser) -> Reports:
    """The labelled sentences. Those of a `whole` story are a shortlist, and are read within their articles."""
    texts, documents = labelled_texts(row), np.array([document for document, _, _ in row["sentences"]])
    sentences, listed = _among_the_rest(row) if row.get("whole") else (sentences_of(row), list(range(len(texts))))
    days = np.array([datetime.date.fromisoformat(each["date"]).toordinal() for each in row["documents"]])[documents]
    places = np.array(listed) - np.searchsorted([each.document or 0 for each in sentences], documents)
    return Reports(texts, documents, places, days, analyser.review(sentences, listed), analyser.meanings(texts), "en")


def story_of(row: Row, reports: Reports) -> Story:
    count = len(reports.texts)

    def marked(label: str) -> Tensor:
        numbers = chain.from_iterable(row.get(label, ())) if label == "core" else row.get(label, ())
        return torch.tensor(np.isin(np.arange(count), list(map(int, numbers))))

    is_asked = torch.tensor([[question in row for question in QUESTIONS]] * count)
    is_asked[:, QUESTIONS.index("outdated")] &= torch.tensor(reports.is_later.any(axis=1))
    answers = torch.stack([marked(question) for question in QUESTIONS], dim=1)
    return Story(prepare(reports), answers, is_asked, marked("passable"), is_written="file" not in row)


def _among_the_rest(row: Row) -> tuple[list[Sentence], list[int]]:
    sentences = Candidates(make_corpus(row_documents(row, Options()), "en"), by_chapter=False).as_read

    def nearest(document: int, start: int) -> int:
        """Reading tidies the spaces, which moves offsets a little."""
        own = [index for index, each in enumerate(sentences) if each.document == document]
        return min(own, key=lambda index: abs(sentences[index].start - start))

    return sentences, [nearest(document, start) for document, start, _ in row["sentences"]]
