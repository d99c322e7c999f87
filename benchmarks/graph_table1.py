"""The graph paper's Table 1 (NIPS columns), with Table 2's first and last sentence accuracy."""

from harness import arguments, on_nips, print_row, with_interval

from cohorder.errors import require_choice
from cohorder.training.settings import Recipe

PUBLISHED = {
    "sek-graph": (58.25, 76.49),
    "se-graph": (57.27, 75.10),
    "fe-graph": (55.13, 74.80),
    "s-graph": (56.67, 73.00),
    "f-graph": (56.24, 72.41),
    "attordernet": (56.09, 72.27),
    "variant-lstm-ptrnet": (51.55, 72.00),
    "lstm-ptrnet": (50.87, 67.00),
}

if __name__ == "__main__":
    given = arguments(__doc__, epochs=5, only="", equations="ours")
    require_choice("--equations", given.equations, ("ours", "published"))
    as_published = given.equations == "published"
    print_row("Model", "Accuracy", "Published", "Tau", "Published", "First", "Last", header=True)
    for arch in [given.only] if given.only else PUBLISHED:
        recipe = Recipe(epochs=given.epochs, whole=True, patience=3 if as_published else Recipe.patience)
        folder = given.runs / f"table1-{arch}-{given.epochs}-{given.equations}"
        found = on_nips(folder, given.data, recipe, arch=arch, encoder="bilstm", as_published=as_published)
        accuracy, tau = PUBLISHED[arch]
        print_row(
            arch,
            with_interval(found, "accuracy", 100, 1),
            f"{accuracy:.1f}",
            with_interval(found, "tau", 100, 1),
            f"{tau:.1f}",
            f"{100 * found['first']:.1f}",
            f"{100 * found['last']:.1f}",
        )
