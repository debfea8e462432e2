"""What kind of link a pair is: its evidence classes, its direction, and whether it is causal."""

from dataclasses import dataclass

import numpy as np

from mirlink.arrays import Bools, Floats, Ints, ratio
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import CLASSES

KINDS = (*CLASSES, "up", "causal")
"""The order in which models give their probabilities."""

UP, CAUSAL = KINDS.index("up"), KINDS.index("causal")


@dataclass(frozen=True, eq=False)
class KindLabels:
    """A row for each pair and a column for each of `KINDS`."""

    holds: Bools
    judged: Bools
    """Whether the evidence can tell."""

    def rates(self) -> Floats:
        """How often each kind holds, where it is judged."""
        return ratio((self.holds & self.judged).sum(axis=0), self.judged.sum(axis=0))


def has_kinds(data: Dataset) -> bool:
    return bool((data.evidence.classes >= 0).any() or (data.evidence.causal >= 0).any())


def kinds_of(data: Dataset, pairs: Ints) -> KindLabels:
    """Of known pairs, given as flat positions."""
    evidence, known = data.evidence, data.known_pairs
    owner, places = known.searchsorted(data.pair_of_report), known.searchsorted(pairs)

    def count(reports: Bools) -> Ints:
        return np.bincount(owner[reports], minlength=len(known))[places]

    has_class = [count(evidence.classes == index) > 0 for index in range(len(CLASSES))]
    directions = evidence.tissue_directions()
    up, down = count(directions > 0), count(directions < 0)
    has_majority = (np.maximum(up, down) >= 2 * np.minimum(up, down)) & (up + down > 0)
    judged = [
        *[np.any(has_class, axis=0)] * len(CLASSES),
        has_majority,
        count(evidence.causal >= 0) > 0,
    ]
    holds = [*has_class, up > down, count(evidence.causal == 1) > 0]
    return KindLabels(np.stack(holds, axis=1), np.stack(judged, axis=1))
