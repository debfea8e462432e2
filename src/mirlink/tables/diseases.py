"""A user's list of diseases."""

import re
from dataclasses import replace

from mirlink.errors import InputError
from mirlink.tables.headers import HEADERS, KNOWN_HEADERS, header_key
from mirlink.tables.mirnas import MAX_LIST_ROWS, NameList
from mirlink.tables.table import read_grid, with_known_headers
from mirlink.tables.upload import Rows, TableSource, as_upload


def read_diseases(
    source: TableSource, column: str | int | None = None, sheet: str | int | None = None
) -> NameList:
    """The names of a list, or of a table's column of diseases."""
    upload = replace(as_upload(source), max_rows=MAX_LIST_ROWS)
    grid = read_grid(upload, sheet, _heads_diseases, _separators)
    table = grid.table(with_known_headers([column]) - {"cancer"})
    index = 0 if table.width == 1 else table.find("disease", column)
    if index is None and (index := table.find("name")) is None:
        raise InputError(
            f'{table.name}: head the column of names "disease". {table.describe_columns()}'
        )
    chosen = [f"{table.name}: the names are in {table.label(index)}."] * (table.width > 1)
    return NameList([name for name in table.cells(index) if name], [*table.notes, *chosen])


def _heads_diseases(rows: Rows) -> bool:
    return any(header_key(cell) in HEADERS["disease"] for row in rows[:20] for cell in row[:50])


def _separators(text: str) -> str:
    """Disease names hold commas, so a comma separates columns only under a header that has one."""
    is_headed = any(
        re.search(r",\S", line) and not KNOWN_HEADERS.isdisjoint(map(header_key, line.split(",")))
        for line in text[:100_000].splitlines()[:20]
    )
    return "\t;," if is_headed else "\t;"
