"""How far the literature reaches for each pair, and which pairs a test on the past can judge."""

import numpy as np

from mirlink.arrays import Bools, Ints
from mirlink.data.dataset import Dataset


def reach_at(data: Dataset, rows: Ints, columns: Ints) -> Ints:
    """For each pair, the position in `data.reach` of the last source that covers it."""
    last = np.zeros(len(rows), np.int8)
    for position, one in enumerate(data.reach[1:], 1):
        covered = one.marks(data)
        last[covered.mirna[rows] & covered.disease[columns]] = position
    return last


def years_reached(data: Dataset, rows: Ints, columns: Ints) -> Ints:
    """For each pair, the last year whose papers the data would hold."""
    return np.array([one.year for one in data.reach], np.int16)[reach_at(data, rows, columns)]


def followed_from(data: Dataset, pmid: int) -> Bools:
    """The pairs for which the data can tell whether they were first reported from a PMID on.

    Left out are those that no source covers up to the latest year, whose silence means nothing,
    and those whose first report has no PMID, and so may be older than its date.
    """
    followed = np.full(data.shape, not data.coverage)
    for one in data.coverage:
        if one.year == max(other.year for other in data.coverage):
            followed |= np.outer(*one.marks(data))
    first = data.evidence.take(data.first_report_rows)
    followed[first.mirna, first.disease] &= (first.pmid > 0) | (first.date < pmid)
    return followed
