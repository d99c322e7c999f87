"""The paper's fitness features (section 3.1), as tables worked out once a text."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.words import stop_words, words
from cohorder.characters import count_words
from cohorder.ordering.draft import Draft
from cohorder.ordering.genetic.registry import FEATURES, Feature
from cohorder.ordering.genetic.terms import Neighbours, Pairs, Term, rescaled
from cohorder.ordering.themes import Themes

_NEAR_DUPLICATE = 0.6


@dataclass(frozen=True)
class Context:
    """`estimate` gives the network's probability that one sentence belongs before another."""

    draft: Draft
    analyser: Analyser
    estimate: Callable[[], np.ndarray]

    @property
    def has_sources(self) -> bool:
        return any(sentence.document is not None for sentence in self.draft.sentences)


def common_entities(context: Context) -> np.ndarray:
    """Equation 1: twice the noun phrases shared, by head lemma, over the two lengths in words."""
    texts = context.draft.texts
    heads = [{noun.lemma for noun in parse.nouns if noun.heads_phrase} for parse in context.analyser.nouns(texts)]
    lengths = np.array([max(1, count_words(text)) for text in texts])
    shared: np.ndarray = np.array([[len(first & second) for second in heads] for first in heads])
    return np.asarray(2 * shared / (lengths[:, None] + lengths[None]))


def word_match(context: Context) -> np.ndarray:
    """Equation 5: each content word's best cosine with a word of the other sentence, over the two lengths."""
    from cohorder.analysis.embedding import WordSumEmbedder, default_encoder, load_embedder

    analyser = context.analyser
    stops = stop_words(analyser.language)
    rows = [[word for word in words(text.casefold()) if word not in stops] or [text] for text in context.draft.texts]
    columns = {word: number for number, word in enumerate(sorted({word for row in rows for word in row}))}
    embedder = load_embedder("words", default_encoder(analyser.language), analyser.device)
    assert isinstance(embedder, WordSumEmbedder)
    vectors = embedder.word_vectors(list(columns))
    numbers = [[columns[word] for word in row] for row in rows]
    best = np.stack([(vectors @ vectors[row].T).max(axis=1) for row in numbers], axis=1)  # (words, sentences)
    matched = np.stack([best[row].sum(axis=0) for row in numbers])
    lengths = np.array([len(row) for row in rows])
    return np.asarray((matched + matched.T) / (lengths[:, None] + lengths[None]), dtype=np.float64)


def _entity(context: Context) -> Term:
    return Neighbours(rescaled(common_entities(context)))


def _precedence(context: Context) -> Term:
    return Pairs(context.estimate())


def _position(context: Context) -> Term:
    draft = context.draft
    if draft.corpus is None or not context.has_sources:
        return _precedence(context)
    keys = [None if each.document is None else draft.corpus.chronology(each) for each in draft.sentences]
    return Pairs(np.array([[0.5 if a is None or b is None or a == b else float(a < b) for b in keys] for a in keys]))


def _thematic(context: Context) -> Term:
    """Equation 4, as 1 / (1 + distance) between the order's topic ranks and the same ranks in the sources' order."""
    draft, options = context.draft, context.analyser.options
    if draft.corpus is None or not context.has_sources:
        return _precedence(context)
    themes = Themes(draft.corpus, options.seed)
    topic_ranks = themes.ranks(options.thematic_strategy)
    ranks = np.array(
        [themes.count / 2 if (topic := themes.of(each)) is None else topic_ranks[topic] for each in draft.sentences]
    )
    return lambda orders: 1 / (1 + np.linalg.norm(ranks[orders] - np.sort(ranks[orders], axis=1), axis=1))


def _redundancy(context: Context) -> Term:
    """Equation 6 when the search also selects. It is the same for all orders, so otherwise neighbours count."""
    similarity = word_match(context)
    if context.draft.budget is not None:
        return Pairs(rescaled(similarity))
    return Neighbours(np.clip((similarity - _NEAR_DUPLICATE) / (1 - _NEAR_DUPLICATE), 0, 1))


def _relevance(context: Context) -> Term:
    salience = np.array(context.draft.salience or [1.0] * len(context.draft.sentences)) + 1e-9
    return lambda orders: salience[orders].sum(axis=1) / salience.sum()


FEATURES.update(
    entity=Feature(_entity, +1, 0.25),
    thematic=Feature(_thematic, +1, 0.25),
    position=Feature(_position, +1, 0.25),
    precedence=Feature(_precedence, +1, 2.0),
    redundancy=Feature(_redundancy, -1, 0.25),
    relevance=Feature(_relevance, +1, 1.0),
)
DEFAULT_FITNESS = dict.fromkeys(("entity", "thematic", "position", "precedence", "redundancy"))
