"""The genetic paper's comparison (its Figure 2) on English MultiLing 2011, under every metric."""

from collections.abc import Sequence

import numpy as np
from harness import arguments, print_row

from cohorder.evaluation.summaries import load_clusters
from cohorder.options import METRICS, PRESETS, Options
from cohorder.pipeline.score import score_texts
from cohorder.pipeline.summarize import summarize_corpora
from cohorder.pipeline.texts import make_text

SYSTEMS = {
    "SUMBA (baseline)": {"order": "chronological"},
    "SUMTP (rule)": {"order": "thematic"},
    **{preset.upper(): {"preset": preset} for preset in PRESETS},
}


def show(name: str, texts: Sequence[str | list[str]]) -> None:
    options = Options(metric=METRICS, language="en")
    scores = [score.scores.to_dict() for score in score_texts([make_text(text, options) for text in texts], options)]
    print_row(name, *(np.mean([score[metric] for score in scores]) for metric in METRICS))


if __name__ == "__main__":
    given = arguments(__doc__)
    clusters = load_clusters(given.data / "clusters" / "multiling2011.jsonl.gz", Options(language="en"))
    print_row("System", *METRICS, header=True)
    for name, choice in {
        **{name: {"extractor": "mrmr"} | each for name, each in SYSTEMS.items()},
        "cohorder's default": {},
    }.items():
        summaries = summarize_corpora([cluster.corpus for cluster in clusters], Options.of(**choice))
        show(name, [[sentence.text for sentence in summary.sentences] for summary in summaries])
    show("Human references", [reference for cluster in clusters for reference in cluster.references])
