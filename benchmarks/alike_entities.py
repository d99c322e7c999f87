"""The cosine above which two referents get an edge: `base` as shipped, with the bar moved, on validation texts."""

from unittest.mock import patch

from harness import arguments, mean_change, ordering_set, print_row

from cohorder.evaluation.orders import load_problems, outcomes
from cohorder.options import Options
from cohorder.ordering.neural import graph

BARS = (0.2, 0.4, 0.6, 1.0)  # at 1 there are no such edges

if __name__ == "__main__":
    given = arguments(__doc__, rows=200)
    options = Options(language="en")
    problems = [
        each
        for name in ("allsides", "wikipedia")
        for each in load_problems(ordering_set(given.data, f"{name}/val"), options, first=8, limit=given.rows)
    ]
    shipped = outcomes(problems, options)["tau"]
    print_row("Bar", "Tau", "Change (95% interval)", "Texts whose tau moves", header=True)
    print_row(f"{graph.ALIKE}, as shipped", shipped.mean(), "", "")
    for bar in BARS:
        with patch.object(graph, "ALIKE", bar):
            taus = outcomes(problems, options)["tau"]
        print_row(str(bar), taus.mean(), mean_change(taus - shipped), f"{(taus != shipped).mean():.0%}")
