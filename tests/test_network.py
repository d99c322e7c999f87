"""The networks on ready-made tensors and a small random model: no download, and no spaCy."""

import copy
import random
from itertools import permutations

import numpy as np
import pytest
import torch

from cohorder.analysis.parsing import Noun, Parse, Role
from cohorder.analysis.transformer import linear
from cohorder.analysis.transformer.devices import choose_device, halving, network_precision
from cohorder.analysis.transformer.layers import Shape, Transformer
from cohorder.analysis.wordnet import relatedness
from cohorder.architecture import ABLATIONS, ARCHITECTURES, Architecture
from cohorder.errors import CohorderError
from cohorder.ordering.guidance import Guidance
from cohorder.ordering.neural.decoding import decode
from cohorder.ordering.neural.encoders import TransformerEncoder
from cohorder.ordering.neural.graph import build_graph
from cohorder.ordering.neural.inputs import Batch, Paragraph
from cohorder.ordering.neural.network import Network
from cohorder.ordering.neural.search import beam_search
from cohorder.reporting import Collector, reporting_to

CPU = torch.device("cpu")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def nouns(**roles):
    return Parse(tuple(Noun(lemma, role, True) for lemma, role in roles.items()))


def small_network(**changes):
    torch.manual_seed(0)
    architecture = Architecture(width=16, entity_width=8, pair_width=16, **changes)
    transformer = Transformer(shape=Shape(16, 16, 32, 2, 2), word_table=torch.randn(50, 16))
    for table in (transformer.positions, transformer.segments):
        torch.nn.init.normal_(table)
    encoder = TransformerEncoder(transformer=transformer, architecture=architecture)
    return Network(architecture=architecture, encoder=encoder).eval().requires_grad_(False)


def paragraph(size, architecture, seed=0, order=None, lemmas=("ship", "boat", "tax", "dog")):
    chance = random.Random(seed)
    tokens = [[chance.randrange(50) for _ in range(chance.randint(2, 9))] for _ in range(size)]
    parses = [nouns(**{lemma: chance.randrange(3) for lemma in lemmas if chance.random() < 0.6}) for _ in range(size)]
    tokens, parses = ([part[index] for index in order or range(size)] for part in (tokens, parses))
    graph = build_graph(parses, architecture)
    flags, shared = ([[token % limit for token in row] for row in tokens] for limit in (6, 4))
    return Paragraph(tokens, flags, shared, [[len(lemma)] for lemma in graph.entities], graph)


def unguided(size):
    return Guidance(np.zeros((size, size)), np.zeros((size + 1, size)), np.zeros(size))


def test_the_graph_of_a_paragraph():
    twice = Parse((Noun("ship", Role.OTHER, True), Noun("ship", Role.SUBJECT, True), Noun("rope", Role.OBJECT, True)))
    parses = [twice, nouns(ship=Role.OBJECT, boat=Role.OTHER), nouns(boat=Role.SUBJECT), nouns()]
    graph = build_graph(parses, Architecture())
    assert graph.entities == ["boat", "ship"]
    assert sorted(graph.sentence_edges) == [(0, 1), (1, 0), (1, 2), (2, 1)]
    assert sorted(graph.mentions) == [
        (0, 1, Role.SUBJECT),
        (1, 0, Role.OTHER),
        (1, 1, Role.OBJECT),
        (2, 0, Role.SUBJECT),
    ]
    assert graph.entity_edges == [(0, 1, relatedness("boat", "ship")), (1, 0, relatedness("boat", "ship"))]
    assert build_graph(parses, Architecture(arch="se-graph")).entity_edges == []
    assert build_graph(parses, Architecture(arch="s-graph")).mentions == []
    assert len(build_graph(parses, Architecture(arch="f-graph")).sentence_edges) == 12
    assert build_graph(parses, Architecture(arch="fe-graph")).entities == ["boat", "rope", "ship"]


def test_wu_palmer():
    assert relatedness("dog", "cat") == pytest.approx(6 / 7)
    assert relatedness("ship", "tax") < 0.3
    assert relatedness("ship", "keldmouth") == 0


@pytest.mark.parametrize(
    "changes", [{"arch": arch} for arch in ARCHITECTURES] + [*ABLATIONS.values(), {"steps": 0}], ids=str
)
def test_beam_search_equals_brute_force_whatever_shares_its_batch(changes):
    network = small_network(**changes)
    paragraphs = [
        paragraph(4, network.architecture),
        paragraph(6, network.architecture, 1),
        paragraph(1, network.architecture, lemmas=()),
    ]
    orders, scores = beam_search(network.pointer, network(Batch(paragraphs, CPU)), 64)
    every = torch.tensor(list(permutations(range(4))))
    likelihoods = network.pointer.log_likelihood(network(Batch(paragraphs[:1] * 24, CPU)), every).sum(dim=1)
    assert likelihoods.exp().sum() == pytest.approx(1, abs=1e-4)
    assert scores[0, :24].tolist() == pytest.approx(likelihoods.sort(descending=True).values.tolist(), abs=1e-4)
    assert orders[0, 0].tolist() == [*every[likelihoods.argmax()].tolist(), 4, 5]
    assert scores[2, 0] == 0


