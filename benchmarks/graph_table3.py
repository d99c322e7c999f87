"""The graph paper's ablations (Table 3) and number of steps (Figure 5), on NIPS, for a narrow SEK-Graph."""

from harness import arguments, on_nips, print_row, with_interval

from cohorder.architecture import ABLATIONS
from cohorder.training.settings import Recipe

# The paper's change in accuracy for each, on arXiv.
PUBLISHED = {
    "shuffle-edges": -1.16,
    "no-edge-labels": -0.63,
    "drop-10": -0.55,
    "drop-50": -0.99,
    "no-prior": -0.24,
    "share-parameters": -0.84,
}
VARIANTS = (
    {"whole": {}} | {name: ABLATIONS[name] for name in PUBLISHED} | {f"steps-{n}": {"steps": n} for n in (0, 1, 5)}
)

if __name__ == "__main__":
    given = arguments(__doc__, epochs=4, width=96)
    print_row("Variant", "Accuracy", "Change", "Published change", "Perfect", "Tau", header=True)
    whole = None
    for name, change in VARIANTS.items():
        folder = given.runs / f"table3-{name}-{given.width}-{given.epochs}"
        network = {"encoder": "bilstm", "width": given.width, "entity_width": given.width // 2, "dropout": 0.2} | change
        found = on_nips(folder, given.data, Recipe(epochs=given.epochs, whole=True), **network)
        whole = whole or found
        print_row(
            name,
            with_interval(found, "accuracy", 100, 1),
            f"{100 * (found['accuracy'] - whole['accuracy']):+.1f}",
            f"{PUBLISHED[name]:+.1f}" if name in PUBLISHED else "",
            f"{100 * found['pmr']:.1f}",
            with_interval(found, "tau", 100, 1),
        )
