"""`tune`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from mirlink.api.options import DataOptions, FitOptions, RunOptions, delivered, public, read_options
from mirlink.api.research import check_out, files_used, unfitted
from mirlink.choices import CUTOFF_PMID, METRICS, SPLITS
from mirlink.errors import InputError, require_choice
from mirlink.evaluation.comparison import Evaluation
from mirlink.evaluation.contest import Measures, run_contest
from mirlink.evaluation.lineup import BASELINE
from mirlink.evaluation.runner import Runner
from mirlink.evaluation.splits import make_split
from mirlink.evaluation.tuning import Search, inner_split
from mirlink.loading.load import load_data
from mirlink.models.registry import ModelSource, ModelSpec, source_file
from mirlink.results.provenance import provenance
from mirlink.results.result import Result
from mirlink.storage.files import PathLike


class TuneOptions(DataOptions, FitOptions, RunOptions, total=False):
    pass


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tuning(Result):
    """A row for each trial on the inner folds, best first."""

    best: Mapping[str, Any]
    held_out: Evaluation
    """The best settings, the starting ones and popularity, on pairs that no trial saw."""


@public
def tune(
    model: ModelSource = "ensemble",
    *,
    trials: int = 20,
    grid: Mapping[str, Sequence[Any]] | None = None,
    metric: str = METRICS[0],
    split: str = SPLITS[0],
    folds: int = 3,
    cutoff_pmid: int = CUTOFF_PMID,
    out: PathLike | None = None,
    **options: Unpack[TuneOptions],
) -> Tuning:
    """Search a model's settings on inner folds, then test the best once on pairs held out first.

    Parameters
    ----------
    model
        A model's name, "FILE.py:CLASS" or a subclass of `Model`.
    trials
        How many combinations Optuna tries from the model's `search_space`.
    grid
        Values for each setting, of which every combination is tried in place of that search.
    metric
        What to maximise: "ap", "auc" or "recall_at_20".
    split
        What to hold out, a fifth first and then in the inner folds: "pairs", "diseases",
        "mirnas" or "time".
    folds
        How many inner folds each trial runs on.
    cutoff_pmid
        The time split holds out what was first reported from this PMID on.
    out
        A folder for the full report, or a table file for the trials.
    set
        Settings to fix, by name. Optuna does not search them.

    Returns
    -------
    Tuning
        A row for each trial, best first. `best` has its settings. `held_out` compares them with
        the starting settings and with popularity.

    Examples
    --------
    >>> import mirlink
    >>> tuning = mirlink.tune(grid={"steps": [1, 200]}, data="example", folds=2, jobs=1)
    >>> tuning.best
    {'steps': 200}
    """
    require_choice("metric", metric, METRICS)
    asked, fixed, seed = unfitted([model])[0], options.get("set") or {}, options.get("seed", 0)
    to_table = check_out(out, [*options.values(), source_file(asked.source)])
    spec = ModelSpec.of(asked.source, fixed, seed, options.get("device", "cpu"))
    space = grid or {
        name: values for name, values in spec.model.search_space.items() if name not in fixed
    }
    if not space:
        raise InputError(f"{spec.name} has no settings to search. Name some with `grid`.")
    data = load_data(options.get("data"), **read_options(options))
    outer = make_split(data, split, holdout=True, cutoff_pmid=cutoff_pmid, seed=seed)
    runner = Runner(options.get("jobs"), options.get("scheduler"))
    with Search.resumable(spec, inner_split(outer, folds, seed), metric, runner) as search:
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
            BASELINE: ModelSpec.of(BASELINE),
        }
        held_out = run_contest(outer, finalists, runner, Measures())
    code = {name: held_out.provenance[name] for name in ("plugins", "libraries")}
    facts = provenance(data.name, data.checksums, **spec.describe(), best=best, **code)
    notes = [*held_out.notes, *_findings(best, held_out, metric)]
    tuning = Tuning(Result.columns_of(rows), facts, notes, best=best, held_out=held_out)
    check_out(out, files_used(held_out))
    if out is not None and not to_table:
        from mirlink.report.folder import write_tuning

        write_tuning(tuning, held_out, list(space), metric, out)
    return delivered(tuning, out if to_table else None)


def _findings(best: Mapping[str, Any], held_out: Evaluation, metric: str) -> list[str]:
    chosen = ", ".join(f"{name}={value}" for name, value in best.items())
    figures = "; ".join(f"{row['model']} {row[metric]:.4f}" for row in held_out)
    return [f"Best on the inner folds: {chosen}", f"{metric} on the held-out pairs: {figures}"]
