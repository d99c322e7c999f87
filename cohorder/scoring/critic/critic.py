"""Loads the critic, and has it read a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from cohorder.analysis.analyser import Analyser
from cohorder.resources.folders import damaged, read_config
from cohorder.resources.locations import shipped
from cohorder.scoring.critic.evidence import Evidence, gather
from cohorder.scoring.critic.inputs import prepare
from cohorder.scoring.critic.network import VERDICTS, Network, whole_flows


@dataclass(frozen=True)
class Remark:
    """On one sentence. `flow` is None outside English. `chances` has one for each of `VERDICTS`."""

    flow: float | None
    chances: dict[str, float]
    evidence: Evidence

    def likeliest(self, thresholds: dict[str, float]) -> str | None:
        """Of the faults that reach their thresholds. One that has nothing to point to cannot be."""
        impossible = {"repeat": self.evidence.twin is None, "loop": not self.evidence.loop.times}
        impossible["unintroduced"] = not self.evidence.unknown
        found = [kind for kind, least in thresholds.items() if self.chances[kind] >= least and not impossible.get(kind)]
        return max(found, key=self.chances.__getitem__, default=None)


@torch.no_grad()
def criticise(texts: Sequence[str], analyser: Analyser) -> list[Remark]:
    """`texts` are a text's sentences. The networks are so small that they always run on the CPU."""
    network, found = _load_network(), gather(texts, analyser)
    inputs = prepare(texts, found, analyser)
    verdicts = network.verdicts(inputs)
    flows: Sequence[float | None] = [None] * len(texts)
    if analyser.language == "en":
        flows = network.flows(inputs, verdicts).double().round(decimals=4).tolist()
    return [
        Remark(flow, dict(zip(VERDICTS, chances, strict=True)), evidence)
        for flow, chances, evidence in zip(flows, verdicts.double().round(decimals=4).tolist(), found, strict=True)
    ]


def whole_flow(remarks: Sequence[Remark]) -> float:
    flows = torch.tensor([each.flow for each in remarks], dtype=torch.float64)
    return round(float(whole_flows(flows, torch.zeros(len(flows), dtype=torch.long))), 4)


@cache
def fault_thresholds() -> dict[str, float]:
    return dict(read_config(shipped("flow"))["thresholds"])


@cache
def _load_network() -> Network:
    folder = shipped("flow")
    with torch.random.fork_rng(devices=[]):
        network = Network()
    try:
        network.load_state_dict(load_file(folder / "model.safetensors"))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise damaged(folder, error) from error
    return network.eval()
