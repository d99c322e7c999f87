"""How well each candidate answers `--query`, by meaning. benchmarks/queries.py checks the weights."""

from dataclasses import dataclass

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.likeness import cosines
from cohorder.analysis.vectors import count_terms
from cohorder.analysis.words import content_words, stem
from cohorder.extraction.candidates import Candidates
from cohorder.reporting import notice

_MOST_EMBEDDED = 800
_COMMONEST_WORDS = 20_000


@dataclass(frozen=True)
class Weights:
    """Beside the cosine with the query, from which the share `subject` of what all the sentences have is taken.

    words: of how well the query's words are matched. neighbour: of the cosine of the sentence on either side.
    least_cosine: where no sentence has this, nor a word of the query, the query is about something else.
    """

    subject: float = 0.8
    words: float = 0.3
    neighbour: float = 0.15
    least_cosine: float = 0.15


WEIGHTS = Weights()


def relevance(candidates: Candidates, query: str, analyser: Analyser, weights: Weights = WEIGHTS) -> np.ndarray:
    """From 1 for the best match, to 0 for the worse half."""
    matches = _word_matches(candidates, query, analyser)
    read = np.sort(np.argsort(-matches, kind="stable")[:_MOST_EMBEDDED])
    meanings = analyser.meanings([each.text for each in candidates.at(read)])
    [wanted] = analyser.meanings([query])
    has_a_word = (candidates.space.vectors @ candidates.space.embed([query]).toarray()[0]).any()
    found = np.zeros(len(matches))
    if (meanings @ wanted).max() < weights.least_cosine and not has_a_word:
        notice(f"No sentence seems to be about the query {query!r}, so the summary is a general one.")
        return found

    # Asked about "the crash", every sentence of a crash's story is near; the rest of the question must decide.
    subject = meanings.mean(axis=0)
    own = meanings - weights.subject * subject
    wanted = wanted - weights.subject * subject * (subject @ wanted) / (subject @ subject)
    found[read] = own @ wanted / (np.linalg.norm(own, axis=1) * np.linalg.norm(wanted)).clip(1e-9)
    follows = candidates.places[1:] > 0
    beside = np.maximum(np.append(0, found[:-1] * follows), np.append(found[1:] * follows, 0))
    scores = (found + weights.neighbour * beside + weights.words * matches)[read]
    floor = np.median(scores)
    found[read] = ((scores - floor).clip(0) / max(scores.max() - floor, 1e-9)) ** 2
    return found.round(4)


def _word_matches(candidates: Candidates, query: str, analyser: Analyser) -> np.ndarray:
    """For each sentence, the mean over the query's words of the nearest word's cosine. A rare word counts for more."""
    language, columns = analyser.language, dict[str, int]()
    counts = count_terms([content_words(each.text, language) for each in candidates.sentences], columns)
    asked, vocabulary = content_words(query, language), np.array(list(columns), dtype=object)
    if not asked or not columns:
        return np.zeros(len(candidates.sentences))
    common = np.argsort(-counts.sum(axis=0), kind="stable")[:_COMMONEST_WORDS]
    nearness = np.zeros((len(asked), len(vocabulary)))
    nearness[:, common] = cosines(asked, vocabulary[common].tolist(), analyser.encoder)
    stems = np.array([stem(word, language) for word in vocabulary], dtype=object)
    for row, word in zip(nearness, asked, strict=True):
        row[stems == stem(word, language)] = 1
    matches = np.array([counts.sign().multiply(row).max(axis=1).toarray().ravel() for row in nearness])
    rarity = np.log((matches.shape[1] + 1) / (1 + (matches == 1).sum(axis=1))) + 0.01
    return rarity @ matches / rarity.sum()
