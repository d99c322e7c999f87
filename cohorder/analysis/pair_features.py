"""ALBERT's view of two sentences in a row. It was pretrained to notice swapped passages."""

from collections.abc import Sequence

import torch
from torch import Tensor

from cohorder.analysis.relations import Pair
from cohorder.analysis.transformer.devices import fast_dtype, in_batches, token_budget
from cohorder.analysis.transformer.packing import pack
from cohorder.analysis.transformer.pretrained import load_tokenizer, load_transformer, load_weights
from cohorder.characters import untokenised

FEATURE_WIDTH = 3 * 768

_CLS, _SEP = 2, 3
_SENTENCE_TOKENS = 48


class PairReader:
    def __init__(self, *, device: torch.device) -> None:
        self.device = device
        dtype = fast_dtype(device)
        self.precision = str(dtype).removeprefix("torch.")
        self.transformer = load_transformer("albert").to(device, dtype)
        weights = load_weights("albert")
        self.pooler = [weights[f"pooler.{kind}"].to(device, dtype) for kind in ("weight", "bias")]
        self.tokenizer = load_tokenizer("albert")

    @torch.no_grad()
    def features(self, pairs: Sequence[Pair]) -> Tensor:
        """(pairs, FEATURE_WIDTH): the pooler's output, the first token's state, and the second sentence's mean."""
        ids = {text: self._ids(text) for text in {text for pair in pairs for text in pair if text is not None}}
        encoded = [([_CLS] if first is None else [_CLS, *ids[first]], ids[second]) for first, second in pairs]
        sizes = [len(first) + len(second) for first, second in encoded]
        return torch.stack(in_batches(self._read, encoded, sizes, token_budget(self.device)))

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(untokenised(text), add_special_tokens=False).ids
        if len(ids) > _SENTENCE_TOKENS:
            ids = ids[: _SENTENCE_TOKENS - 12] + ids[-12:]
        return [*ids, _SEP]

    def _read(self, encoded: Sequence[tuple[list[int], list[int]]]) -> list[Tensor]:
        tokens = pack([first + second for first, second in encoded], self.device, tightly=self.precision == "float32")
        in_second = tokens.spread([[0] * len(first) + [1] * len(second) for first, second in encoded])
        segments = tokens.spread([[0] * len(first) + [int(len(first) > 1)] * len(second) for first, second in encoded])
        states = self.transformer(tokens, segments)
        lead = states[tokens.starts]
        pooled = torch.tanh(torch.nn.functional.linear(lead, *self.pooler))
        second_mean = tokens.mean(states * in_second[:, None]) / tokens.mean(in_second[:, None])
        return list(torch.cat([pooled.float(), lead.float(), second_mean], dim=1))
