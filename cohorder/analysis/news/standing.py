"""Where each sentence stands in a story that is told in reports of several dates."""

from dataclasses import dataclass

import numpy as np

from cohorder.analysis.news.reports import Reports

# Later sentences that are this near to the nearest one count as its update too.
_AS_NEAR = 0.08


@dataclass(frozen=True)
class Standing:
    """Probabilities, by sentence.

    opens: tells the whole story's main event. key: tells a fact that a summary of the whole story should have.
    core: tells one of the few that the shortest needs. recaps: tells the main event and little else.
    outcome: tells how the story ended, or stands.
    outdated: a later report has a newer figure, or has ended the state that it describes.
    updates: (sentences, sentences), true where the second is among the later ones nearest to the first.
    """

    opens: np.ndarray
    key: np.ndarray
    outcome: np.ndarray
    outdated: np.ndarray
    recaps: np.ndarray
    core: np.ndarray
    updates: np.ndarray


def standing(reports: Reports, encoder: str) -> Standing:
    from cohorder.analysis.news.network import load_network, prepare

    # Rounded, so that the last bits of a sum, which vary with the machine, seldom change a summary.
    chances = load_network(encoder)(prepare(reports)).sigmoid().double().numpy().round(4)
    opens, key, outcome, outdated, recaps, core = chances.T
    # The main event often reads like a passing state: "The bridge was closed". But its first toll does go stale.
    has_no_count = np.array([all(each.is_date for each in own) for own in reports.figures])
    outdated = outdated * (1 - opens * has_no_count) * reports.is_later.any(axis=1)
    nearness = np.where(reports.is_later, reports.cosines - outdated / 2, -np.inf)
    updates = reports.is_later & (nearness >= nearness.max(axis=1, keepdims=True) - _AS_NEAR)
    return Standing(opens, key, outcome * ~np.isnan(reports.days), outdated, recaps, core, updates)
