"""How far to trust the scores: fit on the past, and count what was reported afterwards."""

import itertools
from typing import Any

import numpy as np

from mirlink.arrays import Bools, Floats
from mirlink.data.dataset import Dataset
from mirlink.data.hierarchy import new_pairs
from mirlink.data.kinds import has_kinds
from mirlink.errors import InputError
from mirlink.evaluation.metrics import TOP
from mirlink.evaluation.outcome import headline, judge_kinds, kind_metrics
from mirlink.evaluation.splits import make_split
from mirlink.models.base import checked_scores
from mirlink.models.ensemble.model import Ensemble
from mirlink.models.registry import ModelSpec

LEAST_LATER_PAIRS = 100
KIND_MARGIN = 0.03  # a smaller lead over the baseline may be noise
_BAND_EDGES = (0, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000)
_KIND_METRICS = {"class": "class_top1", "direction": "direction_accuracy", "causal": "causal_auc"}


def back_test(spec: ModelSpec, data: Dataset) -> dict[str, Any] | None:
    """Hold back the latest quarter of the pairs. None if the data has too few dates for that."""
    dated = data.first_reports[data.first_reports > 0]
    if len(dated) < LEAST_LATER_PAIRS:
        return None
    cutoff = int(np.quantile(dated, 0.75))
    try:
        split = make_split(data, "time", cutoff_pmid=cutoff)
    except InputError:
        return None
    train = split.train(split.folds[0])
    new = new_pairs(train) & split.data.followed_from(cutoff)
    later = split.data.is_known & new
    if not LEAST_LATER_PAIRS <= later.sum() < new.sum():
        return None
    models = {"model": spec.fit(train), "popularity": ModelSpec.of("popularity").fit(train)}
    rankers = {name: checked_scores(model, train) for name, model in models.items()}
    return {
        "cutoff_pmid": cutoff,
        "last_pmid": int(dated.max()),
        "new_pairs": int(new.sum()),
        "reported_later": int(later.sum()),
        "bands": _bands(*(_in_rank_order(scores[new], later[new]) for scores in rankers.values())),
        **{
            name: headline(scores, later, new & ~later)
            | {"top_hit_rate": _top_hit_rate(scores, later, new)}
            | judge_kinds(models[name], train, split.data, np.flatnonzero(later))
            for name, scores in rankers.items()
        },
    }


def kind_skill(
    model: Ensemble, data: Dataset, test: dict[str, Any] | None
) -> dict[str, dict[str, Any]]:
    """For each kind: its figure on hidden pairs, and whether it wins there and in the back-test.

    A hidden pair often shares its paper with pairs that stay, so later reports are the harder test.
    """
    if not has_kinds(data):
        return {}
    labels, *guesses = model.trial_of_kinds()
    ours, baseline = (kind_metrics(labels, one) for one in guesses)
    skills = {}
    for kind, metric in _KIND_METRICS.items():
        if metric in ours:
            skill = {"metric": metric, "model": ours[metric], "baseline": baseline[metric]}
            shown = len(labels.holds) >= LEAST_LATER_PAIRS
            shown &= ours[metric] > baseline[metric] + KIND_MARGIN
            if test and metric in test["model"]:
                shown &= test["model"][metric] > test["popularity"][metric]
            skills[kind] = skill | {"shown": shown}
    return skills


def _in_rank_order(scores: Floats, hits: Bools) -> Floats:
    """Hits from the best score down. Tied pairs share theirs."""
    _, tie, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, hits) / sizes, sizes)


def _bands(ours: Floats, baseline: Floats) -> list[dict[str, Any]]:
    from scipy.optimize import isotonic_regression

    edges = [edge for edge in _BAND_EDGES if 1.5 * edge < len(ours)] + [len(ours)]
    spans = list(itertools.pairwise(edges))
    observed = [float(ours[start:end].mean()) for start, end in spans]
    falling = isotonic_regression(observed, weights=np.diff(edges), increasing=False).x
    return [
        {"first_rank": start + 1, "last_rank": end, "pairs": end - start, "observed": rate}
        | {"hit_rate": float(smooth), "popularity": float(baseline[start:end].mean())}
        for (start, end), rate, smooth in zip(spans, observed, falling, strict=True)
    ]


def _top_hit_rate(scores: Floats, later: Bools, new: Bools) -> float:
    """The share of every disease's top 20 that was reported later."""
    columns = zip(scores.T, later.T, new.T, strict=True)
    return float(
        np.concatenate(
            [
                _in_rank_order(own[among], hits[among])[:TOP]
                for own, hits, among in columns
                if among.any()
            ]
        ).mean()
    )
