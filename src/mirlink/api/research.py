"""`evaluate` and `tune`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from mirlink.api.options import (
    DataOptions,
    FitOptions,
    RunOptions,
    check_folder_target,
    check_names,
    check_table_target,
    delivered,
    read_options,
)
from mirlink.api.predictors import is_saved
from mirlink.errors import InputError, require_choice
from mirlink.evaluation import exchange
from mirlink.evaluation.comparison import HEADLINE, Evaluation
from mirlink.evaluation.outcome import Outcome, blind_threshold, judge
from mirlink.evaluation.runner import Runner, Task
from mirlink.evaluation.splits import CUTOFF_PMID, SPLITS, Split, make_split
from mirlink.evaluation.tuning import Search, inner_split
from mirlink.loading.load import load_data
from mirlink.models.base import Model
from mirlink.models.registry import ModelSource, ModelSpec, find_model
from mirlink.results.formats import EXTENSIONS
from mirlink.results.provenance import provenance
from mirlink.results.result import Result
from mirlink.sources.access import Sources
from mirlink.storage.files import PathLike

_REPORT_FILES = [
    f"{name}.tsv"
    for name in ("summary", "differences", "strata", "folds", "predictions", "trials", "held-out")
]
_FORECAST_NOTE = (
    "On data with PMIDs, the ensemble aims at what is reported next: judge it by --split time. "
    "To recover pairs hidden at random, --set forecast_share=0."
)


class ResearchOptions(DataOptions, FitOptions, RunOptions, total=False):
    pass


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tuning(Result):
    """A row for each trial on the inner folds, best first."""

    best: Mapping[str, Any]
    held_out: Evaluation
    """The best settings, the starting ones and popularity, on pairs that no trial saw."""


def evaluate(
    model: ModelSource | Sequence[ModelSource] | None = None,
    *,
    split: PathLike = "pairs",
    folds: int = 5,
    repeats: int = 1,
    holdout: bool = False,
    cutoff_pmid: int = CUTOFF_PMID,
    protocol: str = "leak-free",
    scores: PathLike | None = None,
    export_split: PathLike | None = None,
    out: PathLike | None = None,
    **options: Unpack[ResearchOptions],
) -> Evaluation:
    """Compare models, and always popularity, on the same held-out pairs.

    `split` is `pairs`, `diseases`, `mirnas`, `time`, or a folder that `export_split` wrote.
    `scores` is a folder of scores made elsewhere on that split. `protocol="published"` leaks as
    the papers do. `out` is a folder for the full report, or a table file for the summary.
    """
    check_names(options, ResearchOptions)
    require_choice("protocol", protocol, ("leak-free", "published"))
    leaky, to_table = protocol == "published", _check_out(out, options.get("data"))
    check_folder_target(export_split, [options.get("data")], ["*.tsv"])
    models = _models(model or ("popularity" if scores or export_split else "ensemble"))
    specs = _specs(models, options, leaky)
    lead = next((one for one in models if one.paper), Model)
    if split in SPLITS:
        if scores is not None:
            raise InputError("--scores needs --split with the folder that --export-split wrote.")
        data = load_data(options.get("data"), **read_options(options))
        set_aside = leaky and lead.paper == "hgtmda"
        made = make_split(
            data,
            str(split),
            folds=folds,
            repeats=repeats,
            holdout=holdout,
            cutoff_pmid=cutoff_pmid,
            seed=options.get("seed", 0),
            published=leaky,
            set_aside=set_aside,
        )
    else:
        made = _exported(split, options)
    if export_split is not None:
        exchange.export_split(made, export_split)
    outcomes = _outside(scores, made) if scores is not None else {}
    outcomes |= _run(specs, made, options, leaky)
    settings = {name: spec.describe()["settings"] for name, spec in specs.items()}
    evaluation = Evaluation.of(
        made,
        outcomes,
        leaky,
        model=list(outcomes),
        settings=settings,
        seed=options.get("seed", 0),
        protocol=protocol,
    )
    forecasts = settings.get("ensemble", {}).get("forecast_share") and made.data.evidence.pmid.any()
    if forecasts and made.kind == "pairs":
        evaluation = replace(evaluation, notes=[*evaluation.notes, _FORECAST_NOTE])
    if out is not None and not to_table:
        from mirlink.report.folder import write_evaluation

        write_evaluation(evaluation, out)
    return delivered(evaluation, out if to_table else None)


def tune(
    model: ModelSource = "ensemble",
    *,
    trials: int = 20,
    grid: Mapping[str, Sequence[Any]] | None = None,
    metric: str = "ap",
    split: str = "pairs",
    folds: int = 3,
    cutoff_pmid: int = CUTOFF_PMID,
    out: PathLike | None = None,
    **options: Unpack[ResearchOptions],
) -> Tuning:
    """Search a model's settings with Optuna, or try every combination in `grid`.

    A fifth of the data is held out first. Trials run on `folds` inner folds of the rest.
    """
    check_names(options, ResearchOptions)
    require_choice("metric", metric, HEADLINE)
    to_table, seed = _check_out(out, options.get("data")), options.get("seed", 0)
    spec = ModelSpec.of(_models([model])[0], options.get("set"), seed, options.get("device", "cpu"))
    space = grid or {
        name: values
        for name, values in spec.model.search_space.items()
        if name not in (options.get("set") or {})
    }
    if not space:
        raise InputError(f"{spec.name} has no settings to search. Name some with --grid NAME=A,B.")
    data = load_data(options.get("data"), **read_options(options))
    outer = make_split(data, split, holdout=True, cutoff_pmid=cutoff_pmid, seed=seed)
    with Search.resumable(
        spec, inner_split(outer, folds, seed), metric, _runner(options)
    ) as search:
        rows = search.grid(space) if grid else list(search.optimise(space, trials))
        baseline = search.popularity()[metric]
        rows = sorted(
            ({**row, f"popularity_{metric}": baseline} for row in rows),
            key=lambda row: -row[metric],
        )
        best = {name: rows[0][name] for name in space}
        finalists = {
            f"{spec.name}, tuned": search.with_settings(best),
            spec.name: spec,
            "popularity": ModelSpec.of("popularity"),
        }
        held_out = Evaluation.of(outer, _run(finalists, outer, options, leaky=False))
    figures = "; ".join(
        f"{name} {value:.4f}"
        for name, value in zip(held_out["model"], held_out[metric], strict=True)
    )
    chosen = " ".join(f"--set {name}={value}" for name, value in best.items())
    notes = [
        *data.notes,
        f"Best on the inner folds: {chosen}",
        f"{metric} on the held-out pairs: {figures}",
    ]
    facts = provenance(data.name, data.checksums, **spec.describe(), best=best)
    tuning = Tuning(Result.columns_of(rows), facts, notes, best=best, held_out=held_out)
    if out is not None and not to_table:
        from mirlink.report.folder import write_tuning

        write_tuning(tuning, held_out, list(space), metric, out)
    return delivered(tuning, out if to_table else None)


def _check_out(out: PathLike | None, data: object) -> bool:
    """Whether `out` is a table file, rather than a folder."""
    to_table = out is not None and Path(out).suffix.lower() in EXTENSIONS
    check_table_target(out if to_table else None, data)
    check_folder_target(None if to_table else out, [data], _REPORT_FILES)
    return to_table


def _models(given: ModelSource | Sequence[ModelSource]) -> list[type[Model]]:
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",")]
    listed = [given] if isinstance(given, type) else list(given)
    for one in filter(is_saved, listed):
        raise InputError(
            f'"{one}" is already fitted, so it has seen the test pairs. Give a model by name.'
        )
    return [find_model(one) for one in listed]


def _specs(
    models: list[type[Model]], options: ResearchOptions, leaky: bool
) -> dict[str, ModelSpec]:
    """Each setting goes to the models that have it. One that no model has is refused."""
    given, specs = dict(options.get("set") or {}), {}
    orphans = {
        name for name in given if all(name not in one.settings_type.model_fields for one in models)
    }
    for one in dict.fromkeys([*models, find_model("popularity")]):
        own = {
            name: value
            for name, value in given.items()
            if name in orphans or name in one.settings_type.model_fields
        }
        spec = ModelSpec.of(
            one,
            {**(one.paper_settings if leaky else {}), **own},
            options.get("seed", 0),
            options.get("device", "cpu"),
        )
        if spec.name in specs:
            raise InputError(f'Two models are called "{spec.name}". Give each class its own name.')
        specs[spec.name] = spec
    return specs


def _runner(options: ResearchOptions) -> Runner:
    return Runner(options.get("jobs"), options.get("scheduler"))


def _run(
    specs: Mapping[str, ModelSpec], split: Split, options: ResearchOptions, leaky: bool
) -> dict[str, list[Outcome]]:
    folds = range(len(split.folds))
    tasks = [
        Task(split, fold, spec, leaky, spec.model.paper_threshold)
        for spec in specs.values()
        for fold in folds
    ]
    outcomes = iter(_runner(options).run(tasks))
    return {name: [next(outcomes) for _ in folds] for name in specs}


def _exported(path: PathLike, options: ResearchOptions) -> Split:
    if not os.path.exists(path):
        raise InputError(
            f'--split "{path}" is neither an exported folder nor one of: {", ".join(SPLITS)}.'
        )
    split = exchange.read_split(path, Sources.at(options.get("mirror")))
    if options.get("data") is not None:
        name = load_data(options["data"], **read_options(options)).name
        if name != split.data.name:
            raise InputError(
                f"The split is of {split.data.name}, not {name}. "
                "It holds its data: leave out --data."
            )
    return split


def _outside(folder: PathLike, split: Split) -> dict[str, list[Outcome]]:
    outcomes = []
    for number, fold in enumerate(split.folds, 1):
        scores, train = exchange.read_scores(folder, split, number), split.train(fold)
        outcomes.append(judge(split, fold, train, scores, blind_threshold(scores, train)))
    return {f"{Path(folder).resolve().name} (outside scores)": outcomes}
