"""The names that go with an unlabelled matrix, or with a list of numbered pairs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mirlink.errors import InputError
from mirlink.loading.inputs import Input
from mirlink.tables.headers import KNOWN_HEADERS, header_key
from mirlink.tables.kinds import as_number
from mirlink.tables.layout import Layout
from mirlink.tables.table import Grid, Table

_HEADER = re.compile(r"(mi(cro)?rna|mir|disease|dis|)s?(name|list|id|term|)s?|v1|0")


@dataclass(frozen=True)
class NameFile:
    """Names in the order of their file."""

    file: str
    names: list[str]
    numbers: list[int] | None
    """The number that stands beside each name, if the file has any."""
    notes: tuple[str, ...]

    def in_order(self) -> list[str]:
        """As a matrix's rows: by their numbers, where those count the rows."""
        if self.numbers and is_counting(sorted(self.numbers)):
            return [name for _, name in sorted(zip(self.numbers, self.names, strict=True))]
        return self.names

    def by_number(self, first: int) -> dict[int, str]:
        numbers = self.numbers or range(first, first + len(self.names))
        return dict(zip(numbers, self.names, strict=True))

    def __str__(self) -> str:
        return f'{self.file} has {len(self.names):,} names, starting with "{self.names[0]}"'


def is_counting(numbers: Sequence[int]) -> bool:
    """Whether these are 0, 1, 2... or 1, 2, 3..."""
    return numbers[0] in (0, 1) and all(n == numbers[0] + i for i, n in enumerate(numbers))


def whole_numbers(cells: Sequence[str]) -> list[int] | None:
    """The cells as whole numbers, if all are. Programs also write 179 as 1.79E+02."""
    numbers = {}
    for cell in dict.fromkeys(cells):
        if (number := as_number(cell)) is None or not number.is_integer():
            return None
        numbers[cell] = int(number)
    return [numbers[cell] for cell in cells]


def read_name_file(given: Input, kind: str) -> NameFile:
    """`kind` is "mirna" or "disease"."""
    hints = {"separators": _disease_separators} if kind == "disease" else {}
    grid, notes = given.read(is_wanted=bool, **hints)
    if not isinstance(grid, Grid):
        raise InputError(f"{given.name} holds numbers. Give `{kind}_names` one name a row.")
    table = _as_table(grid)
    numbered = {i: found for i in range(table.width) if (found := whole_numbers(table.cells(i)))}
    column = table.find(kind)
    if column is None or column in numbered:
        column = next((i for i in range(table.width) if i not in numbered), 0)
    if "" in (names := table.cells(column)):
        raise InputError(f"{table.where(names.index(''))}: the name is missing. Add it.")
    numbers = next((numbered[i] for i in reversed(numbered) if i < column), None)
    numbers = numbers or (numbered.get(1) if table.width == 2 and column == 0 else None)
    if numbers and len(set(numbers)) < len(numbers):
        raise InputError(f"{table.name} gives one number to two names. Correct it.")
    return NameFile(given.name, names, numbers, (*notes, *table.notes))


def _as_table(grid: Grid) -> Table:
    if len(grid.rows) == 1:  # names on one line
        rows = [[cell] for cell in grid.rows[0] if cell.strip()]
        return Table(grid.upload.name, [], rows, grid.numbers * len(rows))
    if grid.upload.rows is not None:  # a Python list has no title
        return grid.table(layout=Layout(0, grid.upload.is_headed))
    keys = {header_key(cell) for row in grid.rows[:1] for cell in row}
    if len(keys) == 1 and _HEADER.fullmatch(keys.pop()):
        return grid.table(layout=Layout(0, True))
    table = grid.table(KNOWN_HEADERS - {"cancer"})
    if grid.separator == "," and not table.header and len(set(map(len, grid.rows[-500:]))) > 1:
        raise InputError(f"{table.name}: put quotation marks around the names that hold a comma.")
    return table


def _disease_separators(text: str) -> str:
    """Disease names hold commas, so one separates columns only beside a number or a header."""
    lines = [line for line in text[:100_000].splitlines()[:50] if line.strip()]
    numbered = sum(bool(re.search(r'^\s*"?\d+"?\s*,|,\s*\d+\s*$', line)) for line in lines)
    is_headed = any(
        "," in line and _HEADER.fullmatch(header_key(cell)) and not line.startswith("Disease, ")
        for line in lines[:1]
        for cell in line.split(",")
    )
    return "\t;," if is_headed or 2 * numbered > len(lines) else "\t;"
