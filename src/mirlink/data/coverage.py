"""How far the literature of a dataset reaches, which differs from pair to pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mirlink.arrays import Bools, ByAxis


@dataclass(frozen=True)
class Coverage:
    """One source collected the papers on these miRNAs and diseases up to a date."""

    until: int
    """A PMID."""
    year: int
    diseases: Sequence[str] | None = None
    """The only diseases that it covers, if not all."""
    missed_mirnas: Sequence[str] = ()

    def marks(self, mirnas: Sequence[str], diseases: Sequence[str]) -> ByAxis[Bools]:
        missed, covered = set(self.missed_mirnas), set(self.diseases or ())
        return ByAxis(
            np.array([name not in missed for name in mirnas], bool),
            np.array([self.diseases is None or name in covered for name in diseases], bool),
        )
