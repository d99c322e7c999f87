"""Summarizing collections of documents."""

from collections.abc import Sequence

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus
from cohorder.extraction.budget import Budget
from cohorder.extraction.extract import Extract, extract
from cohorder.options import Options
from cohorder.ordering.draft import Draft
from cohorder.ordering.genetic.settings import PRESET_SURPLUS
from cohorder.pipeline.arranging import Arranger, Change
from cohorder.pipeline.texts import by_language
from cohorder.reporting import counted, notice
from cohorder.results import Report, Summary, SummarySentence


def summarize_corpora(corpora: Sequence[Corpus], options: Options) -> list[Summary]:
    def summarize(group: list[Corpus], language: str) -> list[Summary]:
        arranger = Arranger(Analyser(language, options))
        drafts = [_draft(corpus, arranger) for corpus in group]
        changes = [
            Change(draft, draft.within_budget(draft.chains()), order, draft.texts)
            for draft, order in zip(drafts, arranger.order(drafts), strict=True)
        ]
        choices: dict[str, object] = {
            name: getattr(options, name) for name in ("extractor", "words", "sentences", "ratio", "query")
        }
        reports = arranger.reports(changes, choices)
        return [_summary(change, report, options) for change, report in zip(changes, reports, strict=True)]

    return by_language(corpora, summarize)


def _draft(corpus: Corpus, arranger: Arranger) -> Draft:
    options = arranger.options
    _check_length(corpus, arranger)
    surplus = PRESET_SURPLUS.get(options.preset or "")
    chosen: Extract = extract(corpus, options, arranger.analyser, surplus=surplus or 1.0)
    if options.sentences and len(chosen.sentences) < options.sentences:
        held = counted(len(chosen.sentences), "distinct sentence")
        notice(f"Asked for {options.sentences:,} sentences, but the documents hold only {held}.")
    return Draft(
        chosen.sentences,
        corpus,
        chosen.salience,
        chosen.bonds,
        costs=tuple(map(chosen.budget.cost, chosen.sentences)),
        budget=chosen.budget.amount if surplus else None,
    )


def _check_length(corpus: Corpus, arranger: Arranger) -> None:
    """Refuses, before the work of choosing them, far more sentences than could be ordered or scored."""
    budget = Budget.of(arranger.options, len(corpus.sentences))
    sample = corpus.sentences[:: 1 + len(corpus.sentences) // 1_000]
    expected = min(len(corpus.sentences), budget.amount * len(sample) // max(1, sum(map(budget.cost, sample))))
    arranger.check(expected // 2)
    if expected > limits.TEXT_SENTENCES:
        raise limits.exceeded("The summary", limits.TEXT_SENTENCES, "sentences", "Ask for a shorter one.")


def _summary(change: Change, report: Report, options: Options) -> Summary:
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
    )
