"""Fit a model to all of a dataset, once: the result is cached by data, settings and code."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np

from mirlink.analysis.predictor import Predictor, score_arrays
from mirlink.arrays import Array
from mirlink.data.dataset import Dataset
from mirlink.models.base import checked_scores
from mirlink.models.ensemble.model import Ensemble
from mirlink.models.registry import ModelSpec
from mirlink.storage.bundle import Bundle, nest
from mirlink.storage.cache import cached

log = logging.getLogger(__name__)


def fit_predictor(spec: ModelSpec, data: Dataset, keep: bool = True) -> Predictor:
    """A user's own model is never cached: it may depend on anything."""
    spec.check(data)
    if keep and spec.is_built_in:
        bundle = cached("analysis", "model", [spec.key(), data.digest], lambda: _fit(spec, data))
    else:
        bundle = _fit(spec, data)
    return Predictor(data, bundle.facts, bundle.arrays)


def _fit(spec: ModelSpec, data: Dataset) -> Bundle:
    from mirlink.analysis.backtest import back_test, kind_skill

    log.info("Fitting and testing %s on %s. Later runs reuse it.", spec.name, data.name)
    data = replace(data, sources=data.sources.afresh())
    test = back_test(spec, data)
    model = spec.fit(data)
    arrays: dict[str, Array] = score_arrays(data, checked_scores(model, data))
    facts: dict[str, Any] = {
        "recipe": spec.describe(),
        "side_sources": {},
        "back_test": test,
        "kinds": {},
    }
    if isinstance(model, Ensemble):
        log.info("Learning to rank unseen miRNAs and diseases, and to tell the kind of a link.")
        networks = model.to_bundle()
        facts |= {
            "networks": networks.facts,
            "kinds": kind_skill(model, data, test),
            "spare_mirnas": [],
        }
        arrays |= nest("networks", networks.arrays)
        if any(skill["shown"] for skill in facts["kinds"].values()):
            kinds = model.score_kinds(np.arange(data.is_known.size))
            assert kinds is not None
            arrays["kinds"] = (255 * kinds).round().astype(np.uint8).reshape(*data.shape, -1)
        del model
        if spare := _spare_mirnas(data):
            arrays["spare_scores"] = (
                Predictor(data, facts, arrays).including(spare).scores[data.shape[0] :]
            )
            facts["spare_mirnas"] = spare
    facts["side_sources"] = data.sources.checksums()
    return Bundle(facts, arrays)


def _spare_mirnas(data: Dataset) -> list[str]:
    """The rest of miRBase, scored now because users' tables are full of it."""
    present = set(data.mirna_identities)
    every = data.sources.mirnas.all if data.sources else []
    spare = [name for name in every if name not in present]
    return spare if len(spare) < len(every) and sum(data.shape) < 4000 else []
