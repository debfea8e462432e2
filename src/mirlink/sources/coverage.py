"""How far a source followed the literature, which differs from disease to disease."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mirlink.arrays import Bools, ByAxis, Ints
from mirlink.sources.features import Labelled


@dataclass(frozen=True)
class Coverage:
    """A source collected the papers on these miRNAs and diseases up to a date."""

    until: int
    """A PMID."""
    year: int
    diseases: Sequence[str] | None = None
    """The only diseases that it covers, if not all."""
    missed_mirnas: Sequence[str] = ()

    def marks(self, labels: Labelled) -> ByAxis[Bools]:
        missed, covered = set(self.missed_mirnas), set(self.diseases or labels.disease_identities)
        return ByAxis(
            np.array([name not in missed for name in labels.mirna_identities], bool),
            np.array([name in covered for name in labels.disease_identities], bool),
        )


def latest(pmids: Sequence[int] | Ints) -> int:
    """Where some PMIDs end. A quantile keeps a mistyped one from counting."""
    dated = np.asarray(pmids)[np.asarray(pmids) > 0]
    return int(np.quantile(dated, 0.995)) if len(dated) else 0
