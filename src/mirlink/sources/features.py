"""What a source can tell the default model about miRNAs and diseases, from their names alone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from mirlink.arrays import Axis, Floats, Ints


class Labelled(Protocol):
    """The part of a dataset that a source may see: its labels, and none of its pairs."""

    @property
    def mirnas(self) -> Sequence[str]: ...

    @property
    def mirna_identities(self) -> Sequence[str]: ...

    @property
    def disease_identities(self) -> Sequence[str]: ...

    @property
    def sequences(self) -> Mapping[str, str]: ...


@dataclass(frozen=True, eq=False)
class Attribute:
    """A number for each label of one axis."""

    name: str
    axis: Axis
    values: Floats
    of_partners: bool = False
    """Whether a label of the other axis also gets the mean over its known partners."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Which labels of one axis are alike, so that the known links of one speak for another."""

    name: str
    axis: Axis
    title: str
    """How `explain` calls the relation. It lists no links through a relation without a title."""
    similarity: Callable[[Ints], Floats] | Floats | str
    """Some labels' rows of a square matrix, that matrix, or the name of a view."""
    power: float = 1
    """Raising the similarity to a power leaves only the close neighbours."""


@dataclass(frozen=True, eq=False)
class Overlap:
    """How many members a miRNA's set and a disease's set share."""

    name: str
    mirna_sets: Sequence[Collection[int]]
    disease_sets: Sequence[Collection[int]]


@dataclass(frozen=True)
class Group:
    """Features that are left out together, and explained together."""

    name: str
    title: str


Feature: TypeAlias = Attribute | Neighbours | Overlap
