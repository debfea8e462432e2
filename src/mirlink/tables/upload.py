"""Whatever a user hands over as a table: a file, standard input, a DataFrame or any iterable."""

import functools
import hashlib
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from mirlink.errors import InputError
from mirlink.results.cells import TypedCell
from mirlink.storage.files import PathLike

MAX_BYTES = 200_000_000
MAX_CELLS = 40_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 50_000
STANDARD_INPUT = "-"

Rows: TypeAlias = list[list[str]]


@dataclass(frozen=True)
class Upload:
    """A table's bytes, with the name to use in messages and the limits that apply to it."""

    name: str
    content: bytes = field(repr=False)
    limit: int = MAX_BYTES
    """The most bytes, unpacked."""
    max_cells: int = MAX_CELLS
    max_rows: int = MAX_ROWS
    rows: Rows | None = field(default=None, repr=False)
    """The cells of a Python object, which need no parsing."""
    is_headed: bool = False
    """Whether the first of `rows` is known to be the header."""

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def check(self, *, size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
        """Refuse what is past a limit."""
        for count, most, limit in (
            (size, self.limit, f"{self.limit / 1e6:g} MB, unpacked"),
            (rows, self.max_rows, f"{self.max_rows:,} rows"),
            (columns, MAX_COLUMNS, f"{MAX_COLUMNS:,} columns"),
            (max(cells, rows * columns), self.max_cells, f"{self.max_cells:,} cells"),
        ):
            if count > most:
                raise InputError(f"{self.name} is over the limit of {limit}. Use a part of it.")


TableSource: TypeAlias = PathLike | Upload | Iterable[Any]


def as_upload(source: TableSource) -> Upload:
    """Read a source once: standard input and generators cannot be read again."""
    if isinstance(source, Upload):
        return source
    if isinstance(source, str | os.PathLike):
        return _from_path(source)
    if isinstance(source, bytes):
        return Upload("the table", source)
    if hasattr(source, "read"):
        content = source.read(MAX_BYTES + 1)
        return Upload("the file", content.encode() if isinstance(content, str) else content)
    if hasattr(source, "iloc"):
        return _from_pandas(source)
    if not isinstance(source, Iterable):
        raise InputError(f"{source!r} is no table. Give a file, a DataFrame or a list of names.")
    return _from_iterable(source.items() if isinstance(source, Mapping) else source)


def typed_rows(rows: Iterable[Iterable[Any]]) -> Rows:
    """Python values as cells. Equal values share one cell, since tables repeat them."""
    cell = functools.lru_cache(maxsize=4096, typed=True)(_typed_cell)
    return [
        [cell(str(value) if type(value).__hash__ is None else value) for value in row]
        for row in rows
    ]


def _typed_cell(value: Any) -> str:
    if hasattr(value, "dtype"):  # a NumPy scalar
        value = value.item()
    if value is None or type(value).__name__ == "NAType" or value != value or value == "":
        return ""
    if isinstance(value, bytes):
        return TypedCell(value.decode(errors="replace"))
    is_held = isinstance(value, int | float | date | time | timedelta)
    return TypedCell(value if is_held else str(value))


def _from_path(path: PathLike) -> Upload:
    if path == STANDARD_INPUT:
        return Upload("standard input", sys.stdin.buffer.read(MAX_BYTES + 1))
    try:
        with Path(path).expanduser().open("rb") as file:
            return Upload(Path(path).name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}.') from error


def _from_pandas(source: Any) -> Upload:
    frame = source.to_frame(source.name or "value") if source.ndim == 1 else source
    is_headed = frame.columns.dtype.kind not in "iu"
    header = [
        " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        for label in frame.columns
    ]
    if frame.index.dtype.kind not in "iu":
        header = [*(str(name or "") for name in frame.index.names), *header]
        frame = frame.set_axis(range(frame.shape[1]), axis=1).reset_index(allow_duplicates=True)
    rows = typed_rows(frame.itertuples(index=False, name=None))
    return _of_rows("the table", [header, *rows] if is_headed else rows, is_headed)


def _from_iterable(source: Iterable[Any]) -> Upload:
    items = list(islice(source, MAX_ROWS + 1))
    Upload("the list", b"").check(rows=len(items))
    if isinstance(source, set | frozenset):
        items.sort(key=str)
    if items and all(isinstance(item, Mapping) for item in items):
        header = list(dict.fromkeys(key for item in items for key in item))
        rows = typed_rows(map(item.get, header) for item in items)
        return _of_rows("the table", [list(map(str, header)), *rows], is_headed=True)
    return _of_rows("the list", typed_rows(item if _is_row(item) else [item] for item in items))


def _is_row(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes)


def _of_rows(name: str, rows: Rows, is_headed: bool = False) -> Upload:
    content = "\n".join(map("\t".join, rows)).encode(errors="replace")
    return Upload(name, content, rows=rows, is_headed=is_headed)
