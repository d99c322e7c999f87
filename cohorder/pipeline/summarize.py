"""Summarizing collections of documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

from cohorder import limits
from cohorder.analysis.analyser import Analyser
from cohorder.document import Corpus
from cohorder.draft import Draft
from cohorder.errors import CohorderError, OptionError, ResourceError
from cohorder.extraction.budget import Budget
from cohorder.extraction.extract import extract
from cohorder.extraction.settings import SETTINGS, Settings
from cohorder.options import SEARCHES, SUMY_EXTRACTORS, Options
from cohorder.ordering.genetic.settings import PRESET_SURPLUS
from cohorder.ordering.rules import RuleOrderer
from cohorder.pipeline.arranging import Arrangement, Arranger
from cohorder.pipeline.citing import cited_sentences
from cohorder.pipeline.headline import headline
from cohorder.pipeline.inbox import corpus_of, read_inbox
from cohorder.pipeline.remarks import coverage, doubts, is_mixed
from cohorder.pipeline.reports import make_reports, make_scorer
from cohorder.pipeline.signature import signature
from cohorder.pipeline.telling import summary_text
from cohorder.pipeline.texts import by_language
from cohorder.reading.sources import Sources
from cohorder.reporting import counted, notice
from cohorder.resources.folders import fingerprint
from cohorder.resources.locations import shipped
from cohorder.results import Report, Score, Summary

_IN_SIGNATURE = ("extractor", "words", "sentences", "ratio", "query", "timeline", "since", "until")


@dataclass(frozen=True)
class _Job:
    corpus: Corpus
    settings: Settings

    @property
    def language(self) -> str:
        return self.corpus.language


def summarize_sources(sources: Sources, known: Sources | None, options: Options) -> Summary:
    corpus = corpus_of(*read_inbox(sources, known, options), options.language)
    return summarize_inboxes([corpus], options)[0]


def summarize_inboxes(corpora: Sequence[Corpus], options: Options) -> list[Summary]:
    """Each also says whether its sources are mixed."""
    summaries = summarize_corpora(corpora, options)
    return [_with_mixing(summary, corpus, options) for summary, corpus in zip(summaries, corpora, strict=True)]


def _with_mixing(summary: Summary, corpus: Corpus, options: Options) -> Summary:
    if not summary.sentences or not is_mixed(corpus, Analyser(corpus.language, device=options.device)):
        return summary
    notice(
        "The sources seem to be mixed: they tell several stories, which this summary blends. `cohorder digest` "
        "summarizes each story, and --each each document."
    )
    return replace(summary, mixed=True, title=None)


def summarize_corpora(
    corpora: Sequence[Corpus], options: Options, settings: Sequence[Settings] = (), *, lenient: bool = False
) -> list[Summary]:
    """If `lenient`, a corpus that cannot be summarized gets a notice and an empty summary, not an error."""

    def summarize(jobs: list[_Job], language: str) -> list[Summary]:
        arranger = Arranger(language, options)
        drafts = [_extract(job, arranger, lenient) for job in jobs]
        told = [draft for draft in drafts if draft.sentences]
        starts = [(_in_date_order(each, options), _by_rank(each.draft)) for each in _arranged(told, arranger)]
        scorer = make_scorer(arranger.analyser, options)
        signed = signature(scorer, _choices(arranger), options.seed)
        changes = [([before], [arranged.order]) for arranged, before in starts]
        reports = make_reports(told, changes, [arranger.fitness_changes([each]) for each in starts], scorer, signed)

        done = iter(zip((each.draft.rearranged(each.order) for each, _ in starts), reports, strict=True))
        blank = Score(None, None, None, (), (), signed, language)
        results = [next(done) if each.sentences else (each, Report(blank, blank, (), ())) for each in drafts]
        return [_summary(draft, report, arranger) for draft, report in results]

    return by_language(list(map(_Job, corpora, settings or [SETTINGS] * len(corpora))), summarize)


def _choices(arranger: Arranger) -> dict[str, object]:
    options = arranger.options
    choices = {name: getattr(options, name) for name in _IN_SIGNATURE}
    if options.extractor in SUMY_EXTRACTORS:
        return choices | {"sumy": version("sumy")} | arranger.choices()
    models = {name: fingerprint(shipped(name)) for name in ("news", "standing")}
    return choices | {"editor": arranger.editor_version} | models | arranger.choices()


def _extract(job: _Job, arranger: Arranger, lenient: bool) -> Draft:
    corpus, options = job.corpus, arranger.options
    if not corpus.sentences:
        return Draft((), corpus, ())
    try:
        _check_length(corpus, arranger)
        surplus = PRESET_SURPLUS.get(options.preset or "", 1.0)
        draft = extract(corpus, options, arranger.analyser, surplus=surplus, settings=job.settings)
    except CohorderError as error:
        if not lenient or isinstance(error, OptionError | ResourceError):
            raise
        notice(f"{corpus.documents[0].name} has no summary. {error}")
        return Draft((), replace(corpus, known=()), ())
    if options.sentences and 0 < len(draft.sentences) < options.sentences and not lenient:
        held = counted(len(draft.sentences), "new sentence" if corpus.known else "distinct sentence")
        notice(f"Asked for {options.sentences:,} sentences, but the documents hold only {held}.")
    # A plain order, or a preset of the genetic paper, has its own idea of what comes first.
    return draft if options.order in SEARCHES and not options.preset else replace(draft, opening=None)


def _arranged(drafts: Sequence[Draft], arranger: Arranger) -> list[Arrangement]:
    """The neural orderer keeps one document's own order, so it need not be asked."""

    def is_settled(draft: Draft) -> bool:
        is_plain = arranger.options.order == "neural" and not arranger.options.model
        return is_plain and len({each.document for each in draft.sentences}) == 1

    searched = iter(arranger.arrange([draft for draft in drafts if not is_settled(draft)]))
    return [
        Arrangement(draft, RuleOrderer("source").order(draft), None) if is_settled(draft) else next(searched)
        for draft in drafts
    ]


def _in_date_order(arranged: Arrangement, options: Options) -> Arrangement:
    """In a timeline, the orderer decides only among the sentences of one date."""
    draft = arranged.draft
    if not options.timeline or draft.corpus is None:
        return arranged
    dates = [draft.corpus.chronology(each)[0] for each in draft.sentences]
    return replace(arranged, order=sorted(arranged.order, key=dates.__getitem__))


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


def _summary(draft: Draft, report: Report, arranger: Arranger) -> Summary:
    """`draft` is in its final order."""
    corpus, options = draft.corpus, arranger.options
    assert corpus is not None
    sentences = cited_sentences(draft)
    is_dated = any(each.date for each in sentences)
    if options.timeline and sentences and not is_dated:
        notice("No date was found for the sources, so there is no timeline. Put dates in the files' names.")
    summary = Summary(
        text="",
        order=options.order,
        sentences=sentences,
        scores=report.after.scores,
        scores_before=report.before.scores,
        signature=report.after.signature,
        report=report,
        citations=tuple(dict.fromkeys(sentence.source for sentence in sentences)) if options.cite else (),
        coverage=coverage(draft.sentences, corpus),
        doubts=doubts(draft),
        title=headline(draft.texts, corpus, arranger.analyser),
        timeline=options.timeline and is_dated,
        runs_for_days=corpus.runs_for_days and is_dated,
        nothing_new=not sentences and bool(corpus.known or not corpus.documents),
    )
    return replace(summary, text=summary_text(summary, for_reader=False))
