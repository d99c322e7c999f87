"""Phrases and figures that every format shares."""

from cohorder.characters import one_line
from cohorder.options import SEARCHES, Options
from cohorder.reporting import counted
from cohorder.results import GOOD, POOR, Coverage, Digest, Fault, Ordering, Report, Score, SourcedSentence, Summary

MEANINGS = {
    "coherence": "names and topic shared by neighbours, blind to direction",
    "flow": "how naturally each sentence follows what came before, 0 to 1",
    "entity-graph": "how densely shared nouns link the sentences",
    "entity-grid": "how usual the nouns' changes of role are, 0 to 1",
    "discourse-role": "how usual the connectives' pattern is, 0 to 1; an approximation of Dicomer",
}
BANDS = {
    "poor": f"flow is under {POOR}",
    "fair": f"flow is from {POOR} to {GOOD}, or there is a fault",
    "good": f"flow is {GOOD} or more, and no fault was found",
}
NO_PROOF = "Support is no proof of truth: the sources may be wrong, or say the opposite in much the same words."
_WEAKEST_SHOWN = 3
_DOUBTS_SHOWN = 5


def figure(value: float | None) -> str:
    return "null" if value is None else f"{value:.3f}"


def change_line(result: Summary | Ordering) -> str:
    before, after = result.scores_before.to_dict(), result.scores.to_dict()
    shown = [name for name in after if name != "flow" or after[name] is not None]
    line = "; ".join(f"{name} {figure(before[name])} before, {figure(after[name])} after" for name in shown)
    if "flow" in shown or result.report.after.language != "en":
        return line
    return f"{line} (coherence is blind to direction; --metric flow sees it)"


def order_lines(ordering: Ordering, options: Options) -> list[str]:
    """What was left alone, and how far to trust what was not."""
    has_moved = ordering.permutation != sorted(ordering.permutation)
    parts = counted(ordering.doubtful_changes, "part")
    lines = []
    if ordering.doubtful_changes and options.if_better:
        kept = f"Kept the input's order in {parts} of the text" if has_moved else "Kept the input's order"
        lines.append(f"{kept}: the new one was not clearly better.")
    elif ordering.doubtful_changes:
        where = f" in {parts} of the text" if ordering.markdown else ""
        lines.append(f"The input's order may be about as good{where}. --if-better would have kept it.")
    elif not has_moved and ordering.confidence is not None:
        lines.append("The input's order was about as good as any, so nothing moved.")
    elif not has_moved and ordering.markdown and options.order in SEARCHES:
        lines.append("Nothing in this text may move without breaking its structure. See --unit and --lines.")
    if ordering.unsure and (has_moved or not options.if_better):
        advice = _when_unsure(ordering, options)
        lines.append(f"The orderer is unsure of this order (confidence {ordering.confidence:.2f}). {advice}")
    return lines


def _when_unsure(ordering: Ordering, options: Options) -> str:
    if any(ordering.report.excerpts):
        return "Check it."
    has_better_model = options.model in (None, "base", "small") and ordering.report.after.language == "en"
    return "Check it, or give --sources." + (" --model large often does better." if has_better_model else "")


def closing_lines(summary: Summary) -> list[str]:
    """What to check, then what the summary draws on and how it scores."""
    doubts = summary.doubts or ()
    lines = [one_line(f"Check sentence {each.sentence + 1}: it {each.message}.") for each in doubts[:_DOUBTS_SHOWN]]
    if len(doubts) > _DOUBTS_SHOWN:
        lines.append(f"--format json lists all {len(doubts):,} doubts.")
    facts = [_sources_used(summary.coverage)] if summary.coverage else []
    if summary.doubts is not None:
        facts.append(f"{counted(len(doubts), 'sentence')} to check" if doubts else "No sentence is in doubt")
    names = {"coherence": "Coherence probability"}
    scores = [
        f"{names.get(name, name)} {figure(value)}"
        for name, value in summary.scores.to_dict().items()
        if value is not None
    ]
    return [*lines, " ".join(f"{fact}." for fact in [*facts, ", ".join(scores)] if fact)]


def digest_line(digest: Digest) -> str:
    doubts = sum(len(story.summary.doubts or ()) for story in digest.stories)
    documents = counted(sum(len(story.sources) for story in digest.stories), "document")
    stories = counted(len(digest.stories), "story", "stories")
    done = f"Summarized {documents}." if digest.each else f"Found {stories} in {documents}."
    return f"{done} {counted(doubts, 'sentence')} to check, which HTML and JSON point out." if doubts else done


