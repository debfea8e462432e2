"""A fitted model with its data and all its scores: what is cached, saved and asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mirlink.analysis.ranks import RankTable
from mirlink.analysis.trust import BackTest
from mirlink.arrays import Array, Bools, ByAxis, Floats, Ints
from mirlink.data import hierarchy
from mirlink.data.dataset import Dataset
from mirlink.data.lookup import Labels
from mirlink.results.provenance import provenance
from mirlink.storage.bundle import Bundle
from mirlink.storage.files import PathLike

if TYPE_CHECKING:
    from mirlink.models.inductive import InductiveModel, Parts

STATUSES = ("new", "implied", "known")
NEW, IMPLIED, KNOWN = range(3)


@dataclass(frozen=True)
class FittedWith:
    model: str
    settings: Mapping[str, Any]
    seed: int


@dataclass(frozen=True, eq=False)
class KindGuesses:
    """The kinds that won the back-test, and the model's guesses for the best new pairs."""

    shown: Sequence[str]
    pairs: ByAxis[Ints]
    """Rows and columns, in the order of their flat positions."""
    probabilities: Array
    """For each pair, those of `data.kinds.KINDS` in 255ths."""


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A fitted model, as `train` returns it. Pass it to any function as `model`."""

    data: Dataset
    fitted_with: FittedWith
    scores: Floats
    """A row for each miRNA of the data, and a column for each disease."""
    implied: Bools
    """The pairs that are known only for a narrower disease."""
    ranks: RankTable
    checksums: Mapping[str, str]
    """Of the source files that the fit read."""
    back_test: BackTest | None = None
    kinds: KindGuesses | None = None
    parts: "Parts | None" = None
    """What an inductive model is restored from."""
    shortcut: Callable[[str, Callable[[], Bundle]], Bundle] | None = field(default=None)
    """Caches what is derived from this predictor, if it is cached itself."""

    def __repr__(self) -> str:
        return f"<Predictor {self.fitted_with.model} on {self.data.name}>"

    @cached_property
    def statuses(self) -> Ints:
        """Each pair's position in `STATUSES`."""
        return self.data.is_known * np.int8(KNOWN) + self.implied

    @cached_property
    def is_new(self) -> Bools:
        return hierarchy.new_pairs(self.data, self.implied)

    @cached_property
    def mirnas(self) -> Labels:
        return Labels.mirnas(self.data)

    @cached_property
    def diseases(self) -> Labels:
        return Labels.diseases(self.data)

    @cached_property
    def narrower(self) -> Bools:
        return hierarchy.narrower(self.data)

    @cached_property
    def stems(self) -> Ints:
        """For each row, the row of its family's stem, such as `hsa-mir-29`, or -1."""
        stems = {
            member: row
            for row in np.flatnonzero(~self.data.is_candidate)[::-1].tolist()
            for member in self.mirnas.resolve(self.data.mirnas[row]).options
        }
        return np.array([stems.get(name, -1) for name in self.data.mirna_identities])

    @property
    def provenance(self) -> dict[str, Any]:
        checksums = {**self.data.checksums, **self.checksums}
        return provenance(self.data.name, checksums, **vars(self.fitted_with))

    @property
    def takes_unseen(self) -> bool:
        return self.parts is not None

    def restored(self) -> "InductiveModel":
        """The fitted model, reading this predictor's data."""
        from mirlink.models.inductive import InductiveModel
        from mirlink.models.registry import find_model

        kind, fitted = find_model(self.fitted_with.model), self.fitted_with
        assert issubclass(kind, InductiveModel) and self.parts  # noqa: PT018
        return kind.restore(
            self.parts, self.data, kind.settings_type(**fitted.settings), fitted.seed
        )

    def best_row(self, rows: Sequence[int], column: int) -> int:
        """Of several loci that one name stands for, the best known."""
        return max(rows, key=lambda row: (self.statuses[row, column], self.scores[row, column]))

    def including(
        self,
        mirnas: Sequence[str] = (),
        diseases: Sequence[str] = (),
        sequences: Mapping[str, str] | None = None,
    ) -> "Predictor":
        """With a row or column for each name that means something but is not in the data."""
        new_mirnas = [*self.mirnas.missing(mirnas), *(sequences or ())]
        new_diseases = self.diseases.missing(diseases)
        if not self.takes_unseen or not (new_mirnas or new_diseases):
            return self
        data, (n_rows, n_columns) = (
            self.data.extended(new_mirnas, new_diseases, sequences),
            self.data.shape,
        )
        padding = (0, len(new_mirnas)), (0, len(new_diseases))
        scores = np.pad(self.scores, padding)
        implied = hierarchy.implied(data) if new_diseases else np.pad(self.implied, padding)
        larger = replace(self, data=data, scores=scores, implied=implied, shortcut=None)
        rows, columns = map(np.arange, data.shape)
        if new_mirnas and self.shortcut and not sequences:
            scores[n_rows:, :n_columns] = self._rest_of_mirbase(new_mirnas)
        elif new_mirnas:
            scores[n_rows:, :n_columns] = larger.restored().score_block(
                rows[n_rows:], columns[:n_columns]
            )
        if new_diseases:
            scores[:, n_columns:] = larger.restored().score_block(rows, columns[n_columns:])
        return larger

    def rescored_on(self, data: Dataset) -> "Predictor":
        """The same fitted model on data that has further pairs."""
        scores = replace(self, data=data).restored().score()
        implied, ranks = ranked(data, scores)
        return replace(self, data=data, scores=scores, implied=implied, ranks=ranks, shortcut=None)

    def save(self, path: PathLike) -> None:
        """Write a file that holds the model, its labels and its evidence, and no code."""
        from mirlink.analysis.saving import save_predictor

        save_predictor(self, path)

    def _rest_of_mirbase(self, names: Sequence[str]) -> Floats:
        """Users' tables are full of miRNAs that the data lacks, so all are scored at once."""

        def build() -> Bundle:
            whole = replace(self, shortcut=None).including(self.data.sources.mirnas.all)
            rest = slice(self.data.shape[0], None)
            return Bundle({"mirnas": whole.data.mirnas[rest]}, {"scores": whole.scores[rest]})

        assert self.shortcut
        bundle = self.shortcut("unseen-mirnas", build)
        rows = {name: row for row, name in enumerate(bundle.facts["mirnas"])}
        return bundle.arrays["scores"][[rows[name] for name in names]]


def ranked(data: Dataset, scores: Floats) -> tuple[Bools, RankTable]:
    """The implied pairs, and the ranks of the new ones that a back-test would follow."""
    implied = hierarchy.implied(data)
    followed = hierarchy.new_pairs(data, implied) & data.followed_from(data.reach[-1].until)
    return implied, RankTable.of(scores, followed)
