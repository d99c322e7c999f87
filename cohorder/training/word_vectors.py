"""The BiLSTM's vocabulary and first word vectors."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor

from cohorder.analysis.glove import read_glove
from cohorder.analysis.transformer.pretrained import load_tokenizer, load_transformer

_UNKNOWN = "[UNK]"
_PAPER_WIDTH = 100
_GLOVE_SPREAD = 0.5


def vocabulary(sentences: Iterable[str]) -> Tokenizer:
    """Lower-cased words that occur twice or more; the rest teach the unknown word's vector."""
    splitter = pre_tokenizers.BertPreTokenizer()
    counts = Counter(word for sentence in sentences for word, _ in splitter.pre_tokenize_str(sentence.lower()))
    known = [_UNKNOWN, *sorted(word for word, count in counts.items() if count > 1)]
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(known)}, _UNKNOWN))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = splitter
    return tokenizer


def first_vectors(tokenizer: Tokenizer, glove: Path | None) -> Tensor:
    """GloVe's vectors, or else MiniLM's word table reduced to its 100 main components."""
    words = [word for word, _ in sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1])]
    if glove:
        numbers, vectors = read_glove(glove)
        table = torch.randn(len(words), vectors.shape[1]) * 0.1
        for row, word in enumerate(words):
            if word in numbers:
                table[row] = torch.from_numpy(vectors[numbers[word]])
        return table
    pieces, splitter = load_transformer("minilm").word_table, load_tokenizer("minilm")
    pieces = pieces - pieces.mean(dim=0)
    components = torch.linalg.eigh(pieces.T @ pieces).eigenvectors[:, -_PAPER_WIDTH:]
    table = torch.stack(
        [pieces[splitter.encode(word, add_special_tokens=False).ids or [0]].mean(dim=0) for word in words]
    )
    reduced: Tensor = table @ components
    return reduced * _GLOVE_SPREAD / reduced.std()
