"""A user's own associations: a table of pairs, or a labelled 0/1 matrix."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mirlink.arrays import Bools
from mirlink.data.dataset import Dataset, check_size
from mirlink.data.evidence import Evidence
from mirlink.data.lookup import Labels
from mirlink.errors import InputError
from mirlink.loading.assembly import assemble, mark_unseen
from mirlink.names.mirna import looks_like_mirna
from mirlink.names.resolution import tidy
from mirlink.sources.access import Sources
from mirlink.sources.reports import Report
from mirlink.tables.headers import HEADERS, as_number, header_key
from mirlink.tables.table import Table, TableSource, read_table

_OPTIONAL = ("label", "pmid", "causal", "category", "description")
_TRUTH = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False, "": False}


def read_associations(
    source: TableSource,
    sources: Sources,
    *,
    keep_names: bool = False,
    mirna_column: str | None = None,
    disease_column: str | None = None,
) -> Dataset:
    table = read_table(source, [mirna_column, disease_column])
    if disease_column is None and _is_matrix(table):
        data = _from_matrix(table, sources, keep_names)
    else:
        data = _from_pairs(table, sources, keep_names, mirna_column, disease_column)
    if not len(data.evidence):
        raise InputError(f"{table.name} holds no association, so there is nothing to learn from.")
    return data


def _truth(cell: str) -> bool | None:
    number = as_number(cell)
    return number == 1 if number in (0, 1) else _TRUTH.get(tidy(cell).lower())


def _holds(table: Table, column: int, reader: Callable[[str], object]) -> bool:
    """Whether the reader takes most of a column's cells: a stray one decides nothing."""
    cells = [row[column] for row in table.rows[:200]]
    return 2 * sum(reader(cell) is not None for cell in cells) > len(cells)


def _is_matrix(table: Table) -> bool:
    """Beside its labels, a matrix has mostly columns of 0 and 1, or only columns of numbers."""
    if table.width == 1 or None not in (table.find("mirna"), table.find("disease")):
        return False
    columns = range(1, min(table.width, 50))
    n_marks = sum(_holds(table, column, _truth) for column in columns)
    return 2 * n_marks > len(columns) or all(_holds(table, one, as_number) for one in columns)


def _from_matrix(table: Table, sources: Sources, keep_names: bool) -> Dataset:
    if not table.header or set(table.cells(0)) == {"0", "1"}:
        raise InputError(
            f"{table.name} is a matrix without labels. Put the diseases in its first row and the "
            "miRNAs in its first column."
        )
    check_size(table.name, len(table.rows), table.width - 1)
    mirnas, diseases = table.cells(0), [tidy(cell) for cell in table.header[1:]]
    if "" in mirnas or "" in diseases:
        place = (
            table.where(mirnas.index(""))
            if "" in mirnas
            else f"{table.name}, column {diseases.index('') + 2}"
        )
        raise InputError(f"{place}: the label is missing. Add it, or delete the values.")
    known = _read_values(table)
    shares = [np.mean([looks_like_mirna(label) for label in side]) for side in (mirnas, diseases)]
    if shares[1] > shares[0] or (
        shares[0] == shares[1] and header_key(table.header[0]) in HEADERS["disease"]
    ):
        mirnas, diseases, known = diseases, mirnas, known.T
    rows, columns = np.nonzero(known)
    if keep_names:
        evidence = Evidence.of(rows, columns)
        return mark_unseen(
            Dataset(table.name, tuple(mirnas), tuple(diseases), evidence, sources, keep_names=True)
        )
    reports = [
        Report(mirnas[i], diseases[j]) for i, j in zip(rows.tolist(), columns.tolist(), strict=True)
    ]
    return assemble(
        table.name, reports, sources, keep_names=False, mirnas=mirnas, diseases=diseases
    )


def _read_values(table: Table) -> Bools:
    known = np.zeros((len(table.rows), table.width - 1), bool)
    for index, row in enumerate(table.rows):
        meaning = {cell: _truth(cell) for cell in set(row[1:])}
        if None in meaning.values():
            column = next(i for i in range(1, len(row)) if meaning[row[i]] is None)
            raise InputError(
                f'{table.where(index)}, column "{table.header[column]}": "{row[column]}" is not '
                "0 or 1. A matrix marks a known association with 1 and all else with 0."
            )
        known[index] = list(map(meaning.__getitem__, row[1:]))
    return known


