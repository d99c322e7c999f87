"""What the graph earns in the shipped recipe, at a small size: with and without entity nodes and WordNet edges."""

from harness import arguments, mean_change, ordering_set, print_row, trained

from cohorder.evaluation.orders import load_problems, outcomes
from cohorder.options import Options
from cohorder.training.settings import Recipe

VARIANTS = {"sek-graph": "Whole", "se-graph": "No WordNet edges", "s-graph": "No entity nodes"}

if __name__ == "__main__":
    given = arguments(__doc__, epochs=0.7)
    training, validation = (
        [ordering_set(given.data, f"{name}/{split}") for name in ("allsides", "wikipedia")]
        for split in ("train", "val")
    )
    sets = ("multinews", "wikinews", "wikipedia")
    problems = [
        each
        for name in sets
        for each in load_problems(ordering_set(given.data, f"{name}/val"), Options(language="en"), first=8, limit=130)
    ]
    print_row("Network", "Tau", "Change (95% interval)", header=True)
    whole = None
    for arch, label in VARIANTS.items():
        recipe = Recipe(epochs=given.epochs, batch_size=12, validation_texts=50)
        folder = trained(
            given.runs / f"earnings-{arch}",
            training,
            validation,
            recipe,
            arch=arch,
            encoder_layers=1,
            width=128,
            entity_width=64,
            pair_width=64,
        )
        taus = outcomes(problems, Options(model=str(folder), language="en"))["tau"]
        whole = taus if whole is None else whole
        print_row(label, taus.mean(), mean_change(taus - whole) if taus is not whole else "")
