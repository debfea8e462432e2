"""Pair features that are sums over one side's labels, worked out only for the pairs asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mirlink.arrays import Array, Axis, Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PICK_COST = 1500  # picking one weight takes as long as this many steps of a dense product


@dataclass(frozen=True, eq=False)
class Links:
    """A matrix that is mostly zero. Several products share one."""

    dense: Floats

    @cached_property
    def counts(self) -> Ints:
        return np.asarray(np.count_nonzero(self.dense, axis=1))

    @cached_property
    def sparse(self) -> "csr_array[np.float32]":
        from scipy.sparse import csr_array

        return csr_array(self.dense)


class Pairs:
    """Some pairs, and the block of rows and columns that holds them."""

    def __init__(self, flat: Ints, shape: tuple[int, int]) -> None:
        self.ends = np.divmod(flat, shape[1])
        (rows, down), (columns, across) = (np.unique(end, return_inverse=True) for end in self.ends)
        self.size, self.places = len(rows) * len(columns), down * len(columns) + across
        self.block = [
            slice(None) if len(used) == size else used
            for used, size in zip((rows, columns), shape, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Product:
    """`shape(weights @ links.T / total)`. `weights` has a row for each label of side `axis`."""

    axis: Axis
    weights: Floats
    links: Links
    shape: Callable[[Floats], Floats]
    total: Floats | None = None

    def block(self, rows: Ints | slice, columns: Ints | slice) -> Floats:
        left, right = self._factors
        return left[rows] @ right[columns].T

    def at(self, pairs: Pairs) -> Floats:
        """Through the block, or link by link where the pairs are few and scattered."""
        own, others = pairs.ends[self.axis], pairs.ends[self.axis.other]
        counts = self.links.counts[others]
        if _PICK_COST * counts.sum() >= pairs.size * self.weights.shape[1]:
            return np.asarray(self.block(*pairs.block).reshape(-1)[pairs.places])
        picked = self.links.sparse[others]
        picked.data *= self.weights[np.repeat(own, counts), picked.indices]
        return np.asarray(picked.sum(axis=1))

    def terms(self, row: int, column: int) -> Floats:
        left, right = self._factors
        terms: Floats = left[row] * right[column]
        return terms

    def finish(self, sums: Floats, rows: Array, columns: Array) -> Floats:
        own = columns if self.axis else rows
        return self.shape(sums if self.total is None else sums / self.total[own])

    @property
    def _factors(self) -> tuple[Floats, Floats]:
        return (self.links.dense, self.weights) if self.axis else (self.weights, self.links.dense)
