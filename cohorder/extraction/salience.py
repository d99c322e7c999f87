"""How much each candidate matters, by each extractor's measure."""

import numpy as np
from scipy import sparse

from cohorder.analysis.vectors import unit_rows
from cohorder.extraction.candidates import Candidates
from cohorder.extraction.lexrank import lexrank
from cohorder.reporting import notice

POSITION_DECAY = 0.8
_STRAY = 0.35
_QUERY_SHARE = 0.85


def lexrank_salience(candidates: Candidates) -> np.ndarray:
    vectors = candidates.space.vectors
    prior = (1.0 + candidates.places) ** -POSITION_DECAY
    # An early sentence that is like no other is an aside, not a lead.
    is_linked = vectors @ (vectors.T @ np.ones(len(prior))) - (vectors * vectors).sum(axis=1) > 1e-9
    return lexrank(vectors, prior * np.where(is_linked, 1, 0.2) * _belonging(candidates))


def _belonging(candidates: Candidates) -> np.ndarray:
    """1 for each sentence, or less where its document has far less in common with the others than is usual."""
    _, documents = np.unique([sentence.document or 0 for sentence in candidates.sentences], return_inverse=True)
    count = len(documents)
    membership = sparse.csr_array((np.ones(count), (documents, np.arange(count))))
    centres = unit_rows(membership @ candidates.space.vectors)
    likeness = centres @ centres.sum(axis=0) - (centres * centres).sum(axis=1)
    belonging: np.ndarray = np.clip(likeness / max(_STRAY * np.median(likeness), 1e-9), 0.2, 1) ** 2
    return belonging[documents]


def lead_salience(candidates: Candidates) -> np.ndarray:
    return 1 / (1.0 + candidates.places)


def focused(salience: np.ndarray, candidates: Candidates, query: str) -> np.ndarray:
    """Mostly a walk that restarts at the sentences which match the query (Otterbacher et al. 2005)."""
    space = candidates.space
    relevance = space.vectors @ space.embed([query]).toarray()[0]
    if not relevance.any():
        notice(f"No sentence has a content word of the query {query!r}, so the summary is a general one.")
        return salience
    near_query = lexrank(space.vectors, relevance, damping=0.3)
    return _QUERY_SHARE * near_query / near_query.max() + (1 - _QUERY_SHARE) * salience / salience.max()
