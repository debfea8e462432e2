"""What follows for a dataset's pairs from MeSH's tree of diseases."""

import numpy as np

from mirlink.arrays import Bools
from mirlink.data.dataset import Dataset


def implied(data: Dataset) -> Bools:
    """Pairs that are not known themselves, but known for a narrower disease."""
    found = np.zeros(data.shape[::-1], bool)
    by_disease = np.ascontiguousarray(data.is_known.T)
    for subtype, broader in zip(
        *np.divmod(np.flatnonzero(data.narrower), data.shape[1]), strict=True
    ):
        found[broader] |= by_disease[subtype]
    return np.logical_and(found.T, ~data.is_known, order="C")


def new_pairs(data: Dataset, known_implied: Bools | None = None) -> Bools:
    """The pairs that may be listed as new: neither known nor implied, of a candidate miRNA."""
    is_implied = implied(data) if known_implied is None else known_implied
    new: Bools = ~data.is_known & ~is_implied & data.is_candidate[:, None]
    return new