def _sources_used(coverage: Coverage) -> str:
    used = f"Used {coverage.used:,} of {counted(coverage.read, 'source')}"
    dates = dict.fromkeys(date for date in (coverage.first_date, coverage.last_date) if date)
    return f"{used}, dated {' to '.join(dates)}" if dates else used


def references(summary: Summary) -> list[str]:
    """For each citation, its source with the title and date where they are known."""
    excerpts = {excerpt.source: excerpt for excerpt in summary.report.excerpts if excerpt}
    lines = []
    for source in summary.citations:
        details = ", ".join(filter(None, (excerpts[source].title, excerpts[source].date)))
        lines.append(one_line(f"{source} ({details})" if details else source))
    return lines


def fault_line(fault: Fault) -> str:
    return one_line(f"Sentence {fault.sentence + 1}, {fault.kind}: {fault.message}")


def support_rows(score: Score) -> list[tuple[str, ...]]:
    """One row a sentence, under `SUPPORT_HEADER`; none without sources."""
    rows = []
    for number, (sentence, excerpt) in enumerate(zip(score.sentences, score.excerpts, strict=False), 1):
        assert isinstance(sentence, SourcedSentence)
        found = (excerpt.source, excerpt.text) if excerpt else ("none found", "")
        rows.append(tuple(map(one_line, (str(number), sentence.text, f"{sentence.support:.2f}", *found))))
    return rows


def support_line(score: Score) -> str:
    found = sum(excerpt is not None for excerpt in score.excerpts)
    return f"A source was found for {found:,} of {counted(len(score.excerpts), 'sentence')}."


def weakest_links(score: Score) -> list[str]:
    """The weakest steps for which a cause was found, weakest first."""
    links = [(each.flow or 0.0, f"{each.sentence} → {each.sentence + 1}", each.causes) for each in score.transitions]
    if score.opening:
        links.append((score.opening.flow, "opening", score.opening.causes))
    weakest = sorted(link for link in links if link[2])[:_WEAKEST_SHOWN]
    return [one_line(f"{where} (flow {flow:.2f}): {'; '.join(causes)}") for flow, where, causes in weakest]


def step_rows(score: Score) -> list[tuple[str, ...]]:
    """One row a sentence, under `STEP_HEADER`; its figures are for the step that leads to it."""
    opening = score.opening
    rows = [("", "", "", "")] * len(score.sentences)
    if opening:
        rows[0] = ("", "", f"{opening.flow:.2f}", "; ".join(opening.causes))
    for each in score.transitions:
        flow = "" if each.flow is None else f"{each.flow:.2f}"
        rows[each.sentence] = (", ".join(each.shared_names), f"{each.similarity:.2f}", flow, "; ".join(each.causes))
    numbered = enumerate(zip(score.sentences, rows, strict=True), 1)
    return [tuple(map(one_line, (str(number), sentence.text, *row))) for number, (sentence, row) in numbered]


def fitness_rows(report: Report) -> list[tuple[str, ...]]:
    return [
        (one_line(each.name), f"{each.weight:+g}", figure(each.before), figure(each.after)) for each in report.fitness
    ]


def fitness_note(report: Report) -> str:
    """How much of the fitness is the neural network's, whatever the features are called."""
    borrowed = [each for each in report.fitness if each.from_network]
    if not borrowed:
        return ""
    share = sum(abs(each.weight) for each in borrowed) / sum(abs(each.weight) for each in report.fitness)
    note = f"The neural network supplies {share:.0%} of the fitness's weight"
    if renamed := [each.name for each in borrowed if each.name != "precedence"]:
        return f"{note}: without sources, its opinion is also used for {' and '.join(renamed)}."
    return f"{note}, as precedence."


def score_rows(scores: list[Score]) -> list[tuple[str, ...]]:
    """A header, then one row a text."""
    header = ("source", "sentences", *scores[0].scores.to_dict(), "band", "faults")
    rows = [header]
    for each in scores:
        figures = map(figure, each.scores.to_dict().values())
        verdict = each.band or "null", str(len(each.faults))
        rows.append((one_line(each.source or ""), str(len(each.sentences)), *figures, *verdict))
    return rows


def legend(score: Score) -> str:
    return " ".join(f"{name}: {MEANINGS[name]}." for name in score.scores.to_dict())


STEP_HEADER = ("#", "sentence", "shared names", "coherence", "flow", "why it is weak")
SUPPORT_HEADER = ("#", "sentence", "support", "source", "its nearest sentence")
FITNESS_HEADER = ("feature", "weight", "before", "after")
