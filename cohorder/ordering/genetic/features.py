"""The fitness features, the paper's (section 3.1) and the two scores, as tables worked out once a text."""

from dataclasses import dataclass

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.relations import Pair
from cohorder.analysis.words import stop_words, words
from cohorder.characters import count_words
from cohorder.draft import Draft
from cohorder.errors import CohorderError
from cohorder.options import DEFAULT_ENTITY_WEIGHT
from cohorder.ordering.genetic.terms import Neighbours, Pairs, Term, rescaled
from cohorder.ordering.themes import Themes
from cohorder.scoring.coherence import entity_overlap, similarity

_NEAR_DUPLICATE = 0.6
_MOST_FOR_FLOW = 40
_OPENING_SHARE = 0.1


@dataclass(frozen=True)
class Context:
    """What a feature is built from. `precedence[a, b]` is the network's probability that a belongs before b."""

    draft: Draft
    analyser: Analyser
    precedence: np.ndarray
    thematic_strategy: str = "chain"
    entity_weight: float = DEFAULT_ENTITY_WEIGHT
    seed: int = 0


def common_entities(context: Context) -> np.ndarray:
    """Equation 1: twice the noun phrases shared, by head lemma, over the two lengths in words."""
    texts = context.draft.texts
    heads = [{noun.lemma for noun in parse.nouns if noun.heads_phrase} for parse in context.analyser.nouns(texts)]
    lengths = np.array([max(1, count_words(text)) for text in texts])
    shared: np.ndarray = np.array([[len(first & second) for second in heads] for first in heads])
    return np.asarray(2 * shared / (lengths[:, None] + lengths[None]))


def word_match(context: Context) -> np.ndarray:
    """Equation 5: each content word's best cosine with a word of the other sentence, over the two lengths."""
    from cohorder.analysis.embedding import WordSumEmbedder, load_embedder

    analyser = context.analyser
    stops = stop_words(analyser.language)
    rows = [[word for word in words(text.casefold()) if word not in stops] or [text] for text in context.draft.texts]
    columns = {word: number for number, word in enumerate(sorted({word for row in rows for word in row}))}
    embedder = load_embedder("words", analyser.encoder, analyser.device)
    assert isinstance(embedder, WordSumEmbedder)
    vectors = embedder.word_vectors(list(columns))
    numbers = [[columns[word] for word in row] for row in rows]
    best = np.stack([(vectors @ vectors[row].T).max(axis=1) for row in numbers], axis=1)  # (words, sentences)
    matched = np.stack([best[row].sum(axis=0) for row in numbers])
    lengths = np.array([len(row) for row in rows])
    return np.asarray((matched + matched.T) / (lengths[:, None] + lengths[None]), dtype=np.float64)


def entity_term(context: Context) -> Term:
    """Equation 2."""
    return Neighbours(rescaled(common_entities(context)), context.draft.most_held())


def precedence_term(context: Context) -> Term:
    return Pairs(context.precedence)


def position_term(context: Context) -> Term:
    draft = context.draft
    if draft.corpus is None or not draft.has_sources:
        return precedence_term(context)
    keys = [None if each.document is None else draft.corpus.chronology(each) for each in draft.sentences]
    return Pairs(np.array([[0.5 if a is None or b is None or a == b else float(a < b) for b in keys] for a in keys]))


def thematic_term(context: Context) -> Term:
    """Equation 4, as 1 / (1 + distance) between the order's topic ranks and the same ranks in the sources' order."""
    draft = context.draft
    if draft.corpus is None or not draft.has_sources:
        return precedence_term(context)
    themes = Themes(draft.corpus, context.seed)
    topic_ranks = themes.ranks(context.thematic_strategy)
    ranks = np.array(
        [themes.count / 2 if (topic := themes.of(each)) is None else topic_ranks[topic] for each in draft.sentences]
    )
    return lambda orders: 1 / (1 + np.linalg.norm(ranks[orders] - np.sort(ranks[orders], axis=1), axis=1))


def redundancy_term(context: Context) -> Term:
    """Equation 6 when the search also selects. It is the same for all orders, so otherwise neighbours count."""
    likeness = word_match(context)
    if context.draft.budget is not None:
        return Pairs(rescaled(likeness), context.draft.most_held())
    return Neighbours(np.clip((likeness - _NEAR_DUPLICATE) / (1 - _NEAR_DUPLICATE), 0, 1))


def relevance_term(context: Context) -> Term:
    salience = np.array(context.draft.salience or [1.0] * len(context.draft.sentences)) + 1e-9
    return lambda orders: salience[orders].sum(axis=1) / salience.sum()


def coherence_term(context: Context) -> Term:
    texts, analyser = context.draft.texts, context.analyser
    names, cosines = analyser.names(texts), analyser.cosines(texts)
    table = [
        [similarity(entity_overlap(a, b), cosines[i, j], context.entity_weight) for j, b in enumerate(names)]
        for i, a in enumerate(names)
    ]
    return Neighbours(rescaled(np.array(table)))


def flow_term(context: Context) -> Term:
    """The pair judge's part of the score: the rest depends on whole orders, and is too slow for a search."""
    texts = context.draft.texts
    if context.analyser.language != "en":
        raise CohorderError("The flow feature is for English only. Leave it out of --fitness.")
    if len(texts) > _MOST_FOR_FLOW:
        raise CohorderError(f"The flow feature reads every pair, so it takes {_MOST_FOR_FLOW} sentences at most.")
    pairs: list[Pair] = [(first, second) for first in [None, *texts] for second in texts]
    judged = context.analyser.judgements(pairs)
    openings = np.concatenate([each.chances for each in judged[: len(texts)]])
    links = np.array([each.link for each in judged[len(texts) :]]).reshape(len(texts), -1)

    def term(orders: np.ndarray) -> np.ndarray:
        if orders.shape[1] == 1:
            return openings[orders[:, 0]]
        steps = links[orders[:, :-1], orders[:, 1:]].mean(axis=1)
        return _OPENING_SHARE * openings[orders[:, 0]] + (1 - _OPENING_SHARE) * steps

    return term
