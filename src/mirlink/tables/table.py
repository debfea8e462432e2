"""The one reader of users' tables and lists: finds the header, and the columns by their meaning."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from mirlink.errors import InputError
from mirlink.names.mirna import looks_like_mirna
from mirlink.names.resolution import tidy
from mirlink.storage.files import PathLike
from mirlink.tables import grid
from mirlink.tables.headers import (
    HEADERS,
    KNOWN_HEADERS,
    as_number,
    extent,
    find_start,
    header_key,
    is_header,
    lacks_row_names,
)

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_LIST_ROWS = 500_000


@dataclass(frozen=True)
class Upload:
    """A file's bytes, with the name to use in messages."""

    name: str
    content: bytes
    limit: int = grid.MAX_BYTES

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


TableSource: TypeAlias = "PathLike | Upload | DataFrame | Sequence[str]"


@dataclass(frozen=True)
class Table:
    """Rows of equal width, as text and unchanged. `header` is empty if the file has none."""

    name: str
    header: list[str]
    rows: list[list[str]]
    numbers: list[int]  # each row's number in the file
    decimal_comma: bool = False

    @property
    def width(self) -> int:
        return len(self.header or self.rows[0])

    def cells(self, column: int) -> list[str]:
        return [tidy(row[column]) for row in self.rows]

    def where(self, row: int) -> str:
        return f"{self.name}, row {self.numbers[row]}"

    def find(self, meaning: str, chosen: str | None = None) -> int | None:
        """The column with a meaning, or the one that the user chose by header or number."""
        keys = [header_key(header) for header in self.header]
        if chosen is None:
            key = next((key for key in HEADERS[meaning] if key in keys), None)
            if key and keys.count(key) > 1:
                raise InputError(f'{self.name} has two columns called "{key}". Rename one.')
            return keys.index(key) if key else None
        if header_key(chosen) in keys:
            return keys.index(header_key(chosen))
        if chosen.isdecimal() and 1 <= int(chosen) <= self.width:
            return int(chosen) - 1
        raise InputError(f'{self.name} has no column "{chosen}". {self.describe_columns()}')

    def find_mirnas(self, chosen: str | None = None) -> int | None:
        """The column of miRNA names: as chosen, or by its header, or by what it holds."""
        if self.width == 1:
            return 0
        if (column := self.find("mirna", chosen)) is not None:
            return column
        sample = self.rows[:: len(self.rows) // 200 + 1]
        counts = [
            sum(looks_like_mirna(row[i]) for row in sample) for i in range(min(self.width, 50))
        ]
        return counts.index(max(counts)) if max(counts) else self.find("name")

    def require_mirnas(self, chosen: str | None = None) -> int:
        if (column := self.find_mirnas(chosen)) is None:
            raise InputError(
                f'{self.name}: no column holds miRNA names. Head it "mirna", or name it with '
                f"--column (for --data: --mirna-column). {self.describe_columns()}"
            )
        return column

    def describe_columns(self) -> str:
        shown = ", ".join(f'"{cell[:30]}"' for cell in (self.header or self.rows[0])[:12])
        return f"Its {'columns are' if self.header else 'first row is'}: {shown}."


def as_upload(source: TableSource) -> Upload:
    """The bytes of a file, a DataFrame or a list of names."""
    if isinstance(source, Upload):
        return source
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                return Upload(Path(source).name, file.read(grid.MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f'Cannot read "{source}": {error.strerror}.') from error
    if isinstance(source, Sequence):
        return Upload("the list", "\n".join(source).encode())
    labelled = source.index.dtype.kind not in "iu"
    return Upload("the table", source.to_csv(sep="\t", index=labelled).encode())


def read_table(source: TableSource, headers: Iterable[str | None] = ()) -> Table:
    """Read a table as people save it. `headers` are further ones that the user has named."""
    known = KNOWN_HEADERS | {header_key(header) for header in headers if header}
    return _read(as_upload(source), "\t;,", known)


def read_mirna_table(source: TableSource, column: str | None = None) -> tuple[Table, int]:
    """A table or list of miRNAs, and the column of their names."""
    table = read_table(source, [column])
    if not table.header:
        typed = [
            name
            for row in table.rows
            for cell in row
            for name in re.split(r"[\s,;]+", cell)
            if name
        ]
        is_grid = len(table.rows) > 1 and table.width > 1 and all(map(all, table.rows))
        if len(typed) > len(table.rows) and not is_grid and all(map(looks_like_mirna, typed)):
            table = Table(table.name, [], [[name] for name in typed], [1] * len(typed))
    _check_rows(table)
    return table, table.require_mirnas(column)


def read_mirna_list(source: TableSource, column: str | None = None) -> list[str]:
    table, index = read_mirna_table(source, column)
    return [name for name in table.cells(index) if name]


def read_disease_list(source: TableSource) -> list[str]:
    """Disease names hold commas, so a comma separates columns only under a header that has one."""
    upload = as_upload(source)
    content = grid.unpack(upload.content, upload.name, upload.limit)
    lines = [] if grid.is_workbook(content) else grid.decode(content, upload.name).splitlines()[:20]
    headed = any(
        re.search(r",\S", line) and is_header(line.split(","), KNOWN_HEADERS) for line in lines
    )
    table = _read(upload, "\t;," if headed else "\t;", KNOWN_HEADERS - {"cancer"})
    _check_rows(table)
    column = 0 if table.width == 1 else table.find("disease")
    if column is None and (column := table.find("name")) is None:
        raise InputError(
            f'{table.name}: head the column of names "disease". {table.describe_columns()}'
        )
    return [name for name in table.cells(column) if name]


def _read(upload: Upload, separators: str, known_headers: set[str]) -> Table:
    cells, separator = _rows(upload, separators)
    numbered = [(number, row) for number, row in enumerate(cells, 1) if any(map(tidy, row))]
    if not numbered:
        raise InputError(f"{upload.name} is empty.")
    rows = [row for _, row in numbered]
    start, headed = find_start(rows, known_headers)
    header, body = rows[start] if headed else [], rows[start + headed :]
    numbers = [number for number, _ in numbered[start + headed :]]
    if not body:
        raise InputError(f"{upload.name} has a header and no rows.")
    if lacks_row_names(header, body):
        header = ["", *header]
    width = max(map(extent, (header, *body)))
    if header and width > len(header):
        row = next(index for index, row in enumerate(body) if extent(row) > len(header))
        raise InputError(
            f"{upload.name}, row {numbers[row]}: {extent(body[row])} cells under a header of "
            f'{len(header)}. Put quotation marks around a cell that holds "{separator}".'
        )
    margin = next(
        i for i in range(width) if any(row[i : i + 1] not in ([], [""]) for row in (header, *body))
    )
    body = [
        row if len(row) == width and not margin else (row + [""] * width)[margin:width]
        for row in body
    ]
    table = Table(upload.name, header[margin:width], body, numbers)
    numeric = (cell for row in body[:200] for cell in row[:50] if "," in cell)
    return replace(
        table, decimal_comma=separator == ";" and any(as_number(cell) for cell in numeric)
    )


def _rows(upload: Upload, separators: str) -> tuple[list[list[str]], str]:
    content = grid.unpack(upload.content, upload.name, upload.limit)
    if grid.is_workbook(content):
        return grid.workbook_rows(content, upload.name, upload.limit), ""
    text = grid.decode(content, upload.name)
    text = re.sub(r"\Asep=.(?=\r?\n)", "", text)  # Excel's hint
    separator = grid.separator_of(text, separators)
    return grid.text_rows(text, separator, upload.name), separator


def _check_rows(table: Table) -> None:
    if len(table.rows) > MAX_LIST_ROWS:
        raise InputError(
            f"{table.name} is over the limit of {MAX_LIST_ROWS:,} rows. Use a part of it."
        )
