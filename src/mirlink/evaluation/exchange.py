"""Export a split for other tools, read it back, and read the scores that they made on it."""

from pathlib import Path

import numpy as np

from mirlink.arrays import Floats
from mirlink.data.dataset import Dataset
from mirlink.data.lookup import Labels
from mirlink.data.stored import dataset_bundle, read_dataset
from mirlink.errors import InputError
from mirlink.evaluation.splits import Fold, Split
from mirlink.names.resolution import tidy
from mirlink.results.result import Coded, Result
from mirlink.sources.access import Sources
from mirlink.storage.bundle import Bundle, nest, unnest
from mirlink.storage.files import PathLike
from mirlink.tables.headers import as_number
from mirlink.tables.table import Table, read_table

FORMAT = 2
SPLIT_FILE = "split.mirlink"


def export_split(split: Split, folder: PathLike) -> None:
    """Write the labels and each fold's pairs as tables, and the whole split with its data."""
    folder, data = Path(folder), split.data
    Result({"mirna": data.mirnas}).save(folder / "mirnas.tsv")
    Result({"disease": data.diseases}).save(folder / "diseases.tsv")
    stored = dataset_bundle(data)
    arrays = nest("data", stored.arrays)
    for number, fold in enumerate(split.folds, 1):
        arrays |= nest(f"fold{number}", fold.arrays())
        evidence = split.train(fold).evidence
        _pairs(
            data, evidence.mirna, evidence.disease, pmid=evidence.pmid, category=evidence.category
        ).save(folder / f"fold-{number}-train.tsv")
        _pairs(data, *np.divmod(fold.test, data.shape[1])).save(folder / f"fold-{number}-test.tsv")
    facts = {"kind": split.kind, "folds": len(split.folds), "cutoff_pmid": split.cutoff_pmid}
    Bundle({"split_format": FORMAT, "data": stored.facts, **facts}, arrays).save(
        folder / SPLIT_FILE
    )


def read_split(path: PathLike, sources: Sources) -> Split:
    """Read an exported folder, or the split file in it."""
    file = Path(path) / SPLIT_FILE if Path(path).is_dir() else Path(path)
    bundle = Bundle.load_stored(file, "split", FORMAT)
    facts = bundle.facts
    data = read_dataset(Bundle(facts["data"], unnest("data", bundle.arrays)), sources)
    folds = [
        Fold(**unnest(f"fold{number}", bundle.arrays)) for number in range(1, facts["folds"] + 1)
    ]
    return Split(facts["kind"], data, tuple(folds), facts["cutoff_pmid"])


def read_scores(folder: PathLike, split: Split, number: int) -> Floats:
    """Fold `number`'s scores: a labelled matrix, or rows of miRNA, disease and score."""
    names = [
        f"fold-{number}.{ending}" for ending in ("tsv", "csv", "txt", "xlsx", "tsv.gz", "csv.gz")
    ]
    found = [Path(folder) / name for name in names if (Path(folder) / name).is_file()]
    if len(found) != 1:
        raise InputError(
            f'--scores "{folder}" must be a folder with one fold-{number}.tsv (or .csv, .xlsx).'
        )
    table, data, fold = read_table(found[0]), split.data, split.folds[number - 1]
    scores = np.full(data.shape, np.nan)
    if (column := table.find("score")) is None:
        _fill_from_matrix(scores, table, data)
    else:
        _fill_from_rows(scores, table, data, column)
    # Scoring only some pairs would let a model choose its rivals.
    missing = np.isnan(scores) & (split.unknown(fold) | data.marks(np.r_[fold.test, fold.aside]))
    if missing.any():
        row, column = np.argwhere(missing)[0]
        raise InputError(
            f"{table.name} has no score for {missing.sum():,} pairs, such as "
            f"{data.mirnas[row]} and {data.diseases[column]}. "
            "Score every pair that is not in the fold's training file."
        )
    scores[np.isnan(scores)] = np.nanmin(scores)
    return scores


def _pairs(data: Dataset, rows: np.ndarray, columns: np.ndarray, **more: np.ndarray) -> Result:
    return Result(
        {"mirna": Coded(data.mirnas, rows), "disease": Coded(data.diseases, columns), **more}
    )


def _fill_from_matrix(scores: Floats, table: Table, data: Dataset) -> None:
    down, across = table.cells(0), [tidy(cell) for cell in table.header[1:]]
    if not across:
        raise InputError(
            f'{table.name} needs a header: the diseases, or "mirna", "disease" and "score".'
        )
    values = np.array(
        [[_score(cell, table, index) for cell in row[1:]] for index, row in enumerate(table.rows)]
    )
    mirnas, diseases = Labels.mirnas(data), Labels.diseases(data)
    if mirnas.find(across[0]) and not mirnas.find(down[0]):
        down, across, values = across, down, values.T
    scores[np.ix_(_positions(down, mirnas, table), _positions(across, diseases, table))] = values


def _fill_from_rows(scores: Floats, table: Table, data: Dataset, column: int) -> None:
    if (disease := table.find("disease")) is None:
        raise InputError(f'{table.name} has no column "disease". {table.describe_columns()}')
    sides = (
        (table.cells(table.require_mirnas()), Labels.mirnas(data)),
        (table.cells(disease), Labels.diseases(data)),
    )
    places = [
        {name: _find(name, labels, table) for name in dict.fromkeys(names)}
        for names, labels in sides
    ]
    seen: dict[tuple[str, str], int] = {}
    for index, pair in enumerate(zip(sides[0][0], sides[1][0], strict=True)):
        cells = [(i, j) for i in places[0][pair[0]] for j in places[1][pair[1]]]
        turn = seen[pair] = seen.get(pair, -1) + 1
        if turn >= len(cells):
            raise InputError(f"{table.where(index)}: {pair[0]} and {pair[1]} have a score already.")
        scores[cells[turn]] = _score(table.rows[index][column], table, index)


def _positions(names: list[str], labels: Labels, table: Table) -> list[int]:
    """A label that a benchmark has twice takes its positions in turn."""
    free = {name: list(_find(name, labels, table)) for name in dict.fromkeys(names)}
    try:
        return [free[name].pop(0) for name in names]
    except IndexError:
        raise InputError(f"{table.name} repeats a {labels.kind}. Give each once.") from None


def _find(name: str, labels: Labels, table: Table) -> list[int]:
    if not (found := labels.find(name)):
        raise InputError(
            f'{table.name}: the split has no {labels.kind} "{name}". Use its own labels.'
        )
    return found


def _score(cell: str, table: Table, row: int) -> float:
    if cell.strip().upper() in ("", "NA", "NAN"):
        return np.nan
    if (value := as_number(cell)) is None:
        raise InputError(f'{table.where(row)}: "{cell}" is not a number.')
    return value
