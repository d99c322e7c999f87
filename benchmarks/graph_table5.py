"""The graph paper's Table 5: the coherence probability of sumy's LexRank summaries, before and after reordering."""

import numpy as np
from harness import arguments, print_row

from cohorder.evaluation.summaries import load_clusters
from cohorder.options import Options
from cohorder.pipeline.order import order_texts
from cohorder.pipeline.summarize import summarize_corpora
from cohorder.pipeline.texts import make_text

if __name__ == "__main__":
    given = arguments(__doc__, clusters=30)
    print_row("Data", "Embedder", "Rank order", "Source order", "Reordered", "Over rank", "Over source", header=True)
    for name in ("multiling2011", "multinews-val"):
        clusters = load_clusters(
            given.data / "clusters" / f"{name}.jsonl.gz", Options(language="en"), limit=given.clusters
        )
        extracts = summarize_corpora(
            [each.corpus for each in clusters], Options(extractor="sumy-lexrank", order="source")
        )
        extracts = [each.report for each in extracts if len(each.sentences) > 1]
        for embedder in (None, "words"):
            options = Options(embedder=embedder, language="en")
            # As in the paper, the network sees the sentences without their sources.
            texts = [
                make_text([each.text for each in getattr(report, side).sentences], options)
                for side in ("before", "after")
                for report in extracts
            ]
            results = order_texts(texts, options)
            rank, source = np.reshape([each.scores_before.coherence for each in results], (2, -1)).mean(axis=1)
            after = np.mean([each.scores.coherence for each in results])
            print_row(
                name,
                embedder or "default",
                rank,
                source,
                after,
                f"{after / rank - 1:+.0%}",
                f"{after / source - 1:+.0%}",
            )
