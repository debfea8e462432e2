"""What the literature says of each miRNA of miRBase for a disease, or may be saying."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mirlink.arrays import Array, Bools, Floats, Ints
from mirlink.data.dataset import Dataset
from mirlink.names.organs import is_cancer, organ_of
from mirlink.sources.tissue_atlas import TissueAtlas

SAME_START = 18
"""Sequences that share this many first bases differ only where reads vary in any case."""


@dataclass(frozen=True, eq=False)
class Reported:
    """Arrays have a row for each miRNA."""

    is_known: Bools
    is_implied: Bools
    papers: Ints
    """On the disease and its subtypes."""
    stem_papers: Ints
    """On those, but naming only the family."""
    broader_papers: Ints
    """On a broader disease of the same organ."""
    balance: Ints
    """+1 or -1 where one direction has twice the reports of the other, else 0."""
    doubts: dict[str, Bools]
    """For each reason, the miRNAs whose status is `new` but that may have been reported."""

    @cached_property
    def is_new(self) -> Bools:
        return ~self.is_known & ~self.is_implied

    @cached_property
    def is_unreported(self) -> Bools:
        """New, and beyond doubt."""
        unreported: Bools = self.is_new & ~np.any(list(self.doubts.values()), axis=0)
        return unreported

    def status(self, row: int) -> str:
        return "known" if self.is_known[row] else "implied" if self.is_implied[row] else "new"


class Literature:
    """A dataset's reports, with a row for each of `sources.mirnas.all`."""

    def __init__(self, data: Dataset) -> None:
        self._data, self._mirnas = data, data.sources.mirnas.all
        self._places = {name: row for row, name in enumerate(self._mirnas)}
        rows = np.array([self._places.get(name, -1) for name in data.mirna_identities])
        self._rows = rows[data.evidence.mirna]

    @cached_property
    def degree(self) -> Floats:
        return self._distinct(self._rows, self._data.evidence.disease).astype(float)

    def on(self, disease: str) -> Reported:
        ancestors, evidence = self._data.sources.diseases.ancestors, self._data.evidence
        above, names = ancestors(disease), self._data.disease_identities
        organ, cancer = organ_of(above), is_cancer(above)
        close = {
            name
            for name in above.keys() - {disease}
            if organ and (organ_of(ancestors(name)), is_cancer(ancestors(name))) == (organ, cancer)
        }
        same = np.array([name == disease for name in names])[evidence.disease]
        within = np.array([disease in own for own in self._ancestors])[evidence.disease]
        broader = np.array([name in close for name in names])[evidence.disease]
        is_known, is_within = self._marks(same), self._marks(within)
        by_stem, stem_papers = self._stems(within)
        doubts = {
            "a paper names only its family": by_stem,
            "nearly the same sequence as a reported miRNA": self._twins_of(is_within),
        }
        if cancer:  # a paper on "lung cancer" often studies one type without saying so
            doubts["reported for a broader cancer of the organ"] = self._marks(broader)
        signs = evidence.direction[within]
        up, down = (self._counts(self._rows[within][signs == sign]) for sign in (1, -1))
        return Reported(
            is_known,
            is_within & ~is_known,
            self._papers(within),
            stem_papers,
            self._papers(broader),
            np.sign(up - down) * (np.maximum(up, down) >= 2 * np.minimum(up, down)),
            {reason: marks & ~is_within for reason, marks in doubts.items()},
        )

    @cached_property
    def _ancestors(self) -> list[dict[str, int]]:
        return list(map(self._data.sources.diseases.ancestors, self._data.disease_identities))

    def _stems(self, reports: Bools) -> tuple[Bools, Ints]:
        """The members of the families that these reports name, and their papers."""
        evidence, rows, pmids = self._data.evidence, [], []
        for report in np.flatnonzero(reports & (self._rows < 0)):
            label = self._data.mirnas[evidence.mirna[report]]
            for member in self._data.sources.mirnas.resolve(label).options:
                rows.append(self._places.get(member, -1))
                pmids.append(evidence.pmid[report])
        members, cited = np.array(rows, int), np.array(pmids, int)
        return self._counts(members) > 0, self._distinct(members[cited > 0], cited[cited > 0])

    def _twins_of(self, marks: Bools) -> Bools:
        return np.isin(self._starts, self._starts[marks])

    @cached_property
    def _starts(self) -> Array:
        arms = self._data.sources.get(TissueAtlas).arms
        return np.array([arms(name)[0].sequence[:SAME_START] for name in self._mirnas])

    def _marks(self, reports: Bools) -> Bools:
        return self._counts(self._rows[reports]) > 0

    def _papers(self, reports: Bools) -> Ints:
        cited = reports & (self._data.evidence.pmid > 0)
        return self._distinct(self._rows[cited], self._data.evidence.pmid[cited])

    def _distinct(self, rows: Ints, values: Ints) -> Ints:
        """The number of different values of each row."""
        return self._counts(np.unique(rows.astype(np.int64) << 32 | values) >> 32)

    def _counts(self, rows: Ints) -> Ints:
        return np.bincount(rows[rows >= 0], minlength=len(self._mirnas))
