"""How HGTMDA is trained, and that each block of the two papers' models can be knocked out."""

# ruff: noqa: E402

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csgraph

torch = pytest.importorskip("torch", reason="needs the gnn extra")
hgtmda = pytest.importorskip("mirlink.models.networks.hgtmda")

import mirlink
from mirlink.data.evidence import Evidence
from mirlink.errors import InputError
from mirlink.loading.example import simulate
from mirlink.models.hgtmda import HgtmdaSettings, HgtmdaVotes
from mirlink.models.registry import ModelSpec
from small_settings import SMALL


def scores(model, data, **settings):
    return ModelSpec.of(model, SMALL[model] | settings).fit(data).score()


def test_votes_go_only_under_their_own_name():
    with pytest.raises(InputError, match='"hgtmda-votes" has votes'):
        ModelSpec.of("hgtmda", {"votes": True})
    with pytest.raises(InputError, match='"hgtmda-votes" has votes'):
        ModelSpec.of(HgtmdaVotes, {"votes": False})
    data, settings = simulate(30, 12), SMALL["hgtmda"] | {"epochs": 1}
    voted = ModelSpec.of(HgtmdaVotes, settings).fit(data).score()
    assert np.abs(voted - scores("hgtmda", data, epochs=1)).max() > 0.1


def test_no_step_is_shown_the_pairs_that_it_predicts_or_the_validation_pairs(monkeypatch):
    data, shown, predicted = simulate(40, 20), [], []
    forward, balanced = hgtmda.Network.forward, hgtmda.training.Pairs.balanced

    def spy_on_inputs(network, inputs):
        shown.append((network.training, inputs.mirnas.profiles.numpy() > 0))
        assert np.array_equal(shown[-1][1].T, inputs.diseases.profiles.numpy() > 0)
        return forward(network, inputs)

    def spy_on_targets(pairs, positives):
        predicted.append(data.marks(positives.numpy()))
        return balanced(pairs, positives)

    monkeypatch.setattr(hgtmda.Network, "forward", spy_on_inputs)
    monkeypatch.setattr(hgtmda.training.Pairs, "balanced", spy_on_targets)
    scores("hgtmda", data, epochs=5)
    *steps, (_, at_validation), (_, at_the_end) = shown
    assert np.array_equal(at_the_end, data.is_known)
    assert at_validation.sum() == pytest.approx(0.9 * data.known.sum(), abs=1)
    for (in_training, profiles), targets in zip(steps, predicted, strict=True):
        assert in_training
        assert not (profiles & targets).any()
        assert np.array_equal(profiles | targets, at_validation)


def test_training_stops_when_validation_does_and_keeps_the_best_step(monkeypatch):
    data, checks, check = simulate(40, 20), [], hgtmda.EarlyStopping.check

    def spy(stopping, network, step):
        check(stopping, network, step)
        checks.append((step, stopping.best_step))

    monkeypatch.setattr(hgtmda.EarlyStopping, "check", spy)
    stopped = scores("hgtmda", data, epochs=1000, patience=20)
    last, best = checks[-1]
    assert last == best + 20 < 1000
    assert np.array_equal(stopped, scores("hgtmda", data, epochs=best, patience=20))


def test_twin_loci_share_a_part(mini):
    data = mirlink.load_data("bench-853x591")
    data = replace(data, evidence=Evidence.of(*np.ones(data.shape).nonzero()))
    twins = [data.mirnas.index(f"hsa-mir-125b-{locus}") for locus in (1, 2)]
    parts = hgtmda.dealt(data, 20, hide_twins=True)
    assert sorted(np.concatenate(parts)) == list(np.flatnonzero(data.known))
    for part in parts:
        assert np.array_equal(*data.marks(part)[twins])


def test_each_hgtmda_knock_out_takes_its_block_out_of_the_gradient():
    def idle(**settings):
        settings = HgtmdaSettings(**SMALL["hgtmda"] | settings).applied()
        data = simulate(30, 12)
        network = hgtmda.Network(data.shape, settings)
        network(hgtmda.Inputs.of(data, settings)).sum().backward()
        return " ".join(name for name, one in network.named_parameters() if one.grad is None)

    assert idle() == "vote_weights"
    assert "embed_profiles" in idle(without="profiles")
    assert "views.towers" in idle(without="views")
    assert "decoders" in idle(without="layer_attention")
    assert "attend" in idle(variant="C")


def test_mkfgcnii_without_its_encoder_is_regression_on_a_shifted_similarity():
    data, phi = simulate(30, 12), 0.5
    settings = {"layers": 1, "theta": 0, "phi_mirna": phi, "phi_disease": phi, "epochs": 400}
    ours = scores("mkfgcnii", data, without="encoder", similarity="integrated", **settings)
    smoothers = []
    for similarity in hgtmda.training.integrated(data):
        kernel = (similarity.double().numpy() + 3) / 4
        laplacian = csgraph.laplacian(kernel - np.eye(len(kernel))) / np.sqrt(
            np.outer(kernel.sum(0), kernel.sum(0))
        )
        smoothers.append(kernel @ np.linalg.solve(kernel @ kernel + phi * laplacian, kernel))
    by_mirna, by_disease = np.zeros(data.shape), np.zeros(data.shape)
    for _ in range(400):
        by_mirna = smoothers[0] @ (2 * data.known - by_disease)
        by_disease = (2 * data.known - by_mirna) @ smoothers[1].T
    assert ours == pytest.approx((by_mirna + by_disease) / 2, abs=0.01)
