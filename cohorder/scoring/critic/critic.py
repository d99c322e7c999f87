"""Loads the critic, and has it read a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch

from cohorder.analysis.analyser import Analyser
from cohorder.analysis.weights import load_shipped
from cohorder.resources.folders import read_config
from cohorder.resources.locations import shipped
from cohorder.scoring.critic.evidence import Evidence, gather
from cohorder.scoring.critic.inputs import prepare, steps_of
from cohorder.scoring.critic.network import VERDICTS, Network, whole_flows


@dataclass(frozen=True)
class Remark:
    """On one sentence. `flow` is None outside English. `chances` has one for each of `VERDICTS`."""

    flow: float | None
    chances: dict[str, float]
    evidence: Evidence

    def likeliest(self, leniency: float = 1.0) -> str | None:
        """Of the faults that reach their thresholds, times `leniency`, and have something to point to."""
        evidence, settings = self.evidence, critic_settings()
        # Less will do where the text itself bears it out: no full stop; a name that is explained further down.
        is_named_later = evidence.introducer is not None and evidence.unknown[:1].isupper()
        borne_out = {"junk": not evidence.is_finished, "unintroduced": is_named_later}
        lowered = {kind: least for kind, least in settings["borne_out"].items() if borne_out[kind]}
        thresholds = settings["thresholds"] | lowered
        possible = {"repeat": evidence.twin is not None, "loop": evidence.loop.times, "unintroduced": evidence.unknown}
        reached = [kind for kind, least in thresholds.items() if self.chances[kind] >= leniency * least]
        found = [kind for kind in reached if possible.get(kind, True)]
        return max(found, key=self.chances.__getitem__, default="repeat" if evidence.is_copy else None)


@torch.no_grad()
def criticise(texts: Sequence[str], analyser: Analyser) -> list[Remark]:
    """`texts` are a text's sentences. The networks are so small that they always run on the CPU."""
    network, found = _load_network(), gather(texts, analyser)
    inputs = prepare(texts, found, analyser)
    verdicts = network.verdicts(inputs)
    flows: Sequence[float | None] = [None] * len(texts)
    if analyser.language == "en":
        opening, *steps = analyser.judgements(steps_of(texts))
        links = torch.tensor([opening.chances.item(), *(each.link for each in steps)])
        is_new = 1 - verdicts[:, VERDICTS.index("repeat")] - verdicts[:, VERDICTS.index("loop")]
        blended = torch.lerp(network.ratings(inputs), links, critic_settings()["judge_share"])
        flows = (blended * is_new.clamp(min=0)).double().round(decimals=4).tolist()
    return [
        Remark(flow, dict(zip(VERDICTS, chances, strict=True)), evidence)
        for flow, chances, evidence in zip(flows, verdicts.double().round(decimals=4).tolist(), found, strict=True)
    ]


def whole_flow(remarks: Sequence[Remark]) -> float:
    flows = torch.tensor([each.flow for each in remarks], dtype=torch.float64)
    return round(float(whole_flows(flows, torch.zeros(len(flows), dtype=torch.long))), 4)


@cache
def critic_settings() -> dict[str, Any]:
    return read_config(shipped("flow"))


@cache
def _load_network() -> Network:
    return load_shipped("flow", Network)
