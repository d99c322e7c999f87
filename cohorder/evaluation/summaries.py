"""How well a summarizer matches reference summaries, and how its summaries read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from cohorder.analysis.words import words
from cohorder.characters import count_words
from cohorder.document import Corpus, Sentence
from cohorder.errors import CohorderError
from cohorder.evaluation.findings import Findings, in_parts, load
from cohorder.evaluation.labels import FAULTS, Labels
from cohorder.evaluation.statistics import mean_of
from cohorder.options import Options
from cohorder.pipeline.summarize import summarize_corpora
from cohorder.reading.jsonl import Row
from cohorder.reading.sources import make_corpus, row_documents
from cohorder.results import Summary

_ROUGE = ("rouge1", "rouge2", "rougeLsum")
_BY_KIND = {f"faults_{kind}": kind for kind in FAULTS}
_OPENER = re.compile(r"\W*(?:he|she|they|his|her|their|these|those|but|however|and|also|instead)\b(?!-)", re.I)


@dataclass(frozen=True)
class Cluster:
    corpus: Corpus
    references: tuple[str, ...]
    labels: Labels | None = None


def load_clusters(path: Path, options: Options, *, limit: int | None = None) -> list[Cluster]:
    def convert(row: Row) -> Cluster:
        references = row.get("references")
        if not references or not isinstance(references, list) or not all(isinstance(each, str) for each in references):
            raise CohorderError('The row needs "references", a list of summaries.')
        language = options.language or Options.of(language=row.get("language")).language
        labels = Labels.of(row) if "junk" in row else None
        return Cluster(make_corpus(row_documents(row, options), language), tuple(references), labels)

    return load(path, convert, options, limit, '"documents" and "references"')


def evaluate_summaries(clusters: Sequence[Cluster], options: Options, against: Options | None = None) -> Findings:
    own, findings = _measure(clusters, options)
    if against is None:
        return findings
    other, theirs = _measure(clusters, against)
    gaps = {
        name: [None if a is None or b is None else a - b for a, b in zip(own[name], other[name], strict=True)]
        for name in own
    }
    return replace(
        findings, against=theirs, difference={name: mean_of(gap, is_difference=True) for name, gap in gaps.items()}
    )


def rouge(sentences: Sequence[str], cluster: Cluster, kinds: Sequence[str] = _ROUGE) -> dict[str, float]:
    """F scores, averaged over the references. English is stemmed, as is usual."""
    from rouge_score.rouge_scorer import RougeScorer

    from cohorder.reading.sentences import split_text

    language = cluster.corpus.language
    scorer = RougeScorer(kinds, use_stemmer=True, tokenizer=None if language == "en" else _AnyScript())
    scores = [scorer.score("\n".join(split_text(each, language)), "\n".join(sentences)) for each in cluster.references]
    return {kind: sum(score[kind].fmeasure for score in scores) / len(scores) for kind in kinds}


def has_stranded_opener(sentences: Sequence[Sentence]) -> bool:
    """Whether a sentence opens with a word such as "He" or "But" and does not follow its predecessor in the source."""
    follows = [False, *(second.follows(first) for first, second in pairwise(sentences))]
    return any(_OPENER.match(each.text) and not is_led for each, is_led in zip(sentences, follows, strict=True))


def fault_figures(sentences: Sequence[Sentence], labels: Labels | None) -> dict[str, float | None]:
    """A figure is None where the row lacks its label."""
    figures: dict[str, float | None] = dict.fromkeys(["faults", "faultless", *_BY_KIND, "good_opening", "key_facts"])
    if labels is None:
        return figures
    found = [kind for kind in labels.faults(sentences) if kind]
    figures |= {"faults": len(found), "faultless": not found}
    figures |= {name: found.count(kind) for name, kind in _BY_KIND.items()}
    parts = [labels.parts_of(sentence) for sentence in sentences]
    if labels.opens:
        figures["good_opening"] = not labels.opens.isdisjoint(parts[0])
    if labels.key:
        figures["key_facts"] = sum(not labels.key.isdisjoint(each) for each in parts) / len(parts)
    return figures


def _in_corpus(summary: Summary, corpus: Corpus) -> list[Sentence]:
    ends = {(corpus.documents[each.document or 0].name, each.end): each for each in corpus.sentences}
    return [replace(ends[each.source, each.end], text=each.text) for each in summary.sentences]


class _AnyScript:
    """rouge-score's own tokenizer keeps only a-z and digits."""

    def tokenize(self, text: str) -> list[str]:
        return words(text.casefold())


def _measure(clusters: Sequence[Cluster], options: Options) -> tuple[dict[str, list[float | None]], Findings]:
    # Flow is most of the cost, so naming other metrics leaves it out.
    scored = options if options.metric else replace(options, metric=("flow",))
    summaries = list(
        in_parts("Summarizing", clusters, lambda part: summarize_corpora([each.corpus for each in part], scored))
    )
    values: dict[str, list[float | None]] = {}
    any_labelled = any(cluster.labels for cluster in clusters)
    for summary, cluster in zip(summaries, clusters, strict=True):
        sentences = _in_corpus(summary, cluster.corpus)
        row = {
            **(fault_figures(sentences, cluster.labels) if any_labelled else {}),
            **rouge([sentence.text for sentence in summary.sentences], cluster),
            **summary.scores.to_dict(),
            **{f"{name}_before": value for name, value in summary.scores_before.to_dict().items()},
            "stranded": has_stranded_opener(sentences) if cluster.corpus.language == "en" else None,
            "words": sum(count_words(sentence.text) for sentence in summary.sentences),
        }
        for name, value in row.items():
            values.setdefault(name, []).append(value)
    figures = {name: mean_of(column) for name, column in values.items()}
    return values, Findings(
        f"{options.extractor}, {options.preset or options.order}", len(clusters), figures, summaries[0].signature
    )
