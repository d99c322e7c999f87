"""Reordering given sentences."""

from collections.abc import Sequence
from dataclasses import replace

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.document import Sentence
from cohorder.options import SEARCHES, Options
from cohorder.ordering.draft import Draft
from cohorder.pipeline.arranging import Arranger, Change
from cohorder.pipeline.texts import Text, by_language
from cohorder.reporting import counted, notice
from cohorder.results import Ordering


def order_texts(texts: Sequence[Text], options: Options, *, advise: bool = False) -> list[Ordering]:
    """With `advise`, a notice says when an input's own order was about as good."""

    def order(group: list[Text], language: str) -> list[Ordering]:
        arranger = Arranger(Analyser(language, options))
        drafts, orders = _arrange(group, arranger, advise)
        changes = [
            Change(draft, range(len(order)), order, text.given)
            for draft, order, text in zip(drafts, orders, group, strict=True)
        ]
        choices: dict[str, object] = {"editor": any(text.corpus for text in group) and arranger.editor_version}
        return [
            Ordering(
                text="\n".join(sentence.text for sentence in report.after.sentences),
                order=options.order,
                permutation=order,
                sentences=report.after.sentences,
                scores=report.after.scores,
                scores_before=report.before.scores,
                signature=report.after.signature,
                report=report,
            )
            for order, report in zip(orders, arranger.reports(changes, choices), strict=True)
        ]

    return by_language(texts, order)


def permutations(texts: Sequence[Text], options: Options) -> list[list[int]]:
    """The orders alone, without the cost of scoring them."""
    return by_language(texts, lambda group, language: _arrange(group, Arranger(Analyser(language, options)), False)[1])


def make_draft(text: Text, analyser: Analyser) -> Draft:
    options = analyser.options
    draft = Draft(tuple(map(Sentence, text.sentences)), opening=0 if options.keep_first else None)
    if text.corpus:
        from cohorder.extraction.ties import find_ties
        from cohorder.ordering.locating import locate

        sentences = locate(text.sentences, text.corpus)
        if lost := sum(sentence.document is None for sentence in sentences):
            notice(f"{counted(lost, 'sentence')} of {len(sentences)} could not be found in the sources.")
        # Whoever asks for a plain sort wants one, so it gives way only to a bond that is all but certain.
        is_search = options.order in SEARCHES
        bonds, prerequisites = find_ties(sentences, text.corpus, analyser, least=0.5 if is_search else 0.99)
        draft = replace(
            draft,
            sentences=tuple(sentences),
            corpus=text.corpus,
            bonds=bonds,
            prerequisites=prerequisites if is_search else (),
        )
    return replace(draft, salience=_salience(draft, text.language)) if options.order == "rank" else draft


def _arrange(texts: list[Text], arranger: Arranger, advise: bool) -> tuple[list[Draft], list[list[int]]]:
    options = arranger.options
    for text in texts:
        arranger.check(len(text.sentences))
    drafts = [make_draft(text, arranger.analyser) for text in texts]
    orders = arranger.order(drafts)
    if not (options.if_better or advise):
        return drafts, orders
    if advise and options.order in SEARCHES and any(order[1:] and order == sorted(order) for order in orders):
        notice("The input's order was about as good as any, so nothing moved.")
    moved = [at for at, order in enumerate(orders) if order != sorted(order) and len(order) <= limits.SEARCH_SENTENCES]
    for at, is_good in zip(moved, arranger.already_good([drafts[at] for at in moved]), strict=True):
        if is_good and options.if_better:
            orders[at] = sorted(orders[at])
            notice("Kept the input's order: the new one was not clearly better.")
        elif is_good:
            notice("The input's order was about as good. --if-better would have kept it.")
    return drafts, orders


def _salience(draft: Draft, language: str) -> tuple[float, ...]:
    """Each sentence's LexRank among the others, and among its sources if it has any."""
    from cohorder.analysis.vectors import TermSpace
    from cohorder.extraction.lexrank import lexrank

    sources = [sentence.text for sentence in draft.corpus.sentences] if draft.corpus else []
    ranks = lexrank(TermSpace.of(draft.texts + sources, language).vectors)
    return tuple(ranks[: len(draft.sentences)].round(12).tolist())
