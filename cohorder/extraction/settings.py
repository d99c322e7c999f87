"""How a summary is planned. In benchmarks/, planning.py, running.py and queries.py move these in turn."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Settings:
    """The unit of cost and gain is the content of one good sentence of average length.

    fault: the cost of one expected fault. shortfall: of each sentence's worth of the budget that is left unused.
    blemish: the share of a fault for a list item, an unclosed quotation, or no word in common with the rest.
    full: the share of a budget past which nothing counts as unused.
    opening: the gain from a first sentence that says what happened. key_fact: from a sentence that tells a key fact.
    dated_fault: what a fault costs in addition where there are several dates, so that their gains do not swamp it.
    outcome: from telling how a story ended.
    new_chapter: from a long document's chapter that is not yet used. finding: from its result or conclusion.
    query: from the best match with `--query`.
    outdated: the cost of a claim that a later report overtakes. updated: the share given back in a timeline that has
    the later one. needs_date: the cost of a word such as "today" where its date may not be shown.
    prior: the power of the editor's `key` in LexRank's prior.
    consensus: how fast a word pair's weight grows with the sentences and documents that have it.
    quotation, told_again: what word pairs count for inside a quotation, and when the summary has them already.
    most_junk, most_stranded, most_repeat, most_outdated, most_retold: a sentence likelier to have that fault is left
    out even if there is room.
    least_bond, least_prerequisite: two sentences are tied if a fault is otherwise likelier than this.
    shortlist, beam: how many sentences the editor reads, and how many plans of each length are kept.

    The rest are for a story that runs for days.

    story_opening, story_fact: as opening and key_fact, but judged against the whole story.
    unclear_opening: the share of that gain which an opening with a fault loses. story_fault: adds to dated_fault.
    core_fact: the gain from one of the few facts that the shortest briefing needs.
    aside: the cost of each further sentence, so that trivia do not fill the last few words.
    lack: adds to shortfall, below the share of a budget that is `enough`.
    recap: the cost of telling the main event again.
    """

    fault: float = 1.7
    shortfall: float = 1.5
    blemish: float = 0.7
    full: float = 0.97
    opening: float = 3.0
    key_fact: float = 0.35
    dated_fault: float = 1.5
    outcome: float = 8.0
    new_chapter: float = 0.8
    finding: float = 1.5
    outdated: float = 10.0
    updated: float = 0.6
    needs_date: float = 1.5
    query: float = 14.0
    prior: float = 1.0
    consensus: float = 0.7
    quotation: float = 4.0
    told_again: float = 0.2
    most_junk: float = 0.7
    most_stranded: float = 0.8
    most_repeat: float = 0.5
    most_outdated: float = 0.5
    most_retold: float = 0.5
    least_bond: float = 0.02
    least_prerequisite: float = 0.1
    shortlist: int = 100
    beam: int = 12

    story_opening: float = 24.0
    story_fact: float = 3.0
    unclear_opening: float = 0.5
    story_fault: float = 2.5
    core_fact: float = 10.0
    aside: float = 3.0
    lack: float = 6.0
    enough: float = 0.88
    recap: float = 20.0

    def outside_a_story(self) -> "Settings":
        unused = dict.fromkeys(
            ("story_fact", "unclear_opening", "story_fault", "core_fact", "aside", "lack", "recap"), 0
        )
        return replace(self, story_opening=self.opening, **unused)

    def for_a_query(self) -> "Settings":
        """The answer matters more than the course of the story."""
        return replace(self.outside_a_story(), outcome=0, new_chapter=0)


SETTINGS = Settings()
