"""The editor's heads over pairs of sentences."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.editor.features import PAIR
from cohorder.analysis.editor.inputs import Inputs

_NARROW = 32
_ALIGNED = 96
_SENTENCES_AT_ONCE = 32


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class Introductions(nn.Module):
    """A word that is taken as known looks for its like in each other sentence, and sees how it is used there."""

    def __init__(self, *, word_width: int, sentence_width: int) -> None:
        super().__init__()
        self.match = nn.Linear(word_width, _ALIGNED, bias=False)
        self.asking = nn.Linear(word_width, _NARROW)
        self.telling = nn.Linear(word_width, _NARROW)
        self.sentence = nn.Linear(sentence_width, _NARROW)
        self.verdict = perceptron(5 * _NARROW + PAIR + 2, 64, 1)

    def forward(self, inputs: Inputs, words: Tensor, sentences: Tensor, referents: Tensor) -> Tensor:
        """(sentences, referents, others)."""
        count, most = referents.shape
        rows = torch.arange(count, device=words.device)[:, None]
        matching = functional.normalize(self.match(words), dim=2)
        cosines = torch.einsum("srd,owd->srow", matching[rows, referents], matching)
        is_same_word = inputs.keys[rows, referents][:, :, None, None] == inputs.keys
        attention = (8 * cosines + 4 * is_same_word).masked_fill(inputs.keys == 0, -30).softmax(dim=3)
        told = torch.einsum("srow,owd->srod", attention, self.telling(words))
        asked = self.asking(words[rows, referents])[:, :, None].expand_as(told)
        other = self.sentence(sentences).expand_as(told)
        evidence = [
            asked,
            told,
            other,
            asked * told,
            asked * other,
            2 * (attention * cosines).sum(dim=3, keepdim=True),
            2 * is_same_word.any(dim=3, keepdim=True),
            inputs.pair_features[:, None].expand(count, most, count, PAIR),
        ]
        return self.verdict(torch.cat(evidence, dim=3))[..., 0] - 2


class SameFact(nn.Module):
    """Aligns the words of two sentences, and weighs how much of each the other holds."""

    def __init__(self, *, word_width: int, sentence_width: int) -> None:
        super().__init__()
        self.match = nn.Linear(word_width, _ALIGNED, bias=False)
        self.weight = nn.Linear(word_width, 2)
        self.sentence = nn.Linear(sentence_width, _NARROW // 2)
        self.one_way = perceptron(PAIR + 8 + _NARROW, 64, _NARROW)
        self.verdict = perceptron(_NARROW, _NARROW, 1)

    def forward(self, inputs: Inputs, words: Tensor, sentences: Tensor, cosines: Tensor) -> Tensor:
        """(sentences, sentences), symmetric."""
        count = len(words)
        is_word = (inputs.keys > 0)[:, :, None]
        matching = functional.normalize(self.match(words), dim=2) * is_word
        best = torch.cat(
            [torch.einsum("svd,owd->svow", part, matching).max(dim=3)[0] for part in matching.split(_SENTENCES_AT_ONCE)]
        )
        weights = self.weight(words).masked_fill(~is_word, -30).softmax(dim=1)
        held = torch.cat([torch.einsum("svo,svk->sok", each, weights) for each in (best, best**3)], dim=2)

        others = 1 - torch.eye(count, device=words.device)
        likeness = torch.stack([cosines, held[:, :, 0]], dim=2) * others[:, :, None]
        short_of_best = likeness - likeness.amax(dim=1, keepdim=True)
        above_mean = cosines - cosines.mean(dim=1, keepdim=True)
        narrow = self.sentence(sentences)
        evidence = [
            inputs.pair_features,
            4 * torch.cat([held, short_of_best, above_mean[:, :, None], cosines[:, :, None] - 0.5], dim=2),
            narrow[:, None] * narrow[None],
            narrow[:, None].expand(-1, count, -1) / 2,
        ]
        one_way = self.one_way(torch.cat(evidence, dim=2))
        return self.verdict(one_way + one_way.transpose(0, 1))[:, :, 0] - 4
