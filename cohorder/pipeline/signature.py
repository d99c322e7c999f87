"""A line that names everything that affects a result's numbers."""

from collections.abc import Mapping

from cohorder.analysis.parsing import describe_fallback, pipeline_release
from cohorder.reporting import notice
from cohorder.resources.folders import file_fingerprint, fingerprint
from cohorder.resources.locations import shipped
from cohorder.scoring.scorer import Scorer
from cohorder.version import VERSION


def signature(scorer: Scorer, choices: Mapping[str, object], seed: int) -> str:
    analyser = scorer.analyser
    if fallback := describe_fallback(analyser.language):
        notice(fallback)
    if analyser.language == "th":
        notice("Thai is not fully supported: sentences are cut at spaces, and four letters are counted as a word.")
    uses_grids = not {"entity-grid", "discourse-role"}.isdisjoint(scorer.metrics)
    judge = scorer.with_flow and f"{fingerprint(shipped('judge'))}/{analyser.judge.reader.precision}"
    parts = {
        "language": analyser.language,
        **choices,
        "entities": pipeline_release(analyser.language) or "stand-in",
        "embedder": analyser.embedder.name,
        "lambda": scorer.entity_weight,
        "flow": scorer.with_faults and f"{fingerprint(shipped('flow'))}/{fingerprint(analyser.editor_folder)}",
        "judge": judge or choices.get("judge"),
        "grids": uses_grids and file_fingerprint(shipped("grids") / "config.json"),
        "discourse-role": "discourse-role" in scorer.metrics and "approximation",
        "device": analyser.device.type,
        "seed": seed,
    }
    return join_parts(parts)


def join_parts(parts: Mapping[str, object]) -> str:
    named = {"cohorder": VERSION, **parts}
    return "|".join(f"{name}:{value}" for name, value in named.items() if value is not None and value is not False)
