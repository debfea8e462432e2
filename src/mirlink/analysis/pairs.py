"""The columns that describe pairs, for every command that lists some."""

from typing import Any

import numpy as np

from mirlink.analysis.predictor import NEW, STATUSES, Predictor
from mirlink.arrays import Floats, Ints
from mirlink.data.evidence import CLASSES
from mirlink.data.kinds import CAUSAL, UP, clear_majority
from mirlink.results.result import Coded

_RANK_FLOOR = 50  # so that the very first ranks do not make the largest ratios

UNSEEN_NOTE = (
    "{} is not in {}. It is ranked from its relatives alone, by networks trained for that case, "
    "which is much less certain."
)


def specificity(predictor: Predictor, rows: Ints, columns: Ints) -> Floats:
    """log2 of a pair's rank among all new pairs by popularity, over its rank by score."""
    by_score = predictor.ranks_of("scores", predictor.scores[rows, columns])
    degrees = predictor.data.degrees
    by_popularity = predictor.ranks_of(
        "popularity", (degrees[0][rows] + 1.0) * (degrees[1][columns] + 1)
    )
    return np.log2((by_popularity + _RANK_FLOOR) / (by_score + _RANK_FLOOR))


def describe(predictor: Predictor, rows: Ints, columns: Ints) -> dict[str, Any]:
    """Score, status and all else about pairs. What the data cannot support is left out."""
    data, statuses = predictor.data, predictor.statuses[rows, columns]
    unseen = data.unseen[0][rows] + 2 * data.unseen[1][columns].astype(np.int8)
    table: dict[str, Any] = {
        "score": predictor.scores[rows, columns],
        "status": Coded(STATUSES, statuses),
    }
    is_candidate = (statuses == NEW) & (unseen == 0) & data.is_candidate[rows]
    if test := predictor.facts["back_test"]:
        table["hit_rate"] = np.where(
            is_candidate, _hit_rates(test, predictor.ranks_of("scores", table["score"])), np.nan
        )
    table["specificity"] = specificity(predictor, rows, columns)
    table |= _likely_kinds(predictor, rows, columns, is_candidate)
    if data.evidence.pmid.any():
        papers, up, down = data.paper_counts.at(rows * data.shape[1] + columns)
        direction = np.where(clear_majority(up, down), 1 + (down > up), 3 * (up + down > 0)).astype(
            np.int8
        )
        table |= {
            "papers": papers,
            "reported_direction": Coded((None, "up", "down", "mixed"), direction),
        }
        if data.evidence_only:
            table["stem_papers"] = _stem_papers(predictor, rows, columns)
    return table | {"unseen": Coded((None, "mirna", "disease", "both"), unseen)}


def _stem_papers(predictor: Predictor, rows: Ints, columns: Ints) -> Ints:
    """Papers on the disease that name only the miRNA's family stem."""
    data = predictor.data
    stems = np.full(data.shape[0], -1)
    for row in np.unique(rows).tolist():
        stems[row] = next(iter(predictor.stems_of(row)), -1)
    papers: Ints = data.paper_counts.at(
        np.where(stems[rows] < 0, -2, stems[rows] * data.shape[1] + columns)
    )[0]
    return papers


def _hit_rates(test: dict[str, Any], ranks: Floats) -> Floats:
    """The share of the pairs at such ranks that the back-test saw reported."""
    bands = test["bands"]
    middles = [(band["first_rank"] + band["last_rank"]) / 2 for band in bands]
    rates: Floats = np.interp(np.log(ranks), np.log(middles), [band["hit_rate"] for band in bands])
    return rates


def _likely_kinds(
    predictor: Predictor, rows: Ints, columns: Ints, wanted: np.ndarray
) -> dict[str, Any]:
    if (stored := predictor.arrays.get("kinds")) is None:
        return {}
    # Labels that came with a user's added pairs have no guess.
    wanted = wanted & (rows < stored.shape[0]) & (columns < stored.shape[1])
    kinds = stored[rows * wanted, columns * wanted]
    guesses = {
        "class": (
            "likely_class",
            Coded((None, *CLASSES), (1 + kinds[:, : len(CLASSES)].argmax(axis=1)) * wanted),
        ),
        "direction": (
            "likely_direction",
            Coded((None, "down", "up"), (1 + (kinds[:, UP] > 127)) * wanted),
        ),
        "causal": (
            "causal_probability",
            np.where(wanted, (kinds[:, CAUSAL] / 255).round(2), np.nan),
        ),
    }
    return dict(guesses[kind] for kind, skill in predictor.facts["kinds"].items() if skill["shown"])
