"""A story's headline, taken from its sources."""

from collections.abc import Sequence

import numpy as np

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.figures import amounts
from cohorder.document import Corpus

_MOST_READ = 30
# A title this unlike the summary is a site's name or a menu.
_LEAST_COSINE = 0.25
_LATER = 0.1


def headline(told: Sequence[str], corpus: Corpus, analyser: Analyser) -> str | None:
    """The title that is nearest to the summary. In a story of several dates, the later and the current do better."""
    by_date = sorted(corpus.documents, key=lambda each: each.date.toordinal() if each.date else 0)
    titled = [each for each in by_date if each.title]
    titled = titled[::-1][:: 1 + len(titled) // _MOST_READ]
    if not titled:
        return None
    titles = [each.title or "" for each in titled]
    if not told:
        return titles[0]
    gist = analyser.meanings(told).mean(axis=0)
    fits = analyser.meanings(titles) @ gist / np.linalg.norm(gist)
    if fits.max() < _LEAST_COSINE and len(corpus.documents) > 1:
        return None
    if len({each.date for each in titled} - {None}) > 1:
        current = amounts(" ".join(told), corpus.language)
        fits -= 2 * _LATER * np.array([not amounts(title, corpus.language) <= current for title in titles])
        fits -= _LATER * np.linspace(0, 1, len(titles))
    return titles[int(fits.round(4).argmax())]
