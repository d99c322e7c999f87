"""Train the critic of models/flow. The command is in its card."""

import argparse
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from cohorder.analysis.analyser import Analyser
from cohorder.reading.jsonl import Row, read_rows
from cohorder.reading.sentences import split_document
from cohorder.scoring.critic.inputs import Inputs
from cohorder.scoring.critic.network import Network
from cohorder.training.flow.drawing import drawn_summaries
from cohorder.training.flow.examples import Example, inputs_of, versions
from cohorder.training.flow.loop import fit_faults, fit_flow
from cohorder.training.flow.planting import planted_faults, retold

# The openings of whole texts, which are taken to have no fault but the junk that the editor sees.
SOUND_TEXTS = {"allsides": 200, "wikipedia": 40, "fairytales": 30}
# The editor learned from the last file, so its opinion of those clusters is too good, and few are drawn.
DRAWS = {"allsides-unseen": 14, "allsides-held-out": 12, "allsides": 1}
DRAWN_WEIGHT, SOUND_WEIGHT, WRITTEN_WEIGHT = 2, 6, 2
# Many summarizers write in lower case, so news is also learned that way.
NEWS = ("t5", "news", "article", "roundup")
# These were written to show faults, and would teach that any run of short statements flows. Only their
# openings teach flow.
FAULTS_ONLY = "terse"


def examples(rows: Iterable[Row], kept: Path, analyser: Analyser) -> list[Example]:
    found = []
    for row in rows:
        path = kept / f"{hashlib.sha256(json.dumps(row['sentences']).encode()).hexdigest()[:16]}.safetensors"
        if not path.exists():
            save_file(inputs_of(row, analyser)._asdict(), path)
        found.append(Example.of(row, Inputs(**load_file(path))))
    return found


def sound_texts(data: Path, analyser: Analyser) -> Iterable[Row]:
    for name, count in SOUND_TEXTS.items():
        for row in list(read_rows(data / "ordering" / name / "train.jsonl.gz", dict))[::97][:count]:
            sentences = [each.text for each in split_document(row["text"], "en", None, ()) if each.kind == "prose"]
            if len(sentences) > 2:
                junk = analyser.editor.review_alone(sentences[:10], "en").junk
                yield {"sentences": sentences[:10], "faults": [[int(at), "junk"] for at in (junk > 0.5).nonzero()[0]]}


def main(analyser: Analyser) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that corpora/README.md describes")
    parser.add_argument("labelled", type=Path, help="where scripts/join_labels.py has written corpora/labels")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--inputs", type=Path, required=True, help="where the inputs are kept between runs")
    given = parser.parse_args()
    given.inputs.mkdir(parents=True, exist_ok=True)

    written = Path(__file__).parent.parent / "corpora" / "written"
    files = given.labelled / "ratings.jsonl", written / "ratings.jsonl"
    ratings = [row for file in files for row in read_rows(file, dict) if not row.get("held_out")]
    lowered = [
        row | {"sentences": [each.capitalize() for each in row["sentences"]]}
        for row in ratings
        if row["kind"].startswith(NEWS)
    ]
    openings = [
        {"kind": "opening", "sentences": row["sentences"][:1], "steps": row["steps"][:1], "coherence": row["steps"][0]}
        | {"faults": [each for each in row["faults"] if each[0] == 0]}
        for row in ratings
        if row["kind"] == FAULTS_ONLY
    ]
    rated = examples(
        [row for row in ratings + lowered + openings if row["kind"] != FAULTS_ONLY], given.inputs, analyser
    )
    terse = examples([row for row in ratings if row["kind"] == FAULTS_ONLY], given.inputs, analyser)
    clusters = {name: read_rows(given.labelled / f"{name}.jsonl", dict) for name in DRAWS}
    rows = [row for name, count in DRAWS.items() for each in clusters[name] for row in drawn_summaries(each, count)]
    drawn, sound = (
        examples(rows, given.inputs, analyser),
        examples(sound_texts(given.data, analyser), given.inputs, analyser),
    )
    lines = [list(read_rows(written / f"{name}.jsonl", dict)) for name in ("en", "loops")]
    retellings = list(read_rows(written / "retellings.jsonl", dict))
    digests = list(read_rows(written / "digests.jsonl", dict))
    planted = examples(
        [*planted_faults(ratings, *lines), *retold(retellings), *digests, *digests], given.inputs, analyser
    )
    extracts = read_rows(given.data / "labelled/orders/allsides-train.jsonl.gz", dict)
    orders = [examples(versions(row), given.inputs, analyser) for row in extracts]

    torch.manual_seed(0)
    network = Network()
    for head in network.flow:
        fit_flow(head, rated, orders)
    for head in [*network.faults, *network.foreign_faults]:
        fit_faults(head, rated + DRAWN_WEIGHT * drawn + SOUND_WEIGHT * sound + WRITTEN_WEIGHT * (planted + terse))
    save_file({name: value.half() for name, value in network.state_dict().items()}, given.output / "model.safetensors")


if __name__ == "__main__":
    main(Analyser("en"))
