"""The whole network: sentence encoder, paragraph encoder, pair features and pointer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cohorder.architecture import Architecture
from cohorder.ordering.neural.encoders import BiLstmEncoder, TransformerEncoder
from cohorder.ordering.neural.inputs import Batch, mean_by
from cohorder.ordering.neural.pairs import PairEncoder
from cohorder.ordering.neural.pointer import OUTLOOK_WIDTH, Memory, Pointer
from cohorder.ordering.neural.recurrent import GraphEncoder


class Network(nn.Module):
    def __init__(self, *, architecture: Architecture, encoder: TransformerEncoder | BiLstmEncoder) -> None:
        super().__init__()
        self.architecture = architecture
        self.encoder = encoder
        self.paragraph_encoder = _paragraph_encoder(architecture, encoder.word_width)
        self.dropout = nn.Dropout(architecture.dropout)
        width = architecture.width
        key_width = architecture.pair_width if architecture.pair_features else width
        self.keys = nn.Linear(width if architecture.as_published else 2 * width, key_width, bias=False)
        self.pointer = Pointer(architecture=architecture, key_width=key_width)
        if architecture.pair_features:
            self.pairs = PairEncoder(token_width=encoder.token_width, width=width, pair_width=key_width)
            self.gather = nn.Sequential(nn.Linear(3 * key_width, width), nn.GELU(), nn.Linear(width, key_width + 1))
            self.links = nn.Linear(key_width, key_width, bias=False)
            self.outlook = nn.Linear(key_width, OUTLOOK_WIDTH)

    def forward(self, batch: Batch) -> Memory:
        return self.read(batch, *self.encoder(batch))

    def read(self, batch: Batch, token_states: Tensor, sentences: Tensor) -> Memory:
        """All that comes after the sentence encoder."""
        sentences = self.dropout(sentences.float())
        entity_count = len(batch.entity_paragraphs)
        entity_words = mean_by(self.encoder.word_vectors(batch.entity_ids), batch.entity_owners, entity_count)
        states, paragraphs = self.paragraph_encoder(sentences, self.dropout(entity_words), batch)
        both = batch.by_paragraph(torch.cat([sentences, self.dropout(states)], dim=1))
        inputs = functional.pad(batch.by_paragraph(sentences), (0, 0, 1, 0))
        keys = self.keys(inputs[:, 1:] if self.architecture.as_published else both)
        if not self.architecture.pair_features:
            return Memory(inputs, keys, paragraphs, batch.present)

        pairs = self.pairs(token_states, both, batch)
        standing, earliness = self.gather(torch.cat([keys, *_against_others(pairs, batch)], dim=2)).split(
            keys.shape[2], dim=2
        )
        lead, outlook = self.outlook(pairs).split([1, OUTLOOK_WIDTH - 1], dim=3)
        lead = (lead.squeeze(3) + earliness).float()
        precedence = lead - lead.transpose(1, 2)
        outlook = torch.cat([functional.logsigmoid(precedence)[..., None], outlook], dim=3).transpose(1, 2)
        links = functional.pad(self.links(pairs), (0, 0, 0, 0, 1, 0))
        return Memory(inputs, keys + standing, paragraphs, batch.present, links, outlook.contiguous(), precedence)


def _against_others(pairs: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """Each sentence's mean pair features, as the first of a pair and as the second."""
    others = other_sentences(batch.present)
    weights = (others / others.sum(dim=2, keepdim=True).clamp(min=1))[..., None]
    return (pairs * weights).sum(dim=2), (pairs * weights).sum(dim=1)


def other_sentences(present: Tensor) -> Tensor:
    """(paragraphs, first, second): true for two different, real sentences."""
    different = ~torch.eye(present.shape[1], dtype=torch.bool, device=present.device)
    return present[:, :, None] & present[:, None] & different


def _paragraph_encoder(architecture: Architecture, word_width: int) -> nn.Module:
    if architecture.is_graph:
        return GraphEncoder(architecture=architecture, word_width=word_width)
    from cohorder.ordering.neural.baselines import BASELINES

    return BASELINES[architecture.arch](architecture=architecture)
