"""Summarizing collections of documents."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

from cohorder import limits
from cohorder.document import Corpus
from cohorder.draft import Draft
from cohorder.extraction.budget import Budget
from cohorder.extraction.extract import extract
from cohorder.options import SEARCHES, SUMY_EXTRACTORS, Options
from cohorder.ordering.genetic.settings import PRESET_SURPLUS
from cohorder.pipeline.arranging import Arrangement, Arranger
from cohorder.pipeline.remarks import coverage, doubts
from cohorder.pipeline.reports import make_reports, make_scorer
from cohorder.pipeline.signature import signature
from cohorder.pipeline.texts import by_language
from cohorder.reading.sources import Sources, read_corpus
from cohorder.reporting import counted, notice
from cohorder.results import Report, Summary, SummarySentence


def summarize_sources(sources: Sources, options: Options) -> Summary:
    return summarize_corpora([read_corpus(sources, options)], options)[0]


def summarize_corpora(corpora: Sequence[Corpus], options: Options) -> list[Summary]:
    def summarize(batch: list[Corpus], language: str) -> list[Summary]:
        arranger = Arranger(language, options)
        drafts = [_extract(corpus, arranger) for corpus in batch]
        starts = list(zip(arranger.arrange(drafts), map(_by_rank, drafts), strict=True))
        scorer = make_scorer(arranger.analyser, options)
        choices = {name: getattr(options, name) for name in ("extractor", "words", "sentences", "ratio", "query")}
        is_sumy = options.extractor in SUMY_EXTRACTORS
        choices |= {"sumy": version("sumy")} if is_sumy else {"editor": arranger.editor_version}
        reports = make_reports(
            drafts,
            [([before], [arranged.order]) for arranged, before in starts],
            [arranger.fitness_changes([start]) for start in starts],
            scorer,
            signature(scorer, choices | arranger.choices(), options.seed),
        )
        return [_summary(arranged, report, options) for (arranged, _), report in zip(starts, reports, strict=True)]

    return by_language(corpora, summarize)


def _extract(corpus: Corpus, arranger: Arranger) -> Draft:
    options = arranger.options
    _check_length(corpus, arranger)
    draft = extract(corpus, options, arranger.analyser, surplus=PRESET_SURPLUS.get(options.preset or "", 1.0))
    if options.sentences and len(draft.sentences) < options.sentences:
        held = counted(len(draft.sentences), "distinct sentence")
        notice(f"Asked for {options.sentences:,} sentences, but the documents hold only {held}.")
    # A plain order, or a preset of the genetic paper, has its own idea of what comes first.
    return draft if options.order in SEARCHES and not options.preset else replace(draft, opening=None)


def _by_rank(draft: Draft) -> list[int]:
    runs = {run[0]: run for run in draft.runs()}
    ranked = replace(draft, opening=None).constrained(range(len(draft.sentences)))
    return draft.within_budget([runs[index] for index in ranked if index in runs])


def _check_length(corpus: Corpus, arranger: Arranger) -> None:
    """Refuses, before the work of choosing them, far more sentences than could be ordered or scored."""
    budget = Budget.of(arranger.options, len(corpus.sentences))
    sample = corpus.sentences[:: 1 + len(corpus.sentences) // 1_000]
    expected = min(len(corpus.sentences), budget.sentences_held(sample))
    arranger.check(expected // 2)
    if expected > limits.TEXT_SENTENCES:
        raise limits.exceeded("The summary", limits.TEXT_SENTENCES, "sentences", "Ask for a shorter one.")


def _summary(arranged: Arrangement, report: Report, options: Options) -> Summary:
    draft = arranged.draft.rearranged(arranged.order)
    assert draft.corpus is not None and draft.salience is not None
    sentences = tuple(
        SummarySentence(each.text, draft.corpus.documents[each.document or 0].name, each.start, each.end, salience)
        for each, salience in zip(draft.sentences, draft.salience, strict=True)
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
        coverage=coverage(draft.sentences, draft.corpus),
        doubts=doubts(draft),
    )
