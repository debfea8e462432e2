"""How much each report says about what is studied now."""

import numpy as np

from mirlink.arrays import Array, Floats
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import CLASSES
from mirlink.data.reach import reach_at


def report_weights(data: Dataset) -> dict[str, Array]:
    """Several ways to count reports. A paper that lists fifty pairs may count a fiftieth."""
    evidence, years = data.evidence, _ages(data)
    _, paper, sizes = np.unique(evidence.pmid, return_inverse=True, return_counts=True)
    share = np.where(evidence.pmid > 0, 1 / sizes[paper], 1)
    return {
        "reports": np.ones(len(evidence)),
        "this_year": np.exp2(-years / 0.7),
        "recent": np.exp2(-years / 2.5),
        "focused": share,
        "focused_recent": share * np.exp2(-years / 1.5),
        "causal": evidence.causal == 1,
        "circulation": evidence.classes == CLASSES.index("circulation"),
        "target": evidence.classes == CLASSES.index("target"),
    }


def _ages(data: Dataset) -> Floats:
    """In years, as PubMed grows by about a million a year.

    A report's age counts from where its pair's literature ends. So a gap in the sources does not
    look like lost interest, and a user's later papers do not make all others old.
    """
    evidence, cutoff = data.evidence, data.sources.cutoff_pmid
    ends = np.array([min(one.until, cutoff or one.until) for one in data.reach])
    now = ends[reach_at(data, evidence.mirna, evidence.disease)]
    years: Floats = np.maximum(now - evidence.pmid, 0) / 1e6
    # Without a PMID, a user's pair is new. A source's report may be of any age.
    years[evidence.pmid == 0] = np.where(evidence.date > 0, np.inf, 0)[evidence.pmid == 0]
    return years
