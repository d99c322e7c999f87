"""Whether one English text follows from another, by a pretrained cross-encoder."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cohorder.analysis.transformer.devices import in_batches, token_budget
from cohorder.analysis.transformer.packing import pack
from cohorder.analysis.transformer.pretrained import load_tokenizer, load_transformer, load_weights

_START, _END = 0, 2
_CONTRADICTION, _ENTAILMENT = 0, 1
_PREMISE_TOKENS, _CLAIM_TOKENS = 160, 80


class Entailment:
    def __init__(self, device: torch.device) -> None:
        self.device, self.tokenizer = device, load_tokenizer("entailment")
        self.transformer = load_transformer("entailment").to(device)
        weights = load_weights("entailment")
        self.hidden, self.output = (
            [weights[f"classifier.{layer}.{kind}"].to(device) for kind in ("weight", "bias")]
            for layer in ("dense", "out_proj")
        )

    def chances(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """(pairs, 2): that the second text follows from the first, and that it contradicts it."""
        encoded = [
            [_START, *self._ids(premise, _PREMISE_TOKENS), _END, _END, *self._ids(claim, _CLAIM_TOKENS), _END]
            for premise, claim in pairs
        ]
        chances = torch.stack(in_batches(self._read, encoded, list(map(len, encoded)), token_budget(self.device)))
        return chances[:, [_ENTAILMENT, _CONTRADICTION]].cpu().numpy().astype(float).round(4)

    def _ids(self, text: str, most: int) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids[:most])

    @torch.no_grad()
    def _read(self, encoded: Sequence[list[int]]) -> list[Tensor]:
        tokens = pack(encoded, self.device)
        hidden = torch.tanh(functional.linear(self.transformer(tokens)[tokens.starts], *self.hidden))
        return list(functional.linear(hidden, *self.output).softmax(dim=1))


@cache
def load_entailment(device: torch.device) -> Entailment:
    return Entailment(device)
