"""Labelled stories as the `standing` model's inputs and answers."""

import datetime
from collections import Counter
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
from cohorder.reading.jsonl import Row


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


def sentences_of(row: Row) -> list[Sentence]:
    places: Counter[int] = Counter()
    found = []
    for document, start, end in row["sentences"]:
        text = plain(row["documents"][document]["text"][start:end])
        found.append(Sentence(text, document, places[document], paragraph=places[document]))
        places[document] += 1
    return found


def story_of(row: Row, analyser: Analyser) -> Story:
    sentences = sentences_of(row)
    texts, documents = [each.text for each in sentences], np.array([each.document for each in sentences])
    days = np.array([datetime.date.fromisoformat(each["date"]).toordinal() for each in row["documents"]])[documents]
    review, places = analyser.review(sentences, range(len(texts))), np.array([each.position for each in sentences])
    inputs = prepare(Reports(texts, documents, places, days, review, analyser.meanings(texts), "en"))

    def marked(label: str) -> Tensor:
        return torch.tensor(np.isin(np.arange(len(texts)), list(map(int, row.get(label, ())))))

    is_asked = torch.tensor([[question in row for question in QUESTIONS]] * len(texts))
    is_asked[:, QUESTIONS.index("outdated")] &= torch.tensor(days < days.max())
    answers = torch.stack([marked(question) for question in QUESTIONS], dim=1)
    return Story(inputs, answers, is_asked, marked("passable"), is_written="file" not in row)
