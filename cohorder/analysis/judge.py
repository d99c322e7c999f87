"""The pair judge: small heads over ALBERT that say how one sentence stands to another."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import nn

from cohorder.analysis.pair_features import FEATURE_WIDTH, PairReader
from cohorder.analysis.relations import STATE_WIDTH, Judgement, Pair, Relation
from cohorder.analysis.weights import load_shipped


class Heads(nn.Module):
    def __init__(self, *, hidden: int = 256, dropout: float = 0.3) -> None:
        super().__init__()
        self.relation = nn.Sequential(
            nn.BatchNorm1d(FEATURE_WIDTH, affine=False),
            nn.Dropout(dropout),
            nn.Linear(FEATURE_WIDTH, hidden),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(hidden, len(Relation)),
        )
        self.opening = nn.Sequential(
            nn.BatchNorm1d(FEATURE_WIDTH, affine=False), nn.Dropout(dropout), nn.Linear(FEATURE_WIDTH, 1)
        )


class Judge:
    def __init__(self, *, reader: PairReader, heads: Heads) -> None:
        self.reader, self.heads = reader, heads.eval().to(reader.device)

    @torch.no_grad()
    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        features = self.reader.features(pairs)
        relations = self.heads.relation(features).softmax(dim=1).cpu().numpy().astype(np.float64)
        openings = self.heads.opening(features).sigmoid().cpu().numpy().astype(np.float64)
        states = features[:, -STATE_WIDTH:].half().cpu().numpy()
        return [
            Judgement(openings[row] if first is None else relations[row], states[row])
            for row, (first, _) in enumerate(pairs)
        ]


@cache
def load_judge(device: torch.device) -> Judge:
    return Judge(reader=PairReader(device=device), heads=load_shipped("judge", Heads))
