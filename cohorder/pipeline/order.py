"""Reordering given sentences, each within the part of the text that it may move in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from cohorder.analysis.analyser import Analyser
from cohorder.characters import start_of, untokenised
from cohorder.draft import Draft
from cohorder.options import SEARCHES, Options
from cohorder.ordering.confidence import UNSURE, are_clearly_better, confidence
from cohorder.ordering.rules import check_sources
from cohorder.pipeline.arranging import Arrangement, Arranger
from cohorder.pipeline.reports import excerpt, make_reports, make_scorer, sections_of
from cohorder.pipeline.signature import signature
from cohorder.pipeline.texts import Text, by_language
from cohorder.reading.layout import Group, Move, Piece, permutation
from cohorder.reporting import counted, notice
from cohorder.results import Ordering, Report, TextSentence

_LOST_NAMED = 5


@dataclass(frozen=True)
class _Outcome:
    """What became of one text: an arrangement for each of its groups, and how many `--if-better` would refuse."""

    draft: Draft
    arrangements: list[Arrangement]
    moves: list[Move]
    doubtful: int

    @property
    def order(self) -> list[int]:
        return permutation(len(self.draft.sentences), self.moves)


def order_texts(texts: Sequence[Text], options: Options) -> list[Ordering]:
    def order(batch: list[Text], language: str) -> list[Ordering]:
        arranger = Arranger(language, options)
        outcomes = _arrange(batch, arranger)
        scorer = make_scorer(arranger.analyser, options)
        choices = {
            "editor": any(text.corpus for text in batch) and arranger.editor_version,
            "unit": options.unit != "auto" and options.unit,
        }
        changes = [
            (sections_of(text.sentences), sections_of(text.sentences, outcome.order))
            for text, outcome in zip(batch, outcomes, strict=True)
        ]
        fitness = [
            arranger.fitness_changes([(each, sorted(each.order)) for each in outcome.arrangements])
            for outcome in outcomes
        ]
        signed = signature(scorer, choices | arranger.choices(), options.seed)
        reports = make_reports([outcome.draft for outcome in outcomes], changes, fitness, scorer, signed)
        orderings = [_ordering(*each, options) for each in zip(batch, outcomes, reports, strict=True)]
        return [_with_support(*each, arranger.analyser) for each in zip(orderings, batch, strict=True)]

    return by_language(texts, order)


def permutations(texts: Sequence[Text], options: Options) -> list[list[int]]:
    """The orders alone, without the cost of scoring them."""
    return by_language(
        texts, lambda batch, language: [each.order for each in _arrange(batch, Arranger(language, options))]
    )


def make_draft(text: Text, analyser: Analyser, order: str = "neural") -> Draft:
    draft = _with_sources(text, analyser, order) if text.corpus and text.sentences else Draft(text.sentences)
    return replace(draft, salience=_salience(draft, text.language)) if order == "rank" and text.sentences else draft


def _with_sources(text: Text, analyser: Analyser, order: str) -> Draft:
    from cohorder.extraction.ties import find_ties
    from cohorder.ordering.locating import locate

    assert text.corpus
    sentences = locate(text.sentences, text.corpus)
    # Whoever asks for a plain sort wants one, so only a bond that is all but certain may disturb it.
    is_search = order in SEARCHES
    bonds, prerequisites = find_ties(sentences, text.corpus, analyser, least=0.5 if is_search else 0.99)
    return Draft(tuple(sentences), text.corpus, bonds=bonds, prerequisites=prerequisites if is_search else ())


def _arrange(texts: list[Text], arranger: Arranger) -> list[_Outcome]:
    options = arranger.options
    groups = [_groups(text, options.unit) for text in texts]
    for text, own in zip(texts, groups, strict=True):
        check_sources(options.order, text.corpus)
        arranger.check(max((len(_sentences_of(group)) for group in own), default=0))
    drafts = [make_draft(text, arranger.analyser, options.order) for text in texts]
    if options.keep_first:
        drafts = [replace(each, opening=next(iter(sections_of(each.sentences)[0]), None)) for each in drafts]
    parts = [_part(draft, group) for draft, own in zip(drafts, groups, strict=True) for group in own]
    everything = arranger.arrange(parts)
    arranged, doubts = iter(everything), iter(_are_doubtful(everything, arranger.analyser))

    outcomes = []
    for draft, own in zip(drafts, groups, strict=True):
        arrangements = list(islice(arranged, len(own)))
        is_doubtful = list(islice(doubts, len(own)))
        if options.if_better:
            arrangements = [
                replace(each, order=sorted(each.order)) if is_refused else each
                for each, is_refused in zip(arrangements, is_doubtful, strict=True)
            ]
        moves = [_move(group, each.order) for group, each in zip(own, arrangements, strict=True)]
        outcomes.append(_Outcome(draft, arrangements, moves, sum(is_doubtful)))
    return outcomes


def _groups(text: Text, unit: str) -> list[Group]:
    if text.layout:
        return text.layout.groups(unit)
    return [tuple(Piece(range(0), range(index, index + 1)) for index in range(len(text.sentences)))]


def _sentences_of(group: Group) -> range:
    return range(group[0].sentences.start, group[-1].sentences.stop)


def _part(draft: Draft, group: Group) -> Draft:
    """A group's own draft, in which each piece is bonded into one."""
    inside = [pair for piece in group for pair in pairwise(piece.sentences)]
    ends, starts = {piece.sentences[-1] for piece in group}, {piece.sentences[0] for piece in group}
    between = [(first, second) for first, second in draft.bonds if first in ends and second in starts]
    part = replace(draft, bonds=tuple(inside)).rearranged(_sentences_of(group))
    for first, second in between:
        bond = first - group[0].sentences.start, second - group[0].sentences.start
        bonded = replace(part, bonds=(*part.bonds, bond))
        # Pieces bonded in a circle would start no run, and be lost.
        if sum(map(len, bonded.runs())) == len(part.sentences):
            part = bonded
    return part


