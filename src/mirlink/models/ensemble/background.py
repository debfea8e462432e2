"""What the ensemble knows from names alone: the features that the sources give."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mirlink.arrays import Floats
from mirlink.data.dataset import Dataset
from mirlink.measures import incidence
from mirlink.similarity.views import view
from mirlink.sources.access import source_types
from mirlink.sources.features import Attribute, Feature, Group, Neighbours, Overlap

POPULARITY = Group("popularity", "Links of equally studied miRNAs and diseases")
PATTERNS = Group("patterns", "Links of miRNAs and diseases with like records")
PAPERS = Group("papers", "Recent papers")


def optional_groups() -> list[str]:
    """The groups that `without` can name. Popularity cannot be left out."""
    of_sources = (kind.group for kind in source_types() if kind.group)
    return list(dict.fromkeys(group.name for group in (PATTERNS, PAPERS, *of_sources)))


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """`Neighbours`, worked out: each label's weight for every other one."""

    group: Group
    about: Neighbours
    weights: Floats


@dataclass(frozen=True, eq=False)
class SharedMembers:
    """`Overlap`, worked out: a 0/1 row for each miRNA, and for each disease."""

    group: Group
    name: str
    mirnas: Floats
    diseases: Floats


class Background:
    """A neighbourhood in which nobody has a neighbour is left out, unless `needed` names it."""

    def __init__(
        self, data: Dataset, without: Collection[str], needed: Collection[str] = ()
    ) -> None:
        self.attributes: list[tuple[Group, Attribute]] = []
        self.neighbourhoods: list[Neighbourhood] = []
        self.overlaps: list[SharedMembers] = []
        for group, feature in _features(data, without):
            if isinstance(feature, Attribute):
                values = feature.values.astype(np.float32)
                self.attributes.append((group, replace(feature, values=values)))
            elif isinstance(feature, Overlap):
                self.overlaps.append(_shared_members(group, feature))
            else:
                weights = _weights(data, feature)
                if weights.any() or f"{group.name}.{feature.name}" in needed:
                    about = replace(feature, similarity="")  # lets the matrix go
                    self.neighbourhoods.append(Neighbourhood(group, about, weights))


def _features(data: Dataset, without: Collection[str]) -> Iterator[tuple[Group, Feature]]:
    for source in data.sources.all():
        if source.group and source.group.name not in without:
            yield from ((source.group, feature) for feature in source.features(data))


def _weights(data: Dataset, feature: Neighbours) -> Floats:
    similarity = feature.similarity
    values = view(data, similarity).values if isinstance(similarity, str) else similarity
    if feature.power == int(feature.power):  # products are many times faster than a power
        weights = values.copy()
        for _ in range(int(feature.power) - 1):
            weights *= values
    else:
        weights = values**feature.power
    np.fill_diagonal(weights, 0)
    return weights


def _shared_members(group: Group, overlap: Overlap) -> SharedMembers:
    possible = set().union(*overlap.mirna_sets)
    sets = (*overlap.mirna_sets, *overlap.disease_sets)
    both = incidence([sorted(possible.intersection(own)) for own in sets])[0]
    n_mirnas = len(overlap.mirna_sets)
    return SharedMembers(group, overlap.name, both[:n_mirnas], both[n_mirnas:])
