"""Run fits in parallel, saving each as it ends, so that a killed run resumes."""

import logging
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from tqdm import tqdm

from mirlink.data.dataset import Dataset
from mirlink.errors import InputError, needs_extra, require_at_least
from mirlink.evaluation.outcome import Outcome, blind_threshold, guess_kinds, judge
from mirlink.evaluation.published import with_leak
from mirlink.evaluation.splits import Split
from mirlink.models.base import checked_scores
from mirlink.models.neural import require_torch
from mirlink.models.registry import ModelSpec
from mirlink.models.threads import limited_threads
from mirlink.storage.bundle import Bundle
from mirlink.storage.cache import entry_path

log = logging.getLogger(__name__)

# Seeds and thread limits belong to the process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Task:
    """One model on one fold."""

    split: Split
    fold: int
    spec: ModelSpec
    leaky: bool = False
    threshold: float | None = None
    """Of a leaky task: the paper's, or None for the best on the test pairs."""
    keeps_threshold: bool = False
    """Use that threshold without the leak too, so that only the leak differs."""

    def checkpoint(self, folder: Path | None) -> Path:
        key = [
            self.split.sha256,
            self.split.data.digest,
            self.fold,
            self.spec.key(),
            self.leaky,
            self.threshold,
            self.keeps_threshold,
        ]
        path = entry_path("evaluation", "fold", key)
        return folder / path.name if folder else path

    def train(self) -> Dataset:
        fold = self.split.folds[self.fold]
        train = self.split.train(fold)
        if not self.leaky:
            return train
        return with_leak(
            train, self.split.data, np.r_[fold.test, fold.sample, fold.aside, fold.aside_sample]
        )

    def run(self) -> Outcome:
        fold, train = self.split.folds[self.fold], self.train()
        if self.spec.model.uses_torch:
            require_torch()  # its import is no part of the fit's time
        started = time.perf_counter()
        model = self.spec.fit(train)
        scores = checked_scores(model, train)
        seconds = time.perf_counter() - started
        threshold = (
            self.threshold if self.leaky or self.keeps_threshold else blind_threshold(scores, train)
        )
        kinds = guess_kinds(model, train, fold.test)
        outcome = judge(self.split, fold, train, scores, threshold, kinds=kinds)
        outcome.metrics["seconds"] = seconds
        return outcome


@dataclass(frozen=True)
class Runner:
    """`jobs` processes (default: one a core), or the Dask cluster at `scheduler`.

    Finished folds stay in `keep` if it is given; otherwise in the cache, until the run ends.
    """

    jobs: int | None = None
    scheduler: str | None = None
    keep: Path | None = None

    def run(self, tasks: Sequence[Task], n_folds: int | None = None) -> list[Outcome]:
        """Sums depend on the number of threads, so that follows `n_folds`, never `jobs`."""
        if self.jobs is not None:
            require_at_least("--jobs", self.jobs, 1)
        for task in tasks:
            task.spec.check(task.split.data)
        paths = [task.checkpoint(self.keep) for task in tasks]
        done = dict(_saved(paths))
        waiting = {path: task for path, task in zip(paths, tasks, strict=True) if path not in done}
        if done and waiting:
            log.info("Resuming: %d of %d fits are done.", len(done), len(done) + len(waiting))
        threads = max(1, joblib.cpu_count() // (n_folds or len(tasks[0].split.folds)))
        calls = [joblib.delayed(_run)(path, task, threads) for path, task in waiting.items()]
        quiet = not log.isEnabledFor(logging.INFO)
        with self._pool(len(calls), threads) as parallel:
            for path, outcome in tqdm(
                parallel(calls),
                "Fits",
                len(calls),
                leave=False,
                disable=quiet,
                delay=1,
                mininterval=1,
            ):
                done[path] = outcome
                with suppress(OSError):  # without room for checkpoints, the run itself can go on
                    outcome.to_bundle().save(path)
        if not self.keep:
            for path in done:
                with suppress(OSError):
                    path.unlink()
        return [done[path] for path in paths]

    @contextmanager
    def _pool(self, n_calls: int, threads: int) -> Iterator[Any]:
        options = {"return_as": "generator_unordered", "batch_size": 1, "max_nbytes": None}
        if not self.scheduler:
            room = joblib.cpu_count() // threads
            with warnings.catch_warnings():
                # joblib takes the import of PyTorch for a leak, and restarts the worker unharmed.
                warnings.filterwarnings("ignore", "A worker stopped while some jobs")
                yield joblib.Parallel(max(1, min(self.jobs or room, room, n_calls)), **options)
            return
        with needs_extra("cluster", "--scheduler"):
            from distributed import Client
        try:
            client = Client(self.scheduler, timeout=5)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(
                f'No Dask scheduler answers at "{self.scheduler}". Check the address.'
            ) from error
        with client, joblib.parallel_config("dask"):
            yield joblib.Parallel(-1, **options)


def _saved(paths: Sequence[Path]) -> Iterator[tuple[Path, Outcome]]:
    for path in paths:
        with suppress(InputError, OSError):
            yield path, Outcome.from_bundle(Bundle.load(path))


def _run(path: Path, task: Task, threads: int) -> tuple[Path, Outcome]:
    with _ONE_AT_A_TIME, limited_threads(threads):
        return path, task.run()
