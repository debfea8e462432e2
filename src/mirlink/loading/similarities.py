"""A user's own similarity matrices, aligned with a dataset's labels."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mirlink import measures
from mirlink.arrays import Axis, Floats, ratio
from mirlink.data.dataset import Dataset
from mirlink.data.lookup import Labels
from mirlink.errors import InputError
from mirlink.loading.inputs import Input
from mirlink.loading.matrices import Matrix, table_of
from mirlink.sources.access import Sources
from mirlink.storage.bundle import Bundle
from mirlink.tables.headers import header_key
from mirlink.tables.table import Grid

log = logging.getLogger(__name__)

_ROUNDING = 1e-4
_MOST_COMPARED, _FEWEST_PAIRS = 1_500, 30
# Published GIP kernels reach 0.96 and MISIM 0.54. Similarities from MeSH or genes stay below 0.3.
_DERIVED_CORRELATION = 0.45


def axis_of(view: str) -> Axis:
    if not re.fullmatch(r"(mirna|disease)_\w+", view):
        raise InputError(
            f'`similarity` has the name "{view}". Start it with "mirna_" or "disease_", as in '
            '"mirna_function", and use only letters, digits and underscores.'
        )
    return Axis.MIRNA if view.startswith("mirna") else Axis.DISEASE


def with_similarity(data: Dataset, view: str, given: Input, order: Sequence[str] | None) -> Dataset:
    """`order` labels a matrix that has no labels of its own."""

    def build(sources: Sources) -> Bundle:
        values, notes = _read(replace(data, sources=sources), view, given, order)
        facts = {"notes": notes, "is_derived": looks_derived(values, data, axis_of(view))}
        return Bundle(facts, {view: values})

    key = [data.digest, view, given.name, given.sha256, order]
    bundle = data.sources.cached("loading", "similarity", key, build)
    notes = bundle.facts["notes"]
    if bundle.facts["is_derived"]:
        notes = [*notes, f"{view} looks derived from the associations: figures with it may leak."]
        log.warning(
            "Warning: %s (%s) follows the full association matrix, as a GIP kernel or MISIM does, "
            "so it gives held-out pairs away. Leave it out, and let the model compute it from "
            "its training data.",
            view,
            given.name,
        )
    return replace(
        data,
        similarities={**data.similarities, **bundle.arrays},
        checksums={**data.checksums, f"{given.name} ({view})": given.sha256},
        notes=(*data.notes, *notes),
    )


def _read(
    data: Dataset, view: str, given: Input, order: Sequence[str] | None
) -> tuple[Floats, list[str]]:
    found, notes = given.read(is_wanted=bool)
    name = f"{given.name} ({view})"
    matrix = (
        Matrix.of_table(replace(table_of(found), name=name))
        if isinstance(found, Grid)
        else Matrix.of_array(name, found)
    )
    values = matrix.values.astype(np.float32)
    if values.shape[0] != values.shape[1]:
        raise InputError(
            f"{name} has {values.shape[0]:,} rows and {values.shape[1]:,} columns. A similarity is "
            "a square matrix."
        )
    matrix.require(
        (values >= -_ROUNDING) & (values <= 1 + _ROUNDING),
        "a number between 0 and 1. Correct it, or rescale the matrix.",
    )
    axis = axis_of(view)
    own = matrix.rows or matrix.columns
    if matrix.rows and matrix.columns and matrix.rows != matrix.columns:
        values = values[:, _column_order(name, matrix.rows, matrix.columns)]
    if not own and (order is None or len(order) != len(values)):
        count = f", but there are {len(order):,} names" if order else ""
        raise InputError(
            f"{name} has {len(values):,} rows without labels{count}. Put the labels in its first "
            f"row and column, or give them in order as `{axis.word}_names`."
        )
    labels = Labels.mirnas(data) if axis is Axis.MIRNA else Labels.diseases(data)
    aligned, gaps = _aligned(values.clip(0, 1), own or order or [], labels, data.keep_names, name)
    if np.abs(values - values.T).max() > _ROUNDING:
        gaps.append(f"{name} is not symmetric, and is used as it is. An empty cell counts as 0.")
    how = "by its labels" if own or not order else f'in the order that starts with "{order[0]}"'
    return aligned, [*notes, f"Read {view} from {given.name}, {how}.", *gaps]


def _column_order(name: str, rows: list[str], columns: list[str]) -> list[int]:
    """R turns the signs in a header into dots, so only letters and digits are compared."""
    row_keys, column_keys = (list(map(header_key, side)) for side in (rows, columns))
    if row_keys == column_keys:
        return list(range(len(rows)))
    position = {key: index for index, key in enumerate(column_keys)}
    if len(position) < len(columns) or set(row_keys) != set(position):
        odd = [label for label in rows if header_key(label) not in position]
        raise InputError(
            f"{name}: its rows and columns have different labels"
            + (f', such as "{odd[0]}"' if odd else "")
            + ". Give both the same, in the same order."
        )
    return [position[key] for key in row_keys]


def _aligned(
    values: Floats, given: Sequence[str], labels: Labels, keep_names: bool, name: str
) -> tuple[Floats, list[str]]:
    """Rows that mean one label are averaged, and a label with none is similar only to itself."""
    if list(given) == list(labels.labels):
        return values, []
    from scipy.sparse import csr_array

    links = [(position, row) for row, text in enumerate(given) for position in labels.find(text)]
    if keep_names:  # a locus that has its own row takes nothing from its twin's
        exact = {(at, row) for at, row in links if given[row].lower() == labels.labels[at].lower()}
        settled = {position for position, _ in exact}
        links = [link for link in links if link in exact or link[0] not in settled]
    if not links:
        raise InputError(
            f'{name}: none of its labels, such as "{given[0]}", is a {labels.kind} of the data, '
            f'such as "{labels.labels[0]}".'
        )
    positions, rows = np.array(links).T
    counts = np.bincount(positions, minlength=len(labels))
    shares = csr_array((1 / counts[positions], (positions, rows)), (len(labels), len(given)), "f4")
    aligned: Floats = np.ascontiguousarray((shares @ (shares @ values).T).T)
    np.fill_diagonal(aligned, np.where(counts, shares @ values.diagonal(), 1))
    kind, unused = labels.kind, np.setdiff1d(np.arange(len(given)), rows)
    gaps = {
        f"{kind}s that it lacks are similar only to themselves": [
            labels.labels[position] for position in np.flatnonzero(counts == 0).tolist()
        ],
        "labels that the data lacks are left out": [given[row] for row in unused],
        f"{kind}s with several rows get their mean": [
            labels.labels[position] for position in np.flatnonzero(counts > 1).tolist()
        ],
    }
    return aligned, [
        f'{name}: {what} ({len(found):,}, such as "{found[0]}").'
        for what, found in gaps.items()
        if found
    ]


def looks_derived(values: Floats, data: Dataset, axis: Axis) -> bool:
    """Whether a similarity follows the rows of the association matrix more than biology does."""
    profiles = data.known if axis is Axis.MIRNA else data.known.T
    chosen = np.flatnonzero(profiles.any(axis=1))
    chosen = chosen[:: len(chosen) // _MOST_COMPARED + 1]
    profiles, values = profiles[chosen], values[np.ix_(chosen, chosen)]
    compared = np.triu(values > 0, 1)  # a zero often means that nothing was computed
    if compared.sum() < _FEWEST_PAIRS:
        return False
    sizes = np.sqrt(profiles.sum(axis=1))
    kernels = (measures.gip(profiles), ratio(profiles @ profiles.T, np.outer(sizes, sizes)))
    given = values[compared]
    return any(
        np.ptp(given) and np.ptp(own) and np.corrcoef(given, own)[0, 1] > _DERIVED_CORRELATION
        for own in (kernel[compared] for kernel in kernels)
    )
