"""The multilingual orderer's tau on the first six sentences of MultiLing's articles."""

import random

from harness import arguments, print_row, with_interval

from cohorder.evaluation.orders import evaluate_orders, shuffled
from cohorder.options import Options
from cohorder.pipeline.texts import make_text
from cohorder.reading.jsonl import read_rows

if __name__ == "__main__":
    rows = list(read_rows(arguments(__doc__).data / "clusters" / "multiling2011.jsonl.gz", dict))
    print_row("Language", "Articles", "Tau (95% interval)", header=True)
    for language in ("fr", "el", "cs", "ar", "he", "hi"):
        options, chance = Options(language=language), random.Random(0)
        texts = [
            make_text(each["text"], options) for row in rows if row["language"] == language for each in row["documents"]
        ]
        found = evaluate_orders(
            [shuffled(text, chance, 6) for text in texts if len(text.sentences) > 1], options
        ).to_dict()
        print_row(language, found["rows"], with_interval(found, "tau"))
