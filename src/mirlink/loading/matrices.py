"""A user's matrix of numbers, with whichever labels it has."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from mirlink.arrays import Array, Bools
from mirlink.data.dataset import check_size
from mirlink.errors import InputError
from mirlink.loading.name_files import is_counting, whole_numbers
from mirlink.names.resolution import tidy
from mirlink.tables.kinds import as_number
from mirlink.tables.layout import Layout
from mirlink.tables.table import Grid, Table, with_known_headers

_TRUE = "true t yes y positive pos + associated known".split()
_FALSE = "false f no n negative neg - unassociated unknown".split()
_TRUTH = dict.fromkeys(_TRUE, True) | dict.fromkeys([*_FALSE, "not associated", ""], False)


def truth(cell: str) -> bool | None:
    number = as_number(cell)
    return number == 1 if number in (0, 1) else _TRUTH.get(tidy(cell).lower())


@dataclass(frozen=True)
class Matrix:
    """A side that has no labels, or only counts its rows, has None."""

    name: str
    values: Array
    rows: list[str] | None = None
    columns: list[str] | None = None
    table: Table | None = field(default=None, repr=False)
    """The cells that it was read from."""

    @classmethod
    def of_array(cls, name: str, values: Array) -> "Matrix":
        if values.ndim != 2 or not values.size:
            raise InputError(f"{name} has the shape {values.shape}. Give rows and columns.")
        check_size(name, *values.shape)
        return cls(name, values)

    @classmethod
    def of_table(cls, table: Table) -> "Matrix":
        """Cells that are no numbers become NaN, for `require` to find."""
        table = _labels_first(table)
        first = table.cells(0)
        is_labelled = (table.header and not table.header[0].strip()) or not holds(table, 0, _value)
        start = int(bool(is_labelled) or (len(first) > 2 and _only_counts(first)))
        check_size(table.name, len(table.rows), table.width - start)
        rows, columns = first[: len(first) * start], [tidy(cell) for cell in table.header[start:]]
        if "" in rows or "" in columns:
            place = (
                table.where(rows.index(""))
                if "" in rows
                else f"{table.name}, column {columns.index('') + start + 1}"
            )
            raise InputError(f"{place}: the label is missing. Add it, or delete the values.")
        _refuse_footnotes(table, start)
        # Without labels, nothing shows that a short row was meant to end in zeros.
        read = _value if rows or columns else lambda cell: _value(cell) if cell.strip() else None
        values = np.empty((len(table.rows), table.width - start), np.float32)
        for index, row in enumerate(table.rows):
            values[index] = _numbers(row[start:], read)
        labels = [side if side and not _only_counts(side) else None for side in (rows, columns)]
        return cls(table.name, values, labels[0], labels[1], table)

    def require(self, is_right: Bools, wanted: str) -> None:
        """Refuse the first value that is not right, saying where it is."""
        if is_right.all():
            return
        row, column = divmod(int(is_right.argmin()), self.values.shape[1])
        place, cell = f"{self.name}, row {row + 1}, column {column + 1}", self.values[row, column]
        if table := self.table:
            column += table.width - self.values.shape[1]
            place, cell = f"{table.where(row)}, {table.label(column)}", table.rows[row][column]
        raise InputError(f'{place}: "{cell}" is not {wanted}')


def table_of(grid: Grid, chosen: Sequence[str | None] = ()) -> Table:
    """As any table, but a first row that only counts the columns is a header, as pandas writes."""
    first = grid.rows[0]
    numbers = first[1:] if as_number(first[0]) is None else first
    is_counted = len(numbers) > (3 if numbers is first else 1) and _only_counts(numbers)
    is_header = is_counted and (numbers is first or not first[0].strip() or len(numbers) > 2)
    return grid.table(with_known_headers(chosen), Layout(0, True) if is_header else None)


def holds(table: Table, column: int, reader: Callable[[str], object]) -> bool:
    """Whether the reader takes most of a column's cells: a stray one decides nothing."""
    cells = [row[column] for row in table.rows[:200]]
    return 2 * sum(reader(cell) is not None for cell in cells) > len(cells)


def _labels_first(table: Table) -> Table:
    """The labels' column is the one of words under an empty header, wherever it stands."""
    blank = [column for column, header in enumerate(table.header) if not header.strip()]
    if len(blank) != 1 or not blank[0] or holds(table, blank[0], _value):
        return table
    return table.only([*blank, *(column for column in range(table.width) if column != blank[0])])


def _refuse_footnotes(table: Table, start: int) -> None:
    """In a matrix that writes out its zeros, a label with no values is a stray line."""
    if any("0" in row for row in table.rows):
        for index, row in enumerate(table.rows):
            if not any(islice(row, start, None)):
                raise InputError(
                    f'{table.where(index)}: "{row[0][:60]}" has no values. Add them, or delete it.'
                )


def _only_counts(labels: Sequence[str]) -> bool:
    """R heads unnamed columns V1, V2 or X1, X2."""
    numbers = whole_numbers([re.sub("^[VX]", "", label) for label in labels])
    return numbers is not None and is_counting(numbers)


def _value(cell: str) -> float | None:
    return truth(cell) if (number := as_number(cell)) is None else number


def _numbers(cells: list[str], read: Callable[[str], float | None]) -> Array:
    with suppress(ValueError):
        return np.array(cells, float)
    meaning = {cell: read(cell) for cell in set(cells)}
    return np.array([meaning[cell] for cell in cells], float)
