"""Ordering with sources, on the `extract` rows: fits the weights of `Guidance`, and cross-validates them."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from harness import arguments, ordering_set, print_row
from sklearn.linear_model import LogisticRegression

import cohorder
from cohorder.analysis.analyser import Analyser
from cohorder.draft import Draft
from cohorder.evaluation.agreement import kendall_tau
from cohorder.evaluation.orders import load_problems
from cohorder.options import Options
from cohorder.ordering.guidance import WEIGHTS, Weights, source_signals
from cohorder.ordering.neural.orderer import NeuralOrderer
from cohorder.ordering.rules import RuleOrderer
from cohorder.pipeline.order import make_draft
from cohorder.scoring.flow import flow

FOLDS = 5
FLOW_SAMPLE = 40
OPTIONS = Options(language="en")
ANALYSER = Analyser("en")


def fit(drafts: list[Draft], network: list[np.ndarray], turns: list[np.ndarray]) -> Weights:
    features, labels, shares = [], [], []
    for draft, odds, right in zip(drafts, network, turns, strict=True):
        signals = {"network": odds} | source_signals(draft)
        pairs = ~np.eye(len(right), dtype=bool)
        features.append(np.stack(list(signals.values()), axis=2)[pairs])
        labels.append((right[:, None] < right[None])[pairs])
        shares.append(np.full(pairs.sum(), 50 / pairs.sum()))
    fitted = LogisticRegression(fit_intercept=False).fit(*map(np.concatenate, (features, labels, shares)))
    return replace(WEIGHTS, **dict(zip(signals, fitted.coef_[0].round(2).tolist(), strict=True)))


def show(name: str, orders: list[list[int]], drafts: list[Draft], turns: list[np.ndarray]) -> None:
    tau = np.mean([kendall_tau(right[order]) for order, right in zip(orders, turns, strict=True)])
    ordered = [draft.rearranged(order) for order, draft in zip(orders, drafts, strict=True)]
    jumps = np.mean([a.document != b.document for draft in ordered for a, b in pairwise(draft.sentences)])
    print_row(name, tau, jumps, np.mean([flow(draft.texts, ANALYSER).value for draft in ordered[:FLOW_SAMPLE]]))


def main() -> None:
    data = arguments(__doc__).data
    problems = load_problems(data / "clusters" / "multinews-val.jsonl.gz", OPTIONS)
    drafts, turns = (
        [make_draft(each.text, ANALYSER) for each in problems],
        [np.array(each.turns) for each in problems],
    )
    bare = [make_draft(replace(each.text, corpus=None), ANALYSER) for each in problems]
    tables = [each.precedence for each in NeuralOrderer(ANALYSER).opinions(bare, search=False)]
    network = [np.log(table + 1e-6) - np.log(table.T + 1e-6) for table in tables]
    print(fit(drafts, network, turns), end="\n\n")

    orders: list[list[int]] = [[] for _ in drafts]
    for fold in range(FOLDS):
        weights = fit(
            *([each for at, each in enumerate(part) if at % FOLDS != fold] for part in (drafts, network, turns))
        )
        opinions = NeuralOrderer(ANALYSER, weights=weights).opinions(drafts[fold::FOLDS], search=True)
        orders[fold::FOLDS] = [each.order for each in opinions]
    print_row("Order", "Tau", "Steps that change document", "Flow", header=True)
    show("`place`", list(map(RuleOrderer("place").order, drafts)), drafts, turns)
    show("`neural`, cross-validated", orders, drafts, turns)
    show("The writers' own", [np.argsort(right).tolist() for right in turns], drafts, turns)

    # Every other sentence of one article, shuffled, with that article as the source.
    articles = load_problems(ordering_set(data, "wikinews/val"), OPTIONS, limit=50)
    tau = single_document_tau(
        [Draft(each.text.sentences).texts for each in articles], [each.turns for each in articles]
    )
    print(f"\nExtracts of one document: tau {tau:.3f}")


def single_document_tau(texts: list[list[str]], turns: list[tuple[int, ...]]) -> float:
    taus = []
    for text, turn in zip(texts, turns, strict=True):
        source = cohorder.Document("\n\n".join(text[index] for index in np.argsort(turn)))
        kept = [index for index in range(len(text)) if turn[index] % 2 == 0 and turn[index] < 16]
        if len(kept) > 1:
            order = cohorder.order([text[index] for index in kept], sources=source, language="en").permutation
            taus.append(kendall_tau([turn[kept[index]] for index in order]))
    return float(np.mean(taus))


if __name__ == "__main__":
    main()
