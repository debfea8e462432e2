"""Tell a table's titles, header and data apart, by how a row differs from the columns below it."""

import re
from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from mirlink.tables.headers import HEADERS, KNOWN_HEADERS, header_key
from mirlink.tables.kinds import Kind, column_kind, is_mirna, kind_of
from mirlink.tables.upload import Rows

_TOP_ROWS, _SAMPLE_ROWS, _SAMPLE_COLUMNS = 50, 60, 50


class Layout(NamedTuple):
    start: int
    """The first row below any titles."""
    is_headed: bool


def is_remark(row: list[str]) -> bool:
    """GEO starts the lines that describe a series with `!` or `^`; Markdown fences code."""
    return bool(re.match(r"[!^][A-Za-z]|```", row[0]))


def find_layout(rows: Rows, headers: Set[str]) -> Layout:
    """Of the rows above the first miRNA, the header is the one with most signs of being it.

    `headers` are the keys that may name a column.
    """
    usual = Counter(map(extent, rows[:500][::-1])).most_common(1)[0][0]
    first = next((i for i, row in enumerate(rows[:500]) if not _is_title(row, usual)), 0)
    below = rows[first + 1 : first + 1 + _SAMPLE_ROWS]
    kinds = [
        column_kind(row[column] for row in below if column < len(row))
        for column in range(min(max(map(len, [rows[first], *below])), _SAMPLE_COLUMNS))
    ]
    # Words such as `known` and `cancer` are values too. These few are not.
    sure_headers = headers - (KNOWN_HEADERS - {*HEADERS["mirna"], "disease"})
    best, most = None, 0
    for index, row in enumerate(rows[: first + _TOP_ROWS]):
        cells = _aligned(row, rows[index + 1 : index + 5])[:_SAMPLE_COLUMNS]
        keys = set(map(header_key, cells))
        if _names_a_mirna(cells, kinds) and keys.isdisjoint(HEADERS["mirna"]):
            if extent(row) == 1 < usual:  # perhaps a title
                continue
            break
        signs = len(keys & sure_headers)
        if index >= first:
            signs = 2 * (signs + _words_over_numbers(cells, kinds))
        if index == first:
            has_numbers = Kind.NUMBER in map(kind_of, cells)
            signs += 2 * len(keys & (set(HEADERS["name"]) if has_numbers else headers))
            signs += usual > 1 and _is_unlike_data(cells, kinds, below)
        if signs > most:
            best, most = index, signs
    if best is not None:
        return Layout(best, True)
    return Layout(next((i for i in range(first) if _is_lone_name(rows[i][0])), first), False)


def lacks_row_names(header: list[str], body: Rows) -> bool:
    """R gives row names no header. A stray separator in each row differs only in the names."""
    if not header or any(len(row) != len(header) + 1 for row in body):
        return False
    return any(row[-1] for row in body) and (
        header_key(header[0]) not in HEADERS["mirna"] or any(is_mirna(row[1]) for row in body[:200])
    )


def extent(row: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return end


def _aligned(row: list[str], below: Rows) -> list[str]:
    return ["", *row] if len(row) > 1 and below and lacks_row_names(row, below) else row


def _is_title(row: list[str], usual_extent: int) -> bool:
    if re.match("#[ #]", row[0]):  # a comment, unless it is a header such as `# miRNA`
        return extent(row) != usual_extent or usual_extent == 1 or len(row[0].split()) > 3
    filled = sum(bool(cell.strip()) for cell in row)
    is_lone = filled == 1 < usual_extent and (bool(row[0].strip()) or usual_extent > 2)
    return is_lone or (2 * extent(row) < usual_extent and not is_mirna(row[0]))


def _is_lone_name(cell: str) -> bool:
    return is_mirna(cell) and len(cell.split()) == 1 and not cell.startswith("#")


def _names_a_mirna(cells: list[str], kinds: list[Kind]) -> bool:
    """A name above numbers heads their column. Anywhere else, it makes its row data."""
    return any(
        is_mirna(cell) and kind is not Kind.NUMBER for cell, kind in zip(cells, kinds, strict=False)
    )


def _words_over_numbers(cells: list[str], kinds: list[Kind]) -> int:
    """Less the numbers over numbers: a row of data may have a word for one missing value."""
    over = Counter(
        kind_of(cell) for cell, kind in zip(cells, kinds, strict=False) if kind is Kind.NUMBER
    )
    return max(0, over[Kind.WORDS] + over[Kind.MIRNA] - over[Kind.NUMBER])


def _is_unlike_data(cells: list[str], kinds: list[Kind], below: Rows) -> bool:
    """Whether a first row with no familiar header is one all the same."""
    if not cells[0].strip() and kinds[0] in (Kind.MIRNA, Kind.WORDS):
        return all(row[0].strip() for row in below)  # a matrix's corner
    over_names = [cell for cell, kind in zip(cells, kinds, strict=False) if kind is Kind.MIRNA]
    recurs = any(
        cell.strip() and row[column : column + 1] == [cell]
        for column, cell in enumerate(cells)
        for row in below
    )
    if recurs or not over_names or any(re.search(r"[-_ ]\d|^\w{1,4}\d+$", c) for c in over_names):
        return False  # a mistyped name, or a control such as U6
    return Kind.NUMBER not in map(kind_of, cells) or any(
        re.search(r"(?i)mir|rna|name|id\b", cell) for cell in over_names
    )
