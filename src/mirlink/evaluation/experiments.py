"""A paper's tables and sweeps, each under its own protocol and leak-free, beside popularity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mirlink.data.dataset import Dataset
from mirlink.evaluation.comparison import Evaluation, summary
from mirlink.evaluation.outcome import Outcome
from mirlink.evaluation.papers import PAPER_METRICS, PAPERS, Run
from mirlink.evaluation.runner import Runner, Task
from mirlink.evaluation.splits import Split, make_split
from mirlink.models.registry import ModelSpec, find_model

VERSIONS = ("published_leaky", "leak_free", "popularity")


@dataclass(frozen=True)
class Experiments:
    """`quick` is a smoke run: one fold and one epoch, with the ends of each sweep."""

    paper: str
    data: Dataset
    runner: Runner
    seed: int = 0
    device: str = "cpu"
    quick: bool = False

    def spec(self, model: str, settings: Mapping[str, Any], leaky: bool) -> ModelSpec:
        preset = find_model(model).paper_settings if leaky else {}
        short = {"epochs": 1} if self.quick and model != "popularity" else {}
        return ModelSpec.of(model, {**preset, **settings, **short}, self.seed, self.device)

    def table(self, name: str) -> list[dict[str, Any]]:
        """A row for each run and metric."""
        runs = PAPERS[self.paper].tables[name]
        rows = []
        for run, versions in zip(runs, self._run(runs), strict=True):
            figures = {version: summary(outcomes) for version, outcomes in versions.items()}
            if name == "independent":
                # Leak-free, the first fold is itself an 8:2 hold-out.
                leaky = figures["published_leaky"]
                leaky |= {
                    "balanced_auc": leaky["independent_auc"],
                    "balanced_ap": leaky["independent_ap"],
                }
            for index, metric in enumerate(PAPER_METRICS[: len(run.quoted) or 2]):
                rows.append(
                    {
                        "method": run.label,
                        "metric": metric,
                        "paper_quoted": run.quoted[index] if run.quoted else None,
                    }
                    | {
                        version: figures[version][metric] if figures else None
                        for version in VERSIONS
                    }
                    | {"folds": len(versions["leak_free"]) if versions else None}
                )
        return rows

    def sweeps(self) -> list[dict[str, Any]]:
        """One setting at a time, on the first fold."""
        points = [
            (setting, value)
            for setting, values in PAPERS[self.paper].sweeps.items()
            for value in ((values[0], values[-1]) if self.quick else values)
        ]
        outcomes = self._run(
            [Run("", self.paper, settings={setting: value}) for setting, value in points]
        )
        return [
            {"setting": setting, "value": value, "metric": metric}
            | {version: own[0].metrics[metric] for version, own in versions.items()}
            for (setting, value), versions in zip(points, outcomes, strict=True)
            for metric in PAPER_METRICS[:2]
        ]

    def evaluations(self, name: str) -> list[Evaluation]:
        """A table's runs for their curves and folds: under the paper's protocol, then leak-free."""
        runs = [run for run in PAPERS[self.paper].tables[name] if run.model]
        ran = self._run(runs)
        leaky, clean = (
            {run.label: versions[version] for run, versions in zip(runs, ran, strict=True)}
            for version in VERSIONS[:2]
        )
        baseline = {"popularity": ran[-1]["popularity"]}
        return [
            Evaluation.of(self._splits[True], leaky, leaky=True),
            Evaluation.of(self._splits[False], clean | baseline),
        ]

    @cached_property
    def _splits(self) -> dict[bool, Split]:
        return {
            leaky: make_split(self.data, seed=self.seed, set_aside=leaky and self.paper == "hgtmda")
            for leaky in (True, False)
        }

    def _tasks(self, run: Run) -> dict[str, list[Task]]:
        if not run.model:
            return {}
        threshold = find_model(run.model).paper_threshold
        specs = [self.spec(run.model, run.settings, leaky) for leaky in (True, False)]
        return {
            version: [
                Task(self._splits[leaky], fold, spec, leaky, threshold if leaky else None)
                for fold in range(5 if run.all_folds and not self.quick else 1)
            ]
            for version, spec, leaky in zip(
                VERSIONS, (*specs, ModelSpec.of("popularity")), (True, False, False), strict=True
            )
        }

    def _run(self, runs: Sequence[Run]) -> list[dict[str, list[Outcome]]]:
        planned = [self._tasks(run) for run in runs]
        outcomes = iter(
            self.runner.run(
                [task for versions in planned for own in versions.values() for task in own]
            )
        )
        return [
            {version: [next(outcomes) for _ in own] for version, own in versions.items()}
            for versions in planned
        ]
