"""The editor's network. Each sentence passes through the encoder once; small heads then compare them."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.analysis.editor import features
from cohorder.analysis.editor.heads import Introductions, SameFact, perceptron
from cohorder.analysis.editor.inputs import Inputs
from cohorder.analysis.transformer.pretrained import load_transformer

# The most words of one sentence that are followed up as referents.
REFERENTS = 5


@dataclass(frozen=True)
class Design:
    """`encoder` names a hub encoder, whose lowest `frozen_layers` are used as they are."""

    encoder: str
    frozen_layers: int


class Logits(NamedTuple):
    """junk, leans, opens, key: (sentences). same: (sentences, sentences).

    assumed_words: (sentences, words), that the word is taken as known.
    referents: (sentences, REFERENTS), the likeliest of those words; assumes: their logits.
    introduces: (sentences, REFERENTS, others), that the other sentence introduces it.
    states: (sentences, 2 * width), from which those were worked out.
    """

    junk: Tensor
    leans: Tensor
    opens: Tensor
    key: Tensor
    same: Tensor
    assumed_words: Tensor
    referents: Tensor
    assumes: Tensor
    introduces: Tensor
    states: Tensor


class Network(nn.Module):
    def __init__(self, design: Design, *, dropout: float = 0.1) -> None:
        super().__init__()
        self.design = design
        self.transformer = load_transformer(design.encoder).requires_grad_(False)
        self.transformer.layers[design.frozen_layers :].requires_grad_(True)
        width = self.transformer.shape.width
        word_features = features.WORD_SHAPE + features.WORD_CONTEXT
        sentence_features = features.SENTENCE_SHAPE + features.SENTENCE_CONTEXT
        self.word_marks = nn.Linear(word_features, width, bias=False)
        self.sentence_marks = nn.Linear(sentence_features, width, bias=False)
        nn.init.zeros_(self.word_marks.weight)
        nn.init.zeros_(self.sentence_marks.weight)
        self.dropout = nn.Dropout(dropout)
        self.faults = perceptron(2 * width + sentence_features, 128, 2)
        self.merits = perceptron(2 * width + sentence_features + features.STANDING + 2, 128, 2)
        self.assumed = perceptron(width + word_features, 64, 1)
        self.introductions = Introductions(word_width=width + word_features, sentence_width=2 * width)
        self.same = SameFact(word_width=width + word_features, sentence_width=2 * width)

    def learned_weights(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    @torch.no_grad()
    def frozen_states(self, inputs: Inputs) -> Tensor:
        """(tokens, width), which training works out only once."""
        states = self.transformer.embed(inputs.tokens)
        for layer in self.transformer.layers[: self.design.frozen_layers]:
            states = layer(states, inputs.tokens)
        return states

    def forward(self, inputs: Inputs, frozen_states: Tensor) -> Logits:
        words, sentences, meanings = self._encode(inputs, frozen_states)
        junk, leans = self.faults(torch.cat([sentences, inputs.sentence_features], dim=1)).unbind(dim=1)
        cosines = meanings @ meanings.T
        likeness = torch.stack([cosines.mean(dim=1) - cosines.mean(), cosines.mean(dim=1)], dim=1).detach()
        standing = torch.cat([sentences, inputs.sentence_features, inputs.standing, 5 * likeness], dim=1)
        opens, key = self.merits(standing).unbind(dim=1)

        # Most words are not taken as known, and a sentence has many: the offset starts training near that.
        assumed_words = (self.assumed(words)[:, :, 0] - 3).masked_fill(~inputs.may_refer, -30)
        assumes, referents = assumed_words.topk(min(REFERENTS, words.shape[1]), dim=1)
        introduces = self.introductions(inputs, words, sentences, referents)
        same = self.same(inputs, words, sentences, cosines)
        return Logits(junk, leans, opens, key, same, assumed_words, referents, assumes, introduces, sentences)

    def _encode(self, inputs: Inputs, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Words, (sentences, words, width + features); sentences, (sentences, 2 * width); and unit mean vectors."""
        tokens = inputs.tokens
        count, longest = inputs.keys.shape
        word_features = functional.pad(inputs.word_features.flatten(0, 1), (0, 0, 0, 1))[inputs.slots]
        sentence_features = functional.pad(inputs.sentence_features, (0, 0, 0, 1))[tokens.owners]
        states = self.dropout(states) + self.word_marks(word_features) + self.sentence_marks(sentence_features)
        for layer in self.transformer.layers[self.design.frozen_layers :]:
            states = layer(states, tokens)

        sums = states.new_zeros(count * longest + 1, states.shape[1]).index_add_(0, inputs.slots, states)
        words = functional.layer_norm(sums[:-1], sums.shape[1:]).view(count, longest, -1) / 2
        means = tokens.mean(states)
        sentences = torch.cat([states[tokens.starts], 2 * means], dim=1)
        return (
            torch.cat([words, inputs.word_features], dim=2),
            self.dropout(sentences),
            functional.normalize(means, dim=1),
        )
