"""The paragraph encoders that the graph paper compares itself with.

Each has `GraphEncoder`'s signature, and returns sentence states and paragraph states.
"""

import torch
from torch import Tensor, nn

from cohorder.architecture import Architecture
from cohorder.ordering.neural.inputs import Batch, mean_by


class SequenceEncoder(nn.Module):
    """LSTM+PtrNet (Gong et al. 2016): an LSTM reads the sentences in their shuffled order."""

    def __init__(self, *, architecture: Architecture) -> None:
        super().__init__()
        self.lstm = nn.LSTM(architecture.width, architecture.width, batch_first=True)

    def forward(self, sentences: Tensor, entity_words: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        states = self.lstm(batch.by_paragraph(sentences))[0].float()
        last = batch.present.sum(dim=1) - 1
        return states.flatten(0, 1)[batch.slots], states[torch.arange(len(last), device=last.device), last]


class SetEncoder(nn.Module):
    """Variant-LSTM+PtrNet (Logeswaran et al. 2018): an LSTM reads the set through attention, several times."""

    READS = 5

    def __init__(self, *, architecture: Architecture) -> None:
        super().__init__()
        self.cell = nn.LSTMCell(architecture.width, architecture.width)
        self.query = nn.Linear(architecture.width, architecture.width)

    def forward(self, sentences: Tensor, entity_words: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        memory = batch.by_paragraph(sentences)
        hidden = cell = torch.zeros_like(memory[:, 0])
        for _ in range(self.READS):
            scores = (memory * self.query(hidden)[:, None]).sum(dim=2).masked_fill(~batch.present, -torch.inf)
            hidden, cell = self.cell((scores.softmax(dim=1)[:, :, None] * memory).sum(dim=1), (hidden, cell))
        return sentences, hidden.float()


class AttentionEncoder(nn.Module):
    """ATTOrderNet (Cui et al. 2018), equations 3-4: self-attention without positions, then the mean."""

    LAYERS = 4

    def __init__(self, *, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 8, width, batch_first=True, norm_first=True) for _ in range(self.LAYERS)
        )

    def forward(self, sentences: Tensor, entity_words: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        states = batch.by_paragraph(sentences)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~batch.present)
        states = torch.tanh(states.flatten(0, 1)[batch.slots].float())
        return states, mean_by(states, batch.sentence_paragraphs, len(batch.sizes))


BASELINES = {"lstm-ptrnet": SequenceEncoder, "variant-lstm-ptrnet": SetEncoder, "attordernet": AttentionEncoder}
