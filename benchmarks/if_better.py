"""How often `--if-better` leaves a human-written text alone, and how often it reorders a shuffled one."""

from dataclasses import replace

import numpy as np
from harness import arguments, ordering_set, print_row

from cohorder.evaluation.orders import load_problems
from cohorder.options import Options
from cohorder.pipeline.order import permutations

if __name__ == "__main__":
    given = arguments(__doc__, texts=300)
    options = Options(language="en", if_better=True)
    problems = load_problems(ordering_set(given.data, "multinews/val"), options, limit=given.texts)
    shuffled = [each.text for each in problems]
    written = [
        replace(each.text, sentences=tuple(each.text.sentences[i] for i in np.argsort(each.places)))
        for each in problems
    ]
    print_row("Texts", "Left as they were", header=True)
    for name, texts in (("As written", written), ("Shuffled", shuffled)):
        print_row(name, np.mean([order == sorted(order) for order in permutations(texts, options)]))
