"""The order in which the sources take up their topics (section 3.1 of the genetic paper; Barzilay et al. 2002)."""

import numpy as np

from cohorder.analysis.topics import cluster
from cohorder.analysis.vectors import TermSpace
from cohorder.document import Corpus, Sentence

_RELATED_SHARE = 0.6


class Themes:
    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.corpus = corpus
        self.labels = cluster(TermSpace.of([each.text for each in corpus.sentences], corpus.language).vectors, seed)
        self.count = int(self.labels.max()) + 1
        documents = np.array([each.document for each in corpus.sentences])
        self.starts = np.searchsorted(documents, np.arange(len(corpus.documents) + 1))
        self.by_document = np.split(self.labels, self.starts[1:-1])

    def of(self, sentence: Sentence) -> int | None:
        return (
            None if sentence.document is None else int(self.labels[self.starts[sentence.document] + sentence.position])
        )

    def precedence(self) -> np.ndarray:
        """[i, j]: of the pairs of a topic-i and a topic-j sentence in one document, the share with i's first."""
        before = np.zeros((self.count, self.count))
        for labels in self.by_document:
            seen = np.zeros(self.count)
            for label in labels:
                before[:, label] += seen
                seen[label] += 1
        both = before + before.T
        shares: np.ndarray = np.divide(before, both, out=np.full_like(before, 0.5), where=both > 0)
        np.fill_diagonal(shares, 0)
        return shares

    def ranks(self, strategy: str) -> np.ndarray:
        """Each topic's rank in the sources' thematic order."""
        precedence = self.precedence()
        return np.argsort(order_by_sum(precedence) if strategy == "sum" else order_by_chain(precedence))

    def majority_ranks(self) -> np.ndarray:
        """Next comes the topic that most documents introduce before the others that remain."""
        wins = np.zeros((self.count, self.count))
        for labels in self.by_document:
            topics, first_seen = np.unique(labels, return_index=True)
            wins[np.ix_(topics, topics)] += first_seen[:, None] < first_seen[None]
        order: list[int] = []
        remaining = list(range(self.count))
        while remaining:
            among = wins[np.ix_(remaining, remaining)]
            order.append(remaining.pop(int((among.sum(axis=1) - among.sum(axis=0)).argmax())))
        return np.argsort(order)

    def augmented_ranks(self) -> np.ndarray:
        """Topics that usually share a paragraph form blocks; blocks, and the topics in each, go by first report."""
        from scipy.sparse.csgraph import connected_components

        in_document, in_paragraph = np.zeros((2, self.count, self.count))
        for number, labels in enumerate(self.by_document):
            topics = np.unique(labels)
            in_document[np.ix_(topics, topics)] += 1
            paragraphs: dict[int, set[int]] = {}
            for sentence, label in zip(self.corpus.sentences[self.starts[number] :], labels, strict=False):
                paragraphs.setdefault(sentence.paragraph, set()).add(label)
            for first, second in {(a, b) for group in paragraphs.values() for a in group for b in group}:
                in_paragraph[first, second] += 1
        blocks = connected_components(in_paragraph > _RELATED_SHARE * in_document)[1]

        reported = sorted(self.corpus.sentences, key=self.corpus.chronology)
        topics_in_turn = list(dict.fromkeys(self.of(sentence) or 0 for sentence in reported))
        blocks_in_turn = list(dict.fromkeys(blocks[topics_in_turn]))
        return np.argsort(sorted(topics_in_turn, key=lambda topic: blocks_in_turn.index(blocks[topic])))


def order_by_sum(precedence: np.ndarray) -> list[int]:
    """Equation 3: the topic that the others precede least comes first."""
    return list(np.argsort(precedence.sum(axis=0), kind="stable").tolist())


def order_by_chain(precedence: np.ndarray) -> list[int]:
    """Algorithm 1: start from the strongest pair, then grow the chain at whichever end has the stronger link."""
    if len(precedence) == 1:
        return [0]
    links = precedence - np.eye(len(precedence))
    order = [int(topic) for topic in np.unravel_index(links.argmax(), links.shape)]
    while remaining := [topic for topic in range(len(links)) if topic not in order]:
        before, after = links[remaining, order[0]], links[order[-1], remaining]
        if before.max() > after.max():
            order.insert(0, remaining[before.argmax()])
        else:
            order.append(remaining[after.argmax()])
    return order
