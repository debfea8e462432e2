"""Fit models and judge outside scores on one split, and record what the figures came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mirlink.choices import TOP
from mirlink.errors import InputError
from mirlink.evaluation.comparison import Evaluation
from mirlink.evaluation.footprint import library_versions, source_sha256
from mirlink.evaluation.lineup import BASELINE
from mirlink.evaluation.outcome import Outcome, check_metrics, n_folds_with_scores
from mirlink.evaluation.runner import Runner
from mirlink.evaluation.scores import OutsideScores
from mirlink.evaluation.splits import Split
from mirlink.evaluation.suspicion import suspicions
from mirlink.models.registry import ModelSpec

_OUTSIDE_NOTE = "mirlink cannot see how outside scores were made, and so cannot rule out a leak."
_FORECAST_NOTE = (
    "On data with PMIDs, the ensemble aims at what is reported next: judge it by "
    '`split="time"`. To recover pairs hidden at random, set its forecast_share to 0.'
)


@dataclass(frozen=True)
class Measures:
    """The lengths of list for recall and NDCG, and the metrics to show."""

    k: Sequence[int] = (TOP,)
    metrics: Sequence[str] = ()

    @classmethod
    def of(cls, k: int | Sequence[int], metrics: str | Sequence[str] | None) -> "Measures":
        names = metrics.replace(",", " ").split() if isinstance(metrics, str) else metrics or ()
        made = cls([int(one) for one in (k if isinstance(k, Sequence) else [k])], list(names))
        check_metrics(made.metrics, made.k)
        return made


def run_contest(
    split: Split,
    specs: Mapping[str, ModelSpec],
    runner: Runner,
    measures: Measures,
    *,
    outside: Sequence[OutsideScores] = (),
    leaky: bool = False,
    notes: Sequence[str] = (),
    **facts: Any,
) -> Evaluation:
    """`specs` must hold the baseline. Scores and plug-ins are checked for signs of a leak."""
    names = [*(one.name for one in outside), *specs]
    for name in (name for name in names if names.count(name) > 1):
        raise InputError(f'Two rows are called "{name}". Give each its own name.')
    n_kept = n_folds_with_scores(split, len(names))
    outcomes = {one.name: list(one.judged(measures.k, n_kept)) for one in outside}
    outcomes |= runner.compare(specs, split, leaky, measures.k, n_kept)
    plugins = {name: spec for name, spec in specs.items() if not spec.is_built_in}
    settings = {name: spec.describe()["settings"] for name, spec in specs.items()}
    hides_dated_pairs = split.kind == "pairs" and bool(split.data.evidence.pmid.any())
    forecasts = hides_dated_pairs and any(own.get("forecast_share") for own in settings.values())
    packages = {name for own in outcomes.values() for one in own for name in one.footprint.packages}
    return Evaluation.of(
        split,
        outcomes,
        leaky,
        metrics=measures.metrics,
        doubts={
            name: suspicions(split, outcomes[name], outcomes[BASELINE])
            for name in (*(one.name for one in outside), *plugins)
        },
        notes=[
            *notes,
            *dict.fromkeys(note for one in outside for note in (*one.notes, _OUTSIDE_NOTE)),
            *[_FORECAST_NOTE] * forecasts,
        ],
        model=names,
        settings=settings,
        plugins={name: _code_of(spec, outcomes[name]) for name, spec in plugins.items()},
        scores={one.name: one.checksums for one in outside},
        libraries=library_versions(any(one.model.uses_torch for one in specs.values()), packages),
        **facts,
    )


def _code_of(spec: ModelSpec, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """A provenance is shared, so it names the user's files without their folders where it can."""
    files = {
        path: checksum
        for one in outcomes
        for path, checksum in {**one.footprint.code, **one.footprint.inputs}.items()
        if checksum
    }
    names = [Path(path).name for path in files]
    return {
        "class": spec.model.__qualname__,
        "sha256": source_sha256(spec.model),
        "files": {
            name if names.count(name) == 1 else path: files[path]
            for name, path in sorted(zip(names, files, strict=True))
        },
    }
