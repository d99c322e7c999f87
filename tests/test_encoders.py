"""Our forward passes against the reference libraries."""

import json

import numpy as np
import pytest
import torch
from conftest import STORY

from cohorder.analysis.embedding import load_embedder
from cohorder.analysis.entailment import load_entailment
from cohorder.analysis.pair_features import PairReader
from cohorder.resources.hub import encoder_folder

CPU = torch.device("cpu")


@pytest.mark.parametrize(("encoder", "most_tokens"), [("minilm", 256), ("multilingual", 128)])
def test_sentence_vectors_equal_sentence_transformers(tmp_path, encoder, most_tokens):
    from sentence_transformers import SentenceTransformer

    sentences = [*STORY, "Zoë's café: 大桥 — £4!", "word " * 400]
    for file in encoder_folder(encoder).iterdir():
        (tmp_path / file.name).symlink_to(file)
    if encoder == "multilingual":  # without this the library takes it for BERT's tokenizer
        settings = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<pad>"}
        (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    library = SentenceTransformer(str(tmp_path), device="cpu")
    library.max_seq_length = most_tokens
    expected = library.encode(sentences, normalize_embeddings=True)
    assert np.abs(load_embedder(None, encoder, CPU).embed(sentences) - expected).max() < 1e-5


def test_albert_equals_transformers(monkeypatch):
    from transformers import AlbertModel

    monkeypatch.setenv("COHORDER_PRECISION", "float32")
    reader = PairReader(device=CPU)
    encoding = reader.tokenizer.encode(STORY[0], STORY[1])
    library = AlbertModel.from_pretrained(encoder_folder("albert"))
    with torch.no_grad():
        output = library(torch.tensor([encoding.ids]), token_type_ids=torch.tensor([encoding.type_ids]))
    states = output.last_hidden_state[0]
    expected = torch.cat([output.pooler_output[0], states[0], states[torch.tensor(encoding.type_ids) == 1].mean(dim=0)])
    assert torch.allclose(reader.features([(None, STORY[2]), (STORY[0], STORY[1])])[1], expected, atol=1e-3)


def test_entailment_equals_transformers():
    from transformers import RobertaForSequenceClassification

    ours = load_entailment(CPU)
    pair = (STORY[2], "The bakery burned down.")
    library = RobertaForSequenceClassification.from_pretrained(encoder_folder("entailment"))
    with torch.no_grad():
        contradiction, entailment, _ = (
            library(torch.tensor([ours.tokenizer.encode(*pair).ids])).logits[0].softmax(dim=0)
        )
    assert ours.chances([(STORY[0], STORY[4]), pair])[1] == pytest.approx(
        [float(entailment), float(contradiction)], abs=2e-4
    )


def test_any_sentence_transformers_folder_can_embed():
    library = load_embedder(str(encoder_folder("minilm")), "minilm", CPU)
    assert np.abs(library.embed(STORY) - load_embedder(None, "minilm", CPU).embed(STORY)).max() < 1e-5