def test_the_network_cannot_see_the_inputs_order():
    network, shuffle = small_network(), [3, 0, 4, 2, 1]
    plain, shuffled = (
        network(Batch([paragraph(5, network.architecture, order=order)], CPU)) for order in (None, shuffle)
    )
    assert torch.allclose(plain.precedence[0][shuffle][:, shuffle], shuffled.precedence[0], atol=1e-5)
    assert torch.allclose(plain.keys[0, shuffle], shuffled.keys[0], atol=1e-5)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated")])
def test_running_out_of_memory_halves_the_batch(error):
    def double(items):
        if len(items) > 2 or items == [0]:
            raise error
        return [2 * item for item in items]

    assert halving(double, [1, 2, 3, 4, 5]) == [2, 4, 6, 8, 10]
    with pytest.raises(CohorderError, match="too little free memory"):
        halving(double, [0])


@pytest.mark.parametrize(
    ("name", "cuda", "expected"), [("auto", True, "cuda"), ("auto", False, "cpu"), ("mps", True, "mps")]
)
def test_auto_takes_cuda_but_not_mps(monkeypatch, name, cuda, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: torch.zeros(shape))
    assert choose_device(name).type == expected


def test_a_card_that_cannot_compute_is_passed_over(monkeypatch):
    def fail(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available\nand more")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    with reporting_to(collector := Collector()):
        assert choose_device("auto") == CPU
    assert list(collector.notices) == [
        "The CUDA device cannot be used (CUDA error: no kernel image is available). Running on the CPU."
    ]
    with pytest.raises(CohorderError, match="no kernel image"):
        choose_device("cuda")


def test_the_network_avoids_what_mps_gets_wrong(monkeypatch):
    network = small_network()
    for name in ("index_add", "index_copy", "index_copy_"):
        monkeypatch.setattr(torch.Tensor, name, None)
    memory = network(Batch([paragraph(size, network.architecture, size) for size in (1, 4)], CPU))
    assert memory.precedence.isfinite().all()


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="This PyTorch has no oneDNN.")
@pytest.mark.parametrize("count", [1, 64, 700])
@pytest.mark.parametrize("gelu", [None, "none", "tanh"])
def test_both_cpu_libraries_give_one_product_and_gradient(monkeypatch, count, gelu):
    torch.manual_seed(0)
    layer, rows = linear.Linear(24, 40), torch.randn(count, 24, requires_grad=True)
    results = []
    for prefers in (lambda: False, lambda: True):
        monkeypatch.setattr(linear, "prefers_onednn", prefers)
        product = layer(rows, gelu)
        with torch.no_grad():
            torch.testing.assert_close(layer(rows, gelu), product)
        results.append([product, *torch.autograd.grad(product.square().sum(), [rows, layer.weight, layer.bias])])
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-3)


def test_the_search_never_reads_a_tensors_values():
    """Meta tensors have no values, so any step that went to the host for one would fail."""
    network, meta = small_network(), torch.device("meta")
    batch = Batch([paragraph(size, network.architecture, size) for size in (3, 7)], meta)
    network.to(meta)
    assert decode(network.pointer, network(batch), [unguided(3), unguided(7)]).shape == (2, 7)


@needs_cuda
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("auto", 5e-2)])
def test_cuda_agrees_with_the_cpu(monkeypatch, precision, tolerance):
    monkeypatch.setenv("COHORDER_PRECISION", precision)
    network, cuda = small_network(), torch.device("cuda")
    paragraphs = [paragraph(size, network.architecture, size) for size in range(1, 12)]
    memory = network(Batch(paragraphs, CPU))
    expected = beam_search(network.pointer, memory, 64)[1][:, 0]
    moved = copy.deepcopy(network).to(cuda)
    with network_precision(cuda):
        on_device = moved(Batch(paragraphs, cuda))
        torch.cuda.set_sync_debug_mode("error")
        try:
            scores = beam_search(moved.pointer, on_device, 64)[1]
        finally:
            torch.cuda.set_sync_debug_mode("default")
        orders = decode(moved.pointer, on_device, [unguided(size) for size in range(1, 12)])
    assert torch.allclose(on_device.precedence.cpu(), memory.precedence, atol=tolerance)
    assert torch.allclose(scores[:, 0].cpu(), expected, atol=4 * tolerance)
    assert orders.sort(dim=1).values.tolist() == [list(range(11))] * 11


@needs_cuda
def test_a_training_step_on_cuda_gives_finite_gradients():
    network, cuda = small_network().requires_grad_(True).train().to("cuda"), torch.device("cuda")
    with torch.autocast("cuda", torch.bfloat16):
        memory = network(Batch([paragraph(5, network.architecture)], cuda))
        network.pointer.log_likelihood(memory, torch.arange(5, device=cuda)[None]).sum().backward()
    gradients = [weight.grad for weight in network.parameters() if weight.grad is not None]
    assert len(gradients) > 50
    assert all(gradient.isfinite().all() for gradient in gradients)
