"""Judge one model's scores on one fold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mirlink.arrays import Array, Bools, Floats, Ints
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import CLASSES
from mirlink.data.hierarchy import new_pairs
from mirlink.data.kinds import CAUSAL, UP, KindLabels, has_kinds, kind_labels
from mirlink.evaluation import metrics
from mirlink.evaluation.metrics import Ranking
from mirlink.evaluation.splits import Fold, Split
from mirlink.models.base import Model
from mirlink.storage.bundle import Bundle

CALLED_SHARE = 0.1
DEGREE_BANDS = {"0": 0, "1-2": 1, "3-9": 3, "10-29": 10, "30+": 30}


@dataclass(frozen=True)
class Outcome:
    """Figures for a fold, and the values behind them for each held-out pair."""

    metrics: dict[str, float]
    strata: list[dict[str, Any]]
    arrays: dict[str, Array]

    def to_bundle(self) -> Bundle:
        return Bundle({"metrics": self.metrics, "strata": self.strata}, self.arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Outcome":
        return cls(**bundle.facts, arrays=bundle.arrays)


def blind_threshold(scores: Floats, train: Dataset) -> float:
    """Calls the best tenth of the pairs that training does not know. No test label is used."""
    return float(np.quantile(scores[~train.is_known], 1 - CALLED_SHARE))


def judge(
    split: Split, fold: Fold, train: Dataset, scores: Floats, threshold: float | None
) -> Outcome:
    """A `threshold` of None means the one with the best F1 on the test pairs, which leaks."""
    flat, positives, unknown = scores.reshape(-1), split.data.marks(fold.test), split.unknown(fold)
    ranking = Ranking(flat[fold.test], scores[unknown])
    balanced = Ranking(flat[fold.test], flat[fold.sample])
    recalls = metrics.recall_by_disease(scores, positives, unknown)
    figures = {
        "auc": ranking.auc(),
        "ap": ranking.ap(),
        "recall_at_20": float(np.nanmean(recalls)),
        "balanced_auc": balanced.auc(),
        "balanced_ap": balanced.ap(),
        "disease_ap": metrics.ap_within_diseases(scores, positives, unknown),
        "degree_matched_auc": metrics.degree_matched_auc(scores, positives, unknown),
        **balanced.at(balanced.best_f1_threshold() if threshold is None else threshold),
    }
    if len(fold.aside):
        independent = Ranking(flat[fold.aside], flat[fold.aside_sample])
        figures |= {"independent_auc": independent.auc(), "independent_ap": independent.ap()}
    if split.kind == "time":
        new = new_pairs(train)
        figures |= {
            f"new_{name}": value
            for name, value in headline(scores, positives & new, unknown & new).items()
        }
    arrays = {
        "score": flat[fold.test],
        "sample_score": flat[fold.sample],
        "auc": ranking.shares_below(),
        "ap": ranking.precisions(),
        "recall_at_20": recalls,
        "curve": ranking.curve(),
        "balanced_curve": balanced.curve(),
    }
    return Outcome(figures, _strata(train, scores, positives, unknown), arrays)


def judge_kinds(model: Model, train: Dataset, full: Dataset, held_out: Ints) -> dict[str, float]:
    """Nothing, unless the data has kinds and the model guesses them."""
    guesses = model.score_kinds(held_out) if has_kinds(train) else None
    return {} if guesses is None else kind_metrics(kind_labels(full).of(held_out), guesses)


def kind_metrics(labels: KindLabels, probabilities: Floats) -> dict[str, float]:
    """How well kinds are told, each on the pairs whose evidence can say."""
    figures = {}
    if (judged := labels.judged[:, 0]).any():
        guesses = probabilities[judged, : len(CLASSES)].argmax(axis=1)
        figures["class_top1"] = float(labels.holds[judged, guesses].mean())
    for name, column in (("direction", UP), ("causal", CAUSAL)):
        judged = labels.judged[:, column]
        holds, guessed = labels.holds[judged, column], probabilities[judged, column]
        if holds.any() and not holds.all():
            figures[f"{name}_auc"] = Ranking(guessed[holds], guessed[~holds]).auc()
            figures[f"{name}_accuracy"] = float(((guessed > 0.5) == holds).mean())
    return figures


def headline(scores: Floats, positives: Bools, unknown: Bools) -> dict[str, float]:
    if not (positives.any() and unknown.any()):
        return {}
    ranking = Ranking(scores[positives], scores[unknown])
    recall = float(np.nanmean(metrics.recall_by_disease(scores, positives, unknown)))
    return {"auc": ranking.auc(), "ap": ranking.ap(), "recall_at_20": recall}


def _strata(
    train: Dataset, scores: Floats, positives: Bools, unknown: Bools
) -> list[dict[str, Any]]:
    """Figures by the number of training pairs that the miRNA, or the disease, has."""
    rows = []
    for axis, side in enumerate(("mirna", "disease")):
        bands = np.digitize(train.is_known.sum(axis=1 - axis), list(DEGREE_BANDS.values())) - 1
        for band, name in enumerate(DEGREE_BANDS):
            own, hits, misses = (
                one.compress(bands == band, axis) for one in (scores, positives, unknown)
            )
            if hits.any() and misses.any():
                ranking = Ranking(own[hits], own[misses])
                rows.append(
                    {
                        "side": side,
                        "degree": name,
                        "pairs": int(hits.sum()),
                        "auc": ranking.auc(),
                        "ap": ranking.ap(),
                    }
                )
    return rows
