"""A fitted model with its data and all its scores: what is cached, saved and queried."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mirlink.arrays import Array, Bools, Floats, Ints
from mirlink.data import hierarchy
from mirlink.data.dataset import Dataset
from mirlink.data.lookup import Labels
from mirlink.data.stored import dataset_bundle, read_dataset
from mirlink.results.provenance import provenance
from mirlink.sources.access import Sources
from mirlink.storage.bundle import Bundle, nest, unnest
from mirlink.storage.files import PathLike

if TYPE_CHECKING:
    from mirlink.models.ensemble.model import Ensemble

FORMAT = 2
STATUSES = ("new", "implied", "known")
NEW, IMPLIED, KNOWN = range(3)


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A fitted model, as `train` returns it. Pass it to any function as `model`.

    `facts` has `spec`, `back_test`, `kinds` and, for the ensemble, `networks` and `spare_mirnas`.
    `arrays` has `scores`, `implied`, the ladders of `ranks_of` and, for the ensemble, `kinds`, its
    networks, and `spare_scores` for the miRBase miRNAs that the data lacks.
    """

    data: Dataset
    facts: Mapping[str, Any]
    arrays: Mapping[str, Array]

    def __repr__(self) -> str:
        return f"<Predictor {self.facts['spec']['model']} on {self.data.name}>"

    @property
    def scores(self) -> Floats:
        return self.arrays["scores"]

    @cached_property
    def statuses(self) -> Ints:
        """Each pair's position in `STATUSES`."""
        return self.data.is_known * np.int8(KNOWN) + self.arrays["implied"]

    @cached_property
    def mirnas(self) -> Labels:
        return Labels.mirnas(self.data)

    @cached_property
    def diseases(self) -> Labels:
        return Labels.diseases(self.data)

    @cached_property
    def narrower(self) -> Bools:
        return hierarchy.narrower(self.data)

    def stems_of(self, row: int) -> list[int]:
        """The rows, such as `hsa-mir-29`, whose papers may be about this miRNA."""
        return self._stems.get(self.mirnas.identities[row], [])

    @cached_property
    def _stems(self) -> dict[str, list[int]]:
        stems: dict[str, list[int]] = {}
        for row in np.flatnonzero(~self.data.is_candidate).tolist():
            for member in self.mirnas.resolve(self.data.mirnas[row]).options:
                stems.setdefault(member, []).append(row)
        return stems

    @property
    def provenance(self) -> dict[str, Any]:
        return provenance(
            self.data.name,
            {**self.data.checksums, **self.facts["side_sources"]},
            **self.facts["recipe"],
        )

    @property
    def takes_unseen(self) -> bool:
        return "networks" in self.facts

    @cached_property
    def ensemble(self) -> "Ensemble":
        """The stored networks, reading this predictor's data."""
        from mirlink.models.ensemble.model import Ensemble, EnsembleSettings

        spec, bundle = (
            self.facts["recipe"],
            Bundle(self.facts["networks"], unnest("networks", dict(self.arrays))),
        )
        return Ensemble.from_bundle(
            bundle, self.data, EnsembleSettings(**spec["settings"]), spec["seed"]
        )

    def ranks_of(self, ladder: str, values: Floats) -> Floats:
        """About where values would stand among all new pairs, by `scores` or by `popularity`."""
        steps, ranks = self.arrays[f"ladder/{ladder}"]
        found: Floats = np.interp(values, steps, ranks)
        return found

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
        data = self.data.extended(new_mirnas, new_diseases, sequences)
        (n_rows, n_columns), padding = (
            self.data.shape,
            ((0, len(new_mirnas)), (0, len(new_diseases))),
        )
        scores, implied = (np.pad(self.arrays[name], padding) for name in ("scores", "implied"))
        if new_diseases:
            implied = hierarchy.implied(data)
        spare = {name: index for index, name in enumerate(self.facts["spare_mirnas"])}
        arrays = {**self.arrays, "scores": scores, "implied": implied}
        larger = Predictor(data, {**self.facts, "spare_mirnas": []}, arrays)
        rows, columns = map(np.arange, data.shape)
        if new_mirnas and all(name in spare for name in new_mirnas):
            scores[n_rows:, :n_columns] = self.arrays["spare_scores"][
                [spare[name] for name in new_mirnas]
            ]
        elif new_mirnas:
            scores[n_rows:, :n_columns] = larger.ensemble.score_block(
                rows[n_rows:], columns[:n_columns]
            )
        if new_diseases:
            scores[:, n_columns:] = larger.ensemble.score_block(rows, columns[n_columns:])
        return larger

    def rescored_on(self, data: Dataset) -> "Predictor":
        """The ensemble's networks, unchanged, on data that has further pairs."""
        fresh = replace(self, data=data, facts={**self.facts, "spare_mirnas": []})
        return replace(fresh, arrays={**self.arrays, **score_arrays(data, fresh.ensemble.score())})

    def save(self, path: PathLike) -> None:
        """Write a file that holds the model, its labels and its evidence, and no code."""
        data = dataset_bundle(self.data)
        facts = {"model_format": FORMAT, "data": data.facts, "predictor": dict(self.facts)}
        Bundle(facts, nest("data", data.arrays) | nest("predictor", dict(self.arrays))).save(path)

    @classmethod
    def load(cls, path: PathLike, sources: Sources) -> "Predictor":
        bundle = Bundle.load_stored(path, "model", FORMAT)
        data = read_dataset(Bundle(bundle.facts["data"], unnest("data", bundle.arrays)), sources)
        return cls(data, bundle.facts["predictor"], unnest("predictor", bundle.arrays))


def score_arrays(data: Dataset, scores: Floats) -> dict[str, Array]:
    implied = hierarchy.implied(data)
    new = ~data.is_known & ~implied & data.is_candidate[:, None]
    ladders = {"scores": _ladder(scores, new), "popularity": _ladder(data.popularity(), new)}
    return {"scores": scores, "implied": implied, **nest("ladder", ladders)}


def _ladder(values: Floats, among: Bools) -> Floats:
    """Rising values over their ranks, closest together at the top. Ties take their mean rank."""
    steps, counts = np.unique(values[among] if among.any() else values, return_counts=True)
    ranks = np.cumsum(counts[::-1])[::-1] - (counts - 1) / 2
    kept = np.unique(len(steps) - np.geomspace(1, len(steps), 2000).round().astype(int))
    return np.stack([steps[kept], ranks[kept]])
