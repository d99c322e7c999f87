"""What must come before what, among sentences that someone else took from the sources."""

from collections.abc import Sequence

from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus, Sentence
from cohorder.draft import Ties
from cohorder.extraction.datelines import without_dateline
from cohorder.extraction.risks import Risks
from cohorder.extraction.shortlist import in_parts


def find_ties(sentences: Sequence[Sentence], corpus: Corpus, analyser: Analyser, least: float) -> tuple[Ties, Ties]:
    """The bonds and prerequisites that are likelier than `least`. `sentences` carry their places, where known."""
    prose = [without_dateline(each) for each in corpus.sentences if each.kind != "heading"]
    by_text = sorted(range(len(sentences)), key=lambda index: sentences[index].text)
    given_at = {(sentences[index].document, sentences[index].position): index for index in by_text}
    found = [at for at, each in enumerate(prose) if (each.document, each.position) in given_at]

    bonds, prerequisites = [], []
    for part in in_parts(found):
        sources = [prose[at] for at in part]
        given = [given_at[each.document, each.position] for each in sources]
        risks = Risks(sources, analyser.review(prose, part), corpus)
        bonds += [(given[first], given[second]) for first, second in risks.bonds(range(len(part)), least)]
        by_place = sorted(range(len(part)), key=lambda index: corpus.place(sources[index]))
        prerequisites += [(given[first], given[second]) for first, second in risks.prerequisites(by_place, least)]
    return tuple(bonds), tuple(prerequisites)
