"""Summarizing collections of documents."""

from collections.abc import Sequence
from dataclasses import replace

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus
from cohorder.extraction.budget import Budget
from cohorder.extraction.extract import Extract, extract
from cohorder.options import SEARCHES, SUMY_EXTRACTORS, Options
from cohorder.ordering.draft import Draft
from cohorder.ordering.genetic.settings import PRESET_SURPLUS
from cohorder.pipeline.arranging import Arranger, Change
from cohorder.pipeline.remarks import coverage, doubts
from cohorder.pipeline.texts import by_language
from cohorder.reporting import counted, notice
from cohorder.results import Report, Summary, SummarySentence


def summarize_corpora(corpora: Sequence[Corpus], options: Options) -> list[Summary]:
    def summarize(group: list[Corpus], language: str) -> list[Summary]:
        arranger = Arranger(Analyser(language, options))
        extracts = [_extract(corpus, arranger) for corpus in group]
        drafts = [as_draft(each, corpus, options) for each, corpus in zip(extracts, group, strict=True)]
        changes = [
            Change(draft, _by_rank(draft), order, draft.texts)
            for draft, order in zip(drafts, arranger.order(drafts), strict=True)
        ]
        choices: dict[str, object] = {
            name: getattr(options, name) for name in ("extractor", "words", "sentences", "ratio", "query")
        }
        choices["editor"] = options.extractor not in SUMY_EXTRACTORS and arranger.editor_version
        reports = arranger.reports(changes, choices)
        return [_summary(*each, options) for each in zip(extracts, changes, reports, strict=True)]

    return by_language(corpora, summarize)


def as_draft(chosen: Extract, corpus: Corpus, options: Options) -> Draft:
    """A plain order, or a preset of the genetic paper, has its own idea of what comes first."""
    return Draft(
        chosen.sentences,
        corpus,
        chosen.salience,
        chosen.bonds,
        opening=chosen.opening if options.order in SEARCHES and not options.preset else None,
        costs=tuple(map(chosen.budget.cost, chosen.sentences)),
        budget=chosen.budget.amount if options.preset in PRESET_SURPLUS else None,
        prerequisites=chosen.prerequisites,
    )


def _extract(corpus: Corpus, arranger: Arranger) -> Extract:
    options = arranger.options
    _check_length(corpus, arranger)
    chosen = extract(corpus, options, arranger.analyser, surplus=PRESET_SURPLUS.get(options.preset or "", 1.0))
    if options.sentences and len(chosen.sentences) < options.sentences:
        held = counted(len(chosen.sentences), "distinct sentence")
        notice(f"Asked for {options.sentences:,} sentences, but the documents hold only {held}.")
    return chosen


def _by_rank(draft: Draft) -> list[int]:
    chains = {chain[0]: chain for chain in draft.chains()}
    ranked = replace(draft, opening=None).constrained(range(len(draft.sentences)))
    return draft.within_budget([chains[index] for index in ranked if index in chains])


def _check_length(corpus: Corpus, arranger: Arranger) -> None:
    """Refuses, before the work of choosing them, far more sentences than could be ordered or scored."""
    budget = Budget.of(arranger.options, len(corpus.sentences))
    sample = corpus.sentences[:: 1 + len(corpus.sentences) // 1_000]
    expected = min(len(corpus.sentences), budget.sentences_held(sample))
    arranger.check(expected // 2)
    if expected > limits.TEXT_SENTENCES:
        raise limits.exceeded("The summary", limits.TEXT_SENTENCES, "sentences", "Ask for a shorter one.")


def _summary(chosen: Extract, change: Change, report: Report, options: Options) -> Summary:
    draft = change.draft
    assert draft.corpus is not None and draft.salience is not None
    sentences = tuple(
        SummarySentence(
            each.text, draft.corpus.documents[each.document or 0].name, each.start, each.end, draft.salience[index]
        )
        for index in change.after
        for each in [draft.sentences[index]]
    )
    citations = tuple(dict.fromkeys(sentence.source for sentence in sentences)) if options.cite else ()
    lines = [f"{each.text} [{citations.index(each.source) + 1}]" if citations else each.text for each in sentences]
    return Summary(
        text="\n".join(lines),
        order=options.order,
        sentences=sentences,
        scores=report.after.scores,
        scores_before=report.before.scores,
        signature=report.after.signature,
        report=report,
        citations=citations,
        coverage=coverage([draft.sentences[index] for index in change.after], draft.corpus),
        doubts=doubts(chosen, change.after),
    )
