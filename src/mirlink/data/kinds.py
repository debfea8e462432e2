"""What kind of link a pair is: its evidence classes, its direction, and whether it is causal."""

from dataclasses import dataclass

import numpy as np

from mirlink.arrays import Array, Bools, Ints
from mirlink.data.dataset import Dataset
from mirlink.data.evidence import CLASSES

KINDS = (*CLASSES, "up", "causal")
"""The order in which models give their probabilities."""

UP, CAUSAL = KINDS.index("up"), KINDS.index("causal")


@dataclass(frozen=True, eq=False)
class KindLabels:
    """For each of `KINDS` and each pair: whether it holds, and whether the evidence can tell."""

    holds: Bools
    judged: Bools

    def of(self, pairs: Ints) -> "KindLabels":
        """A row for each flat position, and a column for each kind."""
        return KindLabels(
            *(one.reshape(len(KINDS), -1)[:, pairs].T for one in (self.holds, self.judged))
        )


def has_kinds(data: Dataset) -> bool:
    return bool((data.evidence.classes() >= 0).any() or (data.evidence.causal >= 0).any())


def clear_majority(up: Array, down: Array) -> Bools:
    """Where one direction has at least twice the reports of the other."""
    clear: Bools = (np.maximum(up, down) >= 2 * np.minimum(up, down)) & (up + down > 0)
    return clear


def kind_labels(data: Dataset) -> KindLabels:
    classes, causal = data.evidence.classes(), data.evidence.causal
    has_class = [data.tally(classes == index) > 0 for index in range(len(CLASSES))]
    directions = data.evidence.direction
    up, down = data.tally(directions > 0), data.tally(directions < 0)
    classified = np.any(has_class, axis=0)
    return KindLabels(
        np.stack([*has_class, up > down, data.tally(causal == 1) > 0]),
        np.stack(
            [*[classified] * len(CLASSES), clear_majority(up, down), data.tally(causal >= 0) > 0]
        ),
    )
