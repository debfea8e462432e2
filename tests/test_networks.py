"""Each block of the networks against its equation, written out with loops."""

import math

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

torch = pytest.importorskip("torch", reason="needs the gnn extra")

from torch.nn.functional import cosine_similarity, elu, leaky_relu
from torch.testing import assert_close

from mirlink.models.hgtmda import HgtmdaSettings
from mirlink.models.mkfgcnii import MkfgcniiSettings
from mirlink.models.networks import agaemd, amhmda, hgtmda, hgtmda_inputs, layers, minimda, mkfgcnii
from mirlink.models.rivals import AgaemdSettings, AmhmdaSettings, MinimdaSettings


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def similarity(size):
    noise = torch.rand(size, size)
    return ((noise + noise.T) / 2).fill_diagonal_(1)


def normalised(graph):
    root = torch.diag(graph.sum(1) ** -0.5)
    return root @ graph @ root


def test_dropout_keeps_the_mean():
    dropped = layers.dropout(torch.ones(200_001), 0.6, training=True)
    assert (dropped == 0).float().mean() == pytest.approx(0.6, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("width", [2, 4])
def test_gcn(width):
    graph, x, layer = similarity(5).fill_diagonal_(0), torch.randn(5, 3), layers.Gcn(3, width)
    expected = (normalised(graph + torch.eye(5)) @ x @ layer.weights[0].T).relu()
    assert_close(layer(layers.gcn_graph(graph), x)[0], expected)


def test_gate_and_merge():
    gate, merge, channels = (
        layers.Gate(2, 5),
        layers.Merge(2),
        torch.rand(2, 4, 3),
    )
    first, _, second, _ = gate.attention
    weights = second(first(torch.tensor([one.mean() for one in channels])).relu()).sigmoid()
    assert_close(
        merge(channels, gate(channels)),
        sum((w * one).relu() for w, one in zip(weights, channels, strict=True)) / 2,
    )


@pytest.mark.parametrize("over_queries", [False, True])
def test_layer_attention(over_queries):
    block, outputs = layers.LayerAttention(3, 4, over_queries), torch.randn(3, 2, 4)
    query, key, value = block.project(outputs[:, 1]).split(4, 1)
    weights = (query @ key.T / 2).exp()
    weights = weights / weights.sum(0 if over_queries else 1, keepdim=True)
    assert_close(block(outputs)[1], (weights @ value).mean(0))


def test_walks_follow_weights_and_restart():
    star = torch.zeros(3000, 3000)
    star[:, 0], star[:, 1] = 3, 1
    paths = hgtmda_inputs.walks(star.cumsum(1), HgtmdaSettings())
    assert paths.shape == (900, 9)
    assert (paths[:, 1:] == paths[:, :1]).float().mean() == pytest.approx(0.6, abs=0.02)
    assert (paths == 0).sum() / (paths == 1).sum() == pytest.approx(3, abs=0.3)


def test_masking_removes_the_edges_within_a_walk():
    remaining = hgtmda_inputs.masked(torch.ones(4, 4), torch.tensor([[0, 1, 0], [2, 1, 2]]))
    assert remaining.tolist() == [[1, 0, 1, 1], [0, 1, 0, 1], [1, 0, 1, 1], [1, 1, 1, 1]]


def test_hop_counts_equal_scipys():
    graph = (similarity(40) > 0.85).float()
    assert np.array_equal(
        hgtmda_inputs.hop_counts(graph, 4),
        np.minimum(shortest_path(graph.numpy(), unweighted=True), 4),
    )


def test_hypergraph_step():
    links, x = torch.rand(5, 2), torch.randn(7, 3)
    assert_close(
        hgtmda.hypergraph_step(links, x),
        normalised(layers.blocks(torch.eye(5), links, torch.eye(2))) @ x,
    )


def test_distance_attention():
    block = hgtmda.DistanceAttention(HgtmdaSettings(width=4, heads=2))
    x, bias = torch.randn(6, 4), -torch.rand(6, 6)
    query, key, value = block.project(x).split(4, 1)
    heads = [
        (query[:, own] @ key[:, own].T / 2**0.5 + bias).softmax(1) @ value[:, own]
        for own in (slice(2), slice(2, 4))
    ]
    assert_close(block(x, bias), block.output(torch.cat(heads, 1)))


def test_gcn_transformer_layer():
    block = hgtmda.GcnTransformer(HgtmdaSettings(width=4, feed_forward=8)).eval()
    x, links, hops = torch.randn(7, 4), torch.rand(5, 2), -torch.rand(7, 7)
    h = x + block.convolve(normalised(layers.blocks(torch.eye(5), links, torch.eye(2))) @ x).relu()
    h = torch.layer_norm(h + block.attend(h, hops), [4])
    assert_close(block(x, links, hops), torch.layer_norm(h + block.feed(h), [4]))


def test_dice_and_cross_entropy_by_hand():
    loss = hgtmda.dice_cross_entropy(
        torch.tensor([0.8, 0.4]).logit(), torch.tensor([1.0, 0.0]), 0.8
    )
    assert loss.item() == pytest.approx(0.8 * (1 - 1.6 / 2.2) - 0.2 * math.log(0.8 * 0.6) / 2)


def test_dense_gat():
    block, x, edges = mkfgcnii.DenseGat(3, 2, 4, 0.5).eval(), torch.randn(5, 3), similarity(5) > 0.4
    z, (own, other) = block.project(x)[:, 4:], block.attention[1].T
    weights = torch.stack(
        [leaky_relu(own @ z[0] + other @ one, 0.01) for one in z[edges[0]]]
    ).softmax(0)
    assert_close(block(edges.float().log(), x)[0, 4:], elu(weights @ z[edges[0]]))


def test_gcnii_with_and_without_rescaling():
    graph, x = 3 * similarity(6), torch.rand(6, 6)
    encoder = mkfgcnii.Encoder(
        6, MkfgcniiSettings(width=8, layers=3, normalise=False, alpha=0.3)
    ).eval()
    first, *ours, _ = encoder(graph, torch.zeros(6, 6), x)
    h = first
    for depth, (layer, found) in enumerate(zip(encoder.convolutions, ours, strict=True), 1):
        spread, beta = graph @ h, math.log(2 / depth + 1)
        h = (
            beta * torch.cat([spread, first], 1) @ layer.weight.T
            + (1 - beta) * (0.7 * spread + 0.3 * first)
            + h
        ).relu()
        assert_close(mkfgcnii.unit_range(found), mkfgcnii.unit_range(h))


def test_kernel_fusion():
    start, embeddings = similarity(4), [torch.rand(4, 3), torch.rand(4, 3)]
    kernels = [
        (-gamma * torch.cdist(h, h) ** 2 / h.square().sum(1).mean()).exp()
        for h, gamma in zip(embeddings, (2**-5, 0.5), strict=True)
    ]
    total = sum(8 / (16 + place**0.1) * kernel for place, kernel in enumerate([start, *kernels], 1))
    assert_close(
        mkfgcnii.fused_kernel(start, embeddings, MkfgcniiSettings(gamma=0.5, theta=0.1)),
        total / total[0, 0],
    )


def test_the_solved_weights_minimise_the_loss():
    """The paper's update is exact for a loss whose penalty is a quarter of its phi."""
    known, kernels = (
        (torch.rand(5, 3) > 0.5).double(),
        [similarity(5).double(), similarity(3).double()],
    )
    regression = mkfgcnii.DualLaplacianRls(known, MkfgcniiSettings(phi_mirna=2, phi_disease=1))
    regression.solve(kernels)
    regression.phis = (0.5, 0.25)
    solved = regression.weights[1].requires_grad_()
    (gradient,) = torch.autograd.grad(regression.loss(kernels), solved)
    assert gradient.abs().max() < 1e-9
    degrees = torch.diag(kernels[0].sum(1))
    root = torch.linalg.inv(degrees).sqrt()
    assert_close(mkfgcnii.laplacian(kernels[0]), root @ (degrees - kernels[0]) @ root)


def test_sparse_gat_and_its_gradient():
    links, x = (torch.rand(6, 4) < 0.5).float(), torch.randn(10, 3, requires_grad=True)
    links[2] = 0
    block = agaemd.SparseGat(3, AgaemdSettings(heads=2, width=4)).eval()
    expected = torch.zeros(10, 4)
    for project, attention in zip(block.projections, block.attention, strict=True):
        z = project(x)
        for node, neighbours in enumerate(layers.blocks(None, links, None) > 0):
            weights = (leaky_relu(z[node] + z[neighbours], 0.2) @ attention).softmax(0)
            expected[node] += elu(weights @ z[neighbours]) / 2
    ours, pull = block(agaemd.Edges(links), x), torch.randn(10, 4)
    assert_close(ours, expected)
    assert_close(
        *(torch.autograd.grad(one, [x, *block.parameters()], pull) for one in (ours, expected))
    )


def test_mixed_powers():
    block, graph, h = (
        minimda.MixedPowers(3, MinimdaSettings(width=2)),
        normalised(similarity(6)),
        torch.randn(6, 3),
    )
    total = sum(
        torch.matrix_power(graph, power) @ weight(h) for power, weight in enumerate(block.weights)
    )
    assert_close(block(graph, h), torch.nn.BatchNorm1d(2)(total).relu())


def test_nearest_neighbours():
    found = layers.nearest_neighbours(
        torch.tensor([[1, 0.9, 0.5, 0], [0.9, 1, 0.1, 0], [0.5, 0.1, 1, 0], [0, 0, 0, 1]]), 1
    )
    assert found.tolist() == [[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]]


def test_pair_scorer():
    scorer, mirnas, diseases = (
        amhmda.PairScorer(AmhmdaSettings(width=4, hypernodes=3)).eval(),
        torch.randn(2, 4),
        torch.randn(2, 4),
    )
    nodes = [torch.cat([mirnas[1:], diseases[1:], scorer.virtual])]
    graph = normalised(
        leaky_relu(cosine_similarity(nodes[0][:, None], nodes[0][None], dim=2), 0.01)
    )
    for _ in range(2):
        nodes.append(nodes[-1] + scorer.convolve(graph @ nodes[-1]).relu())
    u, v = (
        decode([one[side : side + 1] for one in nodes])
        for side, decode in enumerate(scorer.decoders)
    )
    assert_close(scorer(mirnas, diseases)[1], scorer.norm(scorer.dense(u * v))[0, 0])
