"""`reproduce`: a paper's tables and figures."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mirlink.api.options import check_folder_target
from mirlink.data.dataset import Dataset
from mirlink.errors import require_choice
from mirlink.evaluation.case_studies import CaseStudies
from mirlink.evaluation.experiments import VERSIONS, Experiments
from mirlink.evaluation.papers import PAPERS
from mirlink.evaluation.runner import Runner
from mirlink.loading.load import load_data
from mirlink.report import plots
from mirlink.report.folder import ReportFolder
from mirlink.results.provenance import provenance
from mirlink.results.result import Result
from mirlink.sources.listings import Listings, listings, read_databases
from mirlink.storage.files import PathLike
from mirlink.tables.table import TableSource

log = logging.getLogger(__name__)

_NOTES = (
    "paper_quoted is the paper's own figure. published_leaky is ours under its protocol, which is "
    "LEAKY: similarities are built from all pairs, test pairs included. leak_free is ours with "
    "default settings and no leak; popularity is on the same folds as leak_free.",
)
_QUICK = "A smoke run of one epoch and one fold: the figures mean nothing."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Reproduction(Result):
    """Every figure of the chosen parts, one a row. `parts` has each part's own table."""

    parts: Mapping[str, Result]


def reproduce(
    paper: str,
    *,
    only: str | Sequence[str] | None = None,
    quick: bool = False,
    validation: "TableSource | None" = None,
    out: PathLike | None = None,
    seed: int = 0,
    device: str = "cpu",
    jobs: int | None = None,
    scheduler: str | None = None,
    mirror: PathLike | None = None,
) -> Reproduction:
    """Rebuild a paper's experiments into the folder `out` (default `reproduce-PAPER`).

    Finished fits stay in that folder, so a second run goes on where the first stopped.
    `validation` is a further table of pairs to check the case studies against.
    """
    paper = paper.lower()
    require_choice("paper", paper, PAPERS)
    available = [*PAPERS[paper].tables, "sweeps", "case-studies"]
    chosen = only.split(",") if isinstance(only, str) else list(only or available)
    for part in chosen:
        require_choice("part", part, available)
    folder = Path(out or f"reproduce-{paper}")
    check_folder_target(folder, [validation], [f"{part}*" for part in available])
    data = load_data(PAPERS[paper].data, mirror=mirror)
    databases = _databases(data, validation, mirror) if "case-studies" in chosen else {}
    experiments = Experiments(
        paper, data, Runner(jobs, scheduler, folder / "fits"), seed, device, quick
    )
    notes = [*_NOTES, *[_QUICK] * quick]
    report = ReportFolder(folder, f"{paper.upper()} on {data.name}", notes)
    parts = {}
    for part in chosen:
        log.info("Running %s.", part)
        parts[part] = _run_part(part, experiments, databases, report)
    settings = {
        version: experiments.spec(paper, {}, leaky).describe()["settings"]
        for version, leaky in zip(VERSIONS, (True, False), strict=False)
    }
    facts = provenance(
        data.name, data.checksums, model=paper, settings=settings, seed=seed, quick=quick
    )
    report.finish(facts)
    rows = [_common_form(part, row) for part, table in parts.items() for row in table]
    return Reproduction(
        Result.columns_of(rows),
        facts,
        [*notes, f"Tables and figures: {folder / 'report.html'}"],
        parts=parts,
    )


def _run_part(
    part: str, experiments: Experiments, databases: Mapping[str, Listings], report: ReportFolder
) -> Result:
    if part == "case-studies":
        studies = CaseStudies(experiments, databases)
        table = Result(Result.columns_of(studies.hits()))
        report.table(part, table, f"Case studies, checked against {', '.join(databases)}")
        report.table(
            "case-studies-lists", Result(Result.columns_of(studies.lists())), "The ranked lists"
        )
        return table
    table = Result(
        Result.columns_of(experiments.sweeps() if part == "sweeps" else experiments.table(part))
    )
    report.table(part, table, part.capitalize())
    for metric in ("auc", "ap"):
        if part == "sweeps":
            report.figure(f"{part}-{metric}", plots.sweep(table, f"balanced_{metric}", VERSIONS))
        elif part != "independent":
            report.figure(
                f"{part}-{metric}",
                plots.curves(experiments.evaluations(part), metric, balanced=True),
            )
    if part == "cross-validation":
        folds = [row for evaluation in experiments.evaluations(part) for row in evaluation.folds()]
        report.table(f"{part}-folds", Result(Result.columns_of(folds)), "Each fold")
    return table


def _databases(
    data: Dataset, validation: "TableSource | None", mirror: PathLike | None
) -> dict[str, Listings]:
    databases = read_databases(data.sources)
    if validation is None:
        return databases
    own = load_data(validation, mirror=mirror)
    for note in own.notes:
        log.warning("%s: %s They can confirm nothing.", own.name, note)
    pairs = {
        (own.mirnas[i], own.diseases[j])
        for i, j in zip(own.evidence.mirna, own.evidence.disease, strict=True)
    }
    return databases | {own.name: listings(pairs, data.sources)}


def _common_form(part: str, row: Mapping[str, Any]) -> dict[str, Any]:
    if part == "sweeps":
        name = f"{row['setting']}={row['value']:g}"
    else:
        name = row.get("method") or f"{row['disease']}, known pairs {row['known_pairs']}"
    figures = {column: row.get(column) for column in ("paper_quoted", *VERSIONS, "folds")}
    return {"part": part, "row": name, "metric": row.get("metric") or row["count"], **figures}