def _move(group: Group, order: Sequence[int]) -> Move:
    """From an order of the group's sentences to one of its pieces."""
    starting = {piece.sentences.start - group[0].sentences.start: number for number, piece in enumerate(group)}
    return group, [starting[index] for index in order if index in starting]


def _are_doubtful(arrangements: Sequence[Arrangement], analyser: Analyser) -> list[bool]:
    changed = {
        at: (each.draft, each.order, each.opinion)
        for at, each in enumerate(arrangements)
        if each.opinion is not None and each.order != sorted(each.order)
    }
    is_better = dict(zip(changed, are_clearly_better(list(changed.values()), analyser), strict=True))
    return [not is_better.get(at, True) for at in range(len(arrangements))]


def _ordering(text: Text, outcome: _Outcome, report: Report, options: Options) -> Ordering:
    order = outcome.order
    sentences = outcome.draft.at(order)
    markdown = text.layout.rewritten(outcome.moves) if text.layout else None
    is_markdown = bool(text.layout and text.layout.is_given)
    judged = [(each.draft, each.order, each.opinion) for each in outcome.arrangements if each.opinion]
    sureness = confidence(judged)
    scored = {index for section in sections_of(text.sentences, order) for index in section}
    return Ordering(
        text=markdown if markdown and is_markdown else "\n".join(sentence.shown for sentence in sentences),
        order=options.order,
        permutation=order,
        sentences=tuple(TextSentence(sentence.shown) for sentence in sentences),
        scores=report.after.scores,
        scores_before=report.before.scores,
        signature=report.after.signature,
        report=replace(report, turns=tuple(turn for turn, index in enumerate(order) if index in scored)),
        confidence=sureness,
        unsure=sureness is not None and sureness < UNSURE,
        doubtful_changes=outcome.doubtful,
        markdown=markdown,
    )


def _with_support(ordering: Ordering, text: Text, analyser: Analyser) -> Ordering:
    """Paraphrases are matched only here, for citing: they do not help to find the order."""
    if text.corpus is None or not text.sentences:
        return ordering
    from cohorder.scoring.sourcing import sourced
    from cohorder.scoring.support import find_support

    sentences = [text.sentences[index] for index in ordering.permutation]
    matches = find_support([untokenised(each.text) for each in sentences], text.corpus, analyser)
    prose = ordering.report.turns or ()
    if lost := [f"'{start_of(sentences[turn].text)}'" for turn in prose if matches[turn].source is None]:
        named = ", ".join(lost[:_LOST_NAMED]) + (" and others" if len(lost) > _LOST_NAMED else "")
        notice(f"{counted(len(lost), 'sentence')} of {len(prose)} could not be found in the sources: {named}.")
    excerpts = tuple(excerpt(matches[turn].source, text.corpus) for turn in prose)
    return replace(
        ordering,
        sentences=tuple(sourced(*pair, text.corpus) for pair in zip(sentences, matches, strict=True)),
        report=replace(ordering.report, excerpts=excerpts),
    )


def _salience(draft: Draft, language: str) -> tuple[float, ...]:
    """Each sentence's LexRank among the others, and among its sources if it has any."""
    from cohorder.analysis.vectors import TermSpace
    from cohorder.extraction.lexrank import lexrank

    sources = [sentence.text for sentence in draft.corpus.sentences] if draft.corpus else []
    ranks = lexrank(TermSpace.of(draft.texts + sources, language).vectors)
    return tuple(ranks[: len(draft.sentences)].round(12).tolist())
