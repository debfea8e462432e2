"""Training exercises: show a part of the training data, and ask for the pairs left out of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mirlink.arrays import Bools, Floats, Ints
from mirlink.data.dataset import Dataset
from mirlink.similarity.views import family_groups

NEGATIVES_PER_POSITIVE = 8
ENOUGH_POSITIVES = 40_000
LEAST_LATER_PAIRS = 100
_CUTOFF_QUANTILES = (0.4, 0.55, 0.7, 0.8, 0.9)


@dataclass(frozen=True, eq=False)
class Episode:
    shown: Dataset
    positives: Ints
    unknown: Bools
    growth: float
    """The pairs asked for, for each that is shown."""

    def draw(self, rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
        """Pairs, labels, and the log-odds that this sample adds to each.

        Negatives lean to popular labels, where the ranking is decided. With the offsets, every
        episode teaches one thing: the odds that a pair comes in when the data grows by a tenth.
        """
        known = self.shown.is_known
        leaning = np.outer(
            *(np.sqrt(known.sum(axis=axis) + 2, dtype=np.float32) for axis in (1, 0))
        ).reshape(-1)
        pool = self.unknown.reshape(-1)
        wanted = NEGATIVES_PER_POSITIVE * len(self.positives)
        chance = np.minimum(leaning * np.float32(wanted / max(1, leaning @ pool)), 1)
        negatives = np.flatnonzero((rng.random(len(chance), np.float32) < chance) & pool)
        pairs = np.r_[self.positives, negatives]
        labels = np.arange(len(pairs)) < len(self.positives)
        return (
            pairs,
            labels.astype(np.float32),
            np.log(np.float32(10 * self.growth) / chance[pairs]),
        )


def hiding_pairs(train: Dataset, parts: int, rng: np.random.Generator) -> Iterator[Episode]:
    pairs = rng.permutation(np.flatnonzero(train.is_known))
    unknown = _unknown(train)
    for hidden in _enough(np.array_split(pairs, parts)):
        yield Episode(train.without(hidden), hidden, unknown, 1 / (parts - 1))


def looking_ahead(train: Dataset) -> Iterator[Episode]:
    """From earlier cut-offs to the pairs that were first reported after them."""
    dated = train.first_reports[train.first_reports > 0]
    for cutoff in np.unique(np.quantile(dated, _CUTOFF_QUANTILES)) if len(dated) else ():
        shown = train.before(int(cutoff))
        seen = np.outer(shown.is_known.any(axis=1), shown.is_known.any(axis=0))
        later = np.flatnonzero(train.is_known & ~shown.is_known & seen)
        if len(later) >= LEAST_LATER_PAIRS:
            yield Episode(shown, later, _unknown(train) & seen, len(later) / shown.is_known.sum())


def hiding_labels(
    train: Dataset, sides: tuple[bool, bool], parts: int, rng: np.random.Generator
) -> Iterator[Episode]:
    """Hide whole miRNA families, whole diseases, or both, and ask for their pairs."""
    groups = [
        family_groups(train) if sides[0] else np.arange(train.shape[0]),
        np.arange(train.shape[1]),
    ]
    dealt = [rng.permutation(own.max() + 1)[own] % parts for own in groups]
    n_asked = 0
    for part in range(parts):
        rows, columns = (
            own == part if hide else np.zeros(len(own), bool)
            for own, hide in zip(dealt, sides, strict=True)
        )
        asked = np.outer(rows == sides[0], columns == sides[1])
        shown = train.without(
            np.flatnonzero(train.is_known & (rows[:, None] | columns))
        ).with_unseen(rows, columns)
        positives = np.flatnonzero(train.is_known & asked)
        if len(positives) and n_asked < ENOUGH_POSITIVES:
            n_asked += len(positives)
            yield Episode(shown, positives, _unknown(train) & asked, 1.0)


def _unknown(train: Dataset) -> Bools:
    return train.marks(train.negatives)


def _enough(parts: list[Ints]) -> list[Ints]:
    """Large data needs only some of the parts."""
    filled = [part for part in parts if len(part)]
    return filled[: -(-ENOUGH_POSITIVES // len(filled[0]))]
