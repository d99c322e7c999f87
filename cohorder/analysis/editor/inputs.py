"""A shortlist of sentences as tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from cohorder.analysis.editor.features import SENTENCE_SHAPE, WORD_CONTEXT, WORD_SHAPE, Features, Word
from cohorder.analysis.transformer.packing import PackedTokens, pack
from cohorder.document import Sentence

# Of a long sentence, both ends are read: a credit is often glued to the last words.
_FIRST_TOKENS, _LAST_TOKENS = 60, 16


@dataclass(frozen=True)
class Inputs:
    """Words are padded to the most that a sentence has.

    slots: (tokens), each one's place in the flattened (sentences, words), or their product if it is in no word.
    keys: (sentences, words), equal for words with one stem, and 0 for padding.
    may_refer: (sentences, words), true for the first use of each word that could name something.
    The features are those of `Features`.
    """

    words: list[list[Word]]
    tokens: PackedTokens
    slots: Tensor
    keys: Tensor
    may_refer: Tensor
    word_features: Tensor
    sentence_features: Tensor
    standing: Tensor
    pair_features: Tensor


def prepare(
    sentences: Sequence[Sentence], shortlist: Sequence[int], language: str, tokenizer: Tokenizer, device: torch.device
) -> Inputs:
    features = Features(sentences, shortlist, language)
    encoded = [_encode(sentences[index].text, features.words(index), tokenizer) for index in shortlist]
    kept = [sorted(set(owners) - {-1}) for _, owners in encoded]
    count, longest = len(shortlist), max(1, *map(len, kept))

    words = [[features.words(index)[each] for each in row] for index, row in zip(shortlist, kept, strict=True)]
    numbers: dict[str, int] = {}
    keys = np.zeros((count, longest), np.int64)
    word_features = np.zeros((count, longest, WORD_SHAPE + WORD_CONTEXT), np.float32)
    may_refer = np.zeros((count, longest), bool)
    slots = []
    for row, (index, (_, owners)) in enumerate(zip(shortlist, encoded, strict=True)):
        keys[row, : len(words[row])] = [numbers.setdefault(word.key, len(numbers) + 1) for word in words[row]]
        word_features[row, : len(words[row])] = features.of_words(index)[kept[row]]
        first_uses = np.unique(keys[row, : len(words[row])], return_index=True)[1]
        may_refer[row, first_uses] = [_could_name(words[row][column]) for column in first_uses]
        slot_of = {word: row * longest + column for column, word in enumerate(kept[row])}
        slots.append([slot_of.get(word, count * longest) for word in owners])

    tokens = pack([ids for ids, _ in encoded], device)
    arrays = (keys, may_refer, word_features, features.of_sentences(), features.standing(), features.of_pairs())
    return Inputs(
        words,
        tokens,
        tokens.spread(slots).masked_fill(tokens.owners == count, count * longest),
        *(torch.from_numpy(array).to(device) for array in arrays),
    )


def without_context(inputs: Inputs) -> Inputs:
    """As for sentences whose sources are unknown."""

    def first(table: Tensor, columns: int) -> Tensor:
        return table * (torch.arange(table.shape[-1], device=table.device) < columns)

    return replace(
        inputs,
        word_features=first(inputs.word_features, WORD_SHAPE),
        sentence_features=first(inputs.sentence_features, SENTENCE_SHAPE),
    )


def _could_name(word: Word) -> bool:
    """Stop lists hold nouns too, such as "show" and "move", so only their shortest words are ruled out."""
    return word.is_content or len(word.text) > 3


def _encode(text: str, words: Sequence[Word], tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """Token ids, and the word that each token is part of, or -1."""
    encoding = tokenizer.encode(text)
    word_at = np.full(len(text) + 1, -1)
    for number, word in enumerate(words):
        word_at[word.start : word.end] = number
    ids, owners = encoding.ids, [int(word_at[start:end].max(initial=-1)) for start, end in encoding.offsets]
    if len(ids) <= _FIRST_TOKENS + _LAST_TOKENS:
        return ids, owners
    return ids[:_FIRST_TOKENS] + ids[-_LAST_TOKENS:], owners[:_FIRST_TOKENS] + owners[-_LAST_TOKENS:]
