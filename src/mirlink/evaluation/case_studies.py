"""The papers' case studies: a disease's top miRNAs, checked against other databases."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mirlink.arrays import Floats, Ints
from mirlink.data.lookup import Labels
from mirlink.evaluation.experiments import VERSIONS, Experiments
from mirlink.evaluation.outcome import Outcome
from mirlink.evaluation.papers import PAPERS
from mirlink.evaluation.published import with_leak
from mirlink.evaluation.runner import Task
from mirlink.evaluation.splits import Fold, Split
from mirlink.models.base import checked_scores
from mirlink.models.registry import ModelSpec
from mirlink.sources.listings import Listings


@dataclass(frozen=True)
class CaseTask(Task):
    """Scores one disease. The fold's `sample` is its column; `test` is what was removed."""

    def run(self) -> Outcome:
        data, fold = self.split.data, self.split.folds[0]
        train = replace(data.without(fold.test), not_negatives=fold.sample)
        train = with_leak(train, data, fold.sample) if self.leaky else train
        return Outcome(
            {},
            [],
            {"score": checked_scores(self.spec.fit(train), train).reshape(-1)[fold.sample]},
        )


class CaseStudies:
    def __init__(self, experiments: Experiments, databases: Mapping[str, Listings]) -> None:
        self._experiments, self._databases = experiments, databases
        self._paper, self._data = PAPERS[experiments.paper], experiments.data
        self._cases = list(
            itertools.product(self._paper.cases_keep_pairs, self._paper.cases, VERSIONS)
        )
        outcomes = experiments.runner.run([self._task(*case) for case in self._cases], n_folds=5)
        self._tops = {
            case: self._top(case, outcome.arrays["score"])
            for case, outcome in zip(self._cases, outcomes, strict=True)
        }

    def lists(self) -> list[dict[str, Any]]:
        """Every ranked miRNA, with the databases that list it for the disease or a subtype."""
        return [row for case in self._cases for row in self._listed(case)]

    def hits(self) -> list[dict[str, Any]]:
        """How many of each list are confirmed, and how many stand in the other diseases' lists."""
        rows = []
        for kept, disease in itertools.product(self._paper.cases_keep_pairs, self._paper.cases):
            about: dict[str, Any] = {
                "disease": disease,
                "known_pairs": "kept" if kept else "removed",
                "top": self._paper.top,
            }
            confirmed = {
                version: sum(
                    bool(row["listed_in"]) for row in self._listed((kept, disease, version))
                )
                for version in VERSIONS
            }
            shared = {version: self._shared(kept, disease, version) for version in VERSIONS}
            rows.append(
                about
                | {"count": "confirmed", "paper_quoted": self._paper.cases[disease]}
                | confirmed
            )
            rows.append(
                about | {"count": "shared with the other lists", "paper_quoted": None} | shared
            )
        return rows

    def _column(self, disease: str) -> int:
        return Labels.diseases(self._data).find(disease)[0]

    def _task(self, kept: bool, disease: str, version: str) -> Task:
        data, leaky = self._data, version == VERSIONS[0]
        cells = np.arange(data.shape[0]) * data.shape[1] + self._column(disease)
        removed = cells[:0] if kept else cells[data.is_known.reshape(-1)[cells]]
        spec = (
            ModelSpec.of("popularity")
            if version == "popularity"
            else self._experiments.spec(self._experiments.paper, {}, leaky)
        )
        return CaseTask(Split("case", data, (Fold(removed, cells),)), 0, spec, leaky)

    def _top(self, case: tuple[bool, str, str], scores: Floats) -> Ints:
        """With the known pairs kept in training, only the other miRNAs are candidates."""
        order = np.argsort(-scores, kind="stable")
        if case[0]:
            order = order[~self._data.is_known[order, self._column(case[1])]]
        return order[: self._paper.top]

    def _listed(self, case: tuple[bool, str, str]) -> Iterator[dict[str, Any]]:
        kept, disease, version = case
        identities = self._data.mirna_identities
        for rank, row in enumerate(self._tops[case], 1):
            found = [
                name
                for name, listed in self._databases.items()
                if identities[row] in listed.get(disease, ())
            ]
            yield {
                "disease": disease,
                "known_pairs": "kept" if kept else "removed",
                "version": version,
                "rank": rank,
                "mirna": self._data.mirnas[row],
                "listed_in": ", ".join(found),
            }

    def _shared(self, kept: bool, disease: str, version: str) -> float:
        """The mean number of miRNAs in common with each other disease's list."""
        own = self._tops[kept, disease, version]
        others = [
            self._tops[kept, other, version] for other in self._paper.cases if other != disease
        ]
        return float(np.mean([np.isin(own, other).sum() for other in others]))
