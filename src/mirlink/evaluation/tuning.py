"""Choose settings on inner folds: by Optuna's search, or over a grid."""

import itertools
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from mirlink.errors import InputError, needs_extra
from mirlink.evaluation.comparison import HEADLINE, summary
from mirlink.evaluation.runner import Runner, Task
from mirlink.evaluation.splits import Split, make_split
from mirlink.models.registry import ModelSpec
from mirlink.storage.cache import entry_path

MAX_TRIALS = 2_000
_BATCH = 4  # fixed, so that the search does not depend on the number of jobs


def inner_split(outer: Split, folds: int, seed: int) -> Split:
    """Folds of the first outer fold's training data. Its test pairs play no part."""
    train = outer.train(outer.folds[0])
    cutoff = sorted(train.first_reports)[int(0.75 * len(train.first_reports))]
    return make_split(train, outer.kind, folds=folds, cutoff_pmid=int(cutoff), seed=seed + 1)


@dataclass(frozen=True)
class Search:
    spec: ModelSpec
    split: Split
    metric: str
    runner: Runner

    @classmethod
    @contextmanager
    def resumable(
        cls, spec: ModelSpec, split: Split, metric: str, runner: Runner
    ) -> Iterator["Search"]:
        """A search whose finished fits are kept until all of it has ended."""
        folder = entry_path("evaluation", "search", [spec.key(), split.sha256]).with_suffix("")
        yield cls(spec, split, metric, replace(runner, keep=folder))
        shutil.rmtree(folder, ignore_errors=True)

    def with_settings(self, values: Mapping[str, Any]) -> ModelSpec:
        spec = self.spec
        return ModelSpec.of(
            spec.model, spec.settings.model_dump() | dict(values), spec.seed, spec.device
        )

    def measure(self, trials: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """A row for each trial: its settings, and its metrics on the inner folds."""
        n_folds, specs = len(self.split.folds), [self.with_settings(values) for values in trials]
        outcomes = self.runner.run(
            [
                Task(self.split, fold, one, keeps_scores=False)
                for one in specs
                for fold in range(n_folds)
            ]
        )
        rows = []
        for index, (values, spec) in enumerate(zip(trials, specs, strict=True)):
            figures = summary(outcomes[index * n_folds : (index + 1) * n_folds])
            shown = (*HEADLINE, f"{self.metric}_sd", "seconds")
            rows.append(
                {name: getattr(spec.settings, name) for name in values}
                | {name: figures[name] for name in shown}
            )
        return rows

    def popularity(self) -> dict[str, Any]:
        return replace(self, spec=ModelSpec.of("popularity")).measure([{}])[0]

    def grid(self, values: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
        combinations = itertools.islice(itertools.product(*values.values()), MAX_TRIALS + 1)
        trials = [dict(zip(values, combination, strict=True)) for combination in combinations]
        _check_count(len(trials))
        return self.measure(trials)

    def optimise(
        self, space: Mapping[str, Sequence[Any]], n_trials: int
    ) -> Iterator[dict[str, Any]]:
        """The first trial is the model as given, so the best is never worse on the inner folds."""
        _check_count(n_trials)
        with needs_extra("tune", "Searching without `grid`"):
            import optuna

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        given = {name: getattr(self.spec.settings, name) for name in space}
        choices = {name: list(dict.fromkeys([given[name], *space[name]])) for name in space}
        study = optuna.create_study(
            direction="maximize", sampler=optuna.samplers.TPESampler(seed=self.spec.seed)
        )
        study.enqueue_trial(given)
        for start in range(0, n_trials, _BATCH):
            trials = [study.ask() for _ in range(min(_BATCH, n_trials - start))]
            asked = [
                {name: trial.suggest_categorical(name, own) for name, own in choices.items()}
                for trial in trials
            ]
            for trial, row in zip(trials, self.measure(asked), strict=True):
                study.tell(trial, row[self.metric])
                yield row


def _check_count(n_trials: int) -> None:
    if not 1 <= n_trials <= MAX_TRIALS:
        raise InputError(
            f"A search takes from 1 to {MAX_TRIALS:,} trials. Give more values, or fewer."
        )
