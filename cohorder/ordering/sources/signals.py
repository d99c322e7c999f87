"""The source network's inputs. None depends on the language, so one network serves all."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.vectors import TermSpace
from cohorder.characters import count_words
from cohorder.draft import Draft
from cohorder.ordering.sources.setting import Setting, setting_of

Table = dict[str, np.ndarray]

# Training saw few dates further apart. Beyond this, the date rule decides.
_MOST_DAYS = 2
_QUOTES = '"“”«»„「」'
_REVIEWED_AT_ONCE = 160


class Reading(NamedTuple):
    """A network's view of a draft. precedence: (first, second), log odds. steps: (1 + previous, next), log chances."""

    precedence: np.ndarray
    steps: np.ndarray


@dataclass(frozen=True)
class Signals:
    """of_sentences: each is (sentences). of_pairs: each is (first, second)."""

    of_sentences: Table
    of_pairs: Table

    def __or__(self, other: "Signals") -> "Signals":
        return Signals(self.of_sentences | other.of_sentences, self.of_pairs | other.of_pairs)


def source_signals(draft: Draft, analyser: Analyser) -> Signals:
    setting = setting_of(draft)
    return (
        _places(draft, setting)
        | _retellings(setting, analyser.language)
        | _review(setting, analyser)
        | _wording(draft, analyser)
    )


def reading_signals(reading: Reading) -> Signals:
    odds, steps = reading
    lift = np.clip(steps + np.log(len(odds)), -6, 4)
    return Signals(
        {"reads_as_opening": lift[0], "reads_early": np.tanh(odds / 2).mean(axis=1)},
        {"reads_before": np.clip(odds, -6, 6), "reads_as_next": lift[1:]},
    )


def days_apart(draft: Draft) -> np.ndarray:
    """(first, second): how many days later the second was reported; 0 where either has no date."""
    assert draft.corpus is not None
    days = np.array([date.toordinal() if (date := draft.corpus.date_of(each)) else np.nan for each in draft.sentences])
    return np.nan_to_num(days[None] - days[:, None])


def _places(draft: Draft, setting: Setting) -> Signals:
    documents, places = setting.documents[setting.rows], setting.places[setting.rows]
    is_found = documents >= 0
    both = is_found[:, None] & is_found[None]
    together = both & (documents[:, None] == documents[None])
    gaps = together * (places[None] - places[:, None])
    nearest = np.where(gaps > 0, gaps, np.inf).min(axis=1, keepdims=True)
    depths = is_found * np.log1p(places)
    lengths = np.array([1 + setting.places[setting.documents == each].max() for each in documents])
    paragraphs = np.array([each.paragraph for each in draft.sentences])
    of_sentences = {
        "found": is_found,
        "depth": depths,
        "lead": is_found & (places == 0),
        "share_of_document": is_found * places / lengths,
        "document_share": together.mean(axis=1),
        "first_of_its_document": is_found & (gaps >= 0).all(axis=1),
        "last_of_its_document": is_found & (gaps <= 0).all(axis=1),
    }
    of_pairs = {
        "deeper": both * (depths[None] - depths[:, None]),
        "same_document": together,
        "further_down": np.sign(gaps),
        "gap": np.sign(gaps) * np.log1p(abs(gaps)),
        "adjacent": gaps == 1,
        "next_of_its_document": gaps == nearest,
        "same_paragraph": together & (paragraphs[:, None] == paragraphs[None]),
        "days_later": days_apart(draft).clip(-_MOST_DAYS, _MOST_DAYS),
    }
    return Signals(of_sentences, of_pairs)


def _retellings(setting: Setting, language: str) -> Signals:
    """Where the documents tell what each sentence tells, and what they tell next."""
    vectors = TermSpace.of([each.text for each in setting.sentences], language).vectors
    rows, documents = setting.rows, setting.documents
    likeness = (vectors[rows] @ vectors.T).toarray()
    echoes = likeness**2 * (documents[None] != documents[rows, None])
    continues = np.append(np.diff(documents) == 0, False)
    votes, weights = np.zeros((2, len(rows), len(rows)))
    for document in np.unique(documents[documents >= 0]):
        matches = likeness[:, documents == document] ** 2
        earlier = matches.cumsum(axis=1) - matches
        votes += earlier @ matches.T
        weights += np.outer(matches.sum(axis=1), matches.sum(axis=1))
    salience = likeness.sum(axis=1) - 1
    elsewhere = (echoes @ np.log1p(setting.places) + 0.1) / (echoes.sum(axis=1) + 0.04)
    of_sentences = {
        "salience": np.log((salience.clip(0) + 0.1) / (salience.clip(0).mean() + 0.1)),
        "retold": np.sqrt(echoes.max(axis=1)),
        "like_a_lead": np.sqrt((echoes * (setting.places == 0)).max(axis=1)),
        "depth_elsewhere": elsewhere,
    }
    after = np.roll(likeness, -1, axis=1) * continues
    before = np.roll(likeness * continues, 1, axis=1)
    of_pairs = {
        "shared_words": likeness[:, rows],
        "told_before": (votes - votes.T) / (weights + 0.2),
        "told_next": np.sqrt(echoes @ after.T**2),
        "like_what_follows": after[:, rows].T,
        "like_what_precedes": before[:, rows],
    }
    return Signals(of_sentences, of_pairs)


def _review(setting: Setting, analyser: Analyser) -> Signals:
    listed, at = np.unique(setting.rows, return_inverse=True)
    of_sentences = {name: np.zeros(len(listed)) for name in ("junk", "leans", "opens", "key")}
    of_pairs = {name: np.zeros((len(listed), len(listed))) for name in ("same_fact", "introduces")}
    for part in np.array_split(np.arange(len(listed)), -(-len(listed) // _REVIEWED_AT_ONCE)):
        review = analyser.review(setting.sentences, listed[part].tolist())
        for name, chances in of_sentences.items():
            chances[part] = getattr(review, name)
        of_pairs["same_fact"][np.ix_(part, part)] = review.same
        of_pairs["introduces"][np.ix_(part, part)] = (review.assumes[..., None] * review.introduces).max(axis=1).T
    return Signals(
        {name: np.sqrt(chances[at]) for name, chances in of_sentences.items()},
        {name: np.sqrt(chances[np.ix_(at, at)]) for name, chances in of_pairs.items()},
    )


def _wording(draft: Draft, analyser: Analyser) -> Signals:
    meanings = analyser.meanings(draft.texts)
    cosines = meanings @ meanings.T
    # Each encoder has its own scale.
    others = cosines[~np.eye(len(cosines), dtype=bool)]
    closeness = (cosines - others.mean()) / (others.std() + 0.05)
    np.fill_diagonal(closeness, 0)
    of_sentences = {
        "length": np.log1p([count_words(text) for text in draft.texts]),
        "quotes": np.array([any(mark in text for mark in _QUOTES) for text in draft.texts]),
        "opens_with_quote": np.array([text.startswith(tuple(_QUOTES)) for text in draft.texts]),
        "central": closeness.mean(axis=1),
    }
    return Signals(of_sentences, {"closeness": closeness})