def _from_pairs(
    table: Table,
    sources: Sources,
    keep_names: bool,
    mirna_column: str | None,
    disease_column: str | None,
) -> Dataset:
    mirna = table.require_mirnas(mirna_column)
    disease = table.find("disease", disease_column)
    if disease is None:
        disease = _guess_disease_column(table, mirna)
    if mirna == disease:
        raise InputError(
            f"{table.name} needs two columns, for miRNAs and for diseases. "
            f"{table.describe_columns()}"
        )
    mirnas, diseases = table.cells(mirna), table.cells(disease)
    for kind, names in (("miRNA", mirnas), ("disease", diseases)):
        if "" in names:
            raise InputError(
                f"{table.where(names.index(''))}: the {kind} is missing. Add it, or delete the row."
            )
    check_size(table.name, len(set(mirnas)), len(set(diseases)))

    def optional(meaning: str) -> list[str]:
        column = table.find(meaning)
        return [""] * len(table.rows) if column is None else table.cells(column)

    columns = zip(*map(optional, _OPTIONAL), strict=True)
    is_labelled = any(_truth(cell) for cell in set(optional("label")))
    reports = [
        Report(mirnas[row], diseases[row], pmid, _causal(causal), category, description)
        for row, (label, pmids, causal, category, description) in enumerate(columns)
        if _is_positive(label, is_labelled, table, row)
        for pmid in _pmids(pmids, table, row)
    ]
    return assemble(
        table.name, reports, sources, keep_names=keep_names, mirnas=mirnas, diseases=diseases
    )


def _guess_disease_column(table: Table, mirna: int) -> int:
    """Without a telling header, take the only other column of words.

    An unexplained column of 0 and 1 may be labels, or a matrix's disease: then nothing is guessed.
    """
    others = set(range(table.width)) - {mirna, *map(table.find, _OPTIONAL)}
    marks = [one for one in others if any(table.cells(one)) and _holds(table, one, _truth)]
    words = [one for one in others if any(table.cells(one)) and not _holds(table, one, as_number)]
    unheaded_extras = not table.header and table.width > 2
    if len(words) != 1 or marks or unheaded_extras:
        raise InputError(
            f'{table.name}: cannot tell which column holds the diseases. Add a header "disease", '
            f"or name it with --disease-column. {table.describe_columns()}"
        )
    return words[0]


def _is_positive(label: str, is_labelled: bool, table: Table, row: int) -> bool:
    truth = _truth(label)
    if truth is None and is_labelled:
        raise InputError(f'{table.where(row)}: the label "{label}" is not 0 or 1. Correct it.')
    return truth is not False or not (label or is_labelled)


def _causal(cell: str) -> int:
    truth = _truth(cell) if cell else None
    return -1 if truth is None else int(truth)


def _pmids(cell: str, table: Table, row: int) -> list[int]:
    if not re.search(r"\d", cell):
        return [0]
    listed = re.split(r"[;,|\s]+", re.sub(r"(?i)pmid:?\s*|[.,]0+$", "", cell))
    if not all(re.fullmatch(r"\d{4,9}", one) for one in listed):
        raise InputError(
            f'{table.where(row)}: "{cell}" is no PMID. Give its digits alone, or nothing.'
        )
    return [int(one) for one in listed]


def with_added(data: Dataset, added: Dataset) -> Dataset:
    """`data` with a user's further pairs on top. Names that it lacks become new labels."""
    positions, fresh = [], []
    for labels, names in (
        (Labels.mirnas(data), added.mirnas),
        (Labels.diseases(data), added.diseases),
    ):
        new = [name for name in names if not labels.find(name)]
        fresh.append(new)
        after = {name: len(labels) + index for index, name in enumerate(new)}
        positions.append(
            np.array([after[name] if name in after else labels.find(name)[0] for name in names])
        )
    evidence = replace(
        added.evidence,
        mirna=positions[0][added.evidence.mirna],
        disease=positions[1][added.evidence.disease],
    )
    joined = replace(
        data.extended(*fresh),  # type: ignore[arg-type]
        name=f"{data.name} + {added.name}",
        evidence=data.evidence.followed_by(evidence),
        checksums={**data.checksums, **added.checksums},
        notes=(*data.notes, *(f"{added.name}: {note}" for note in added.notes)),
    )
    return mark_unseen(joined)
