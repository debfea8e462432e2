"""A table of results with its provenance. It needs pandas only when asked for a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from mirlink.arrays import Array
from mirlink.storage.files import PathLike

if TYPE_CHECKING:
    from pandas import DataFrame

Column: TypeAlias = Sequence[Any] | Array

_BLOCK_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Coded:
    """A long column of few distinct texts, as positions in a list of them."""

    texts: Sequence[str | None]
    codes: Array

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice) -> Array:
        return np.array(self.texts, object)[self.codes[rows]]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Named columns of equal length. A missing value is None, or NaN in an array."""

    columns: Mapping[str, Column | Coded]
    provenance: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    """What a reader should know, in sentences."""
    shown: Sequence[str] = ()
    """The columns of the printed table, if not all."""
    own_header: Sequence[str] = ()
    """The first columns' headers as a user wrote them, which may be empty or repeated."""
    decimal_comma: bool = False
    """Whether the numbers in those columns have one."""

    @staticmethod
    def columns_of(
        rows: Sequence[Mapping[str, Any]], names: Iterable[str] = ()
    ) -> dict[str, list[Any]]:
        """Turn rows into columns. `names` come first, and are there even with no rows."""
        every = dict.fromkeys([*names, *(name for row in rows for name in row)])
        return {name: [row.get(name) for row in rows] for name in every}

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> list[Any]:
        return _plain(self.columns[name][:])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for block in self.blocks():
            yield from (
                dict(zip(self.columns, row, strict=True)) for row in zip(*block, strict=True)
            )

    def __repr__(self) -> str:
        from mirlink.results.formats import aligned

        return aligned(self, limit=60)

    def __str__(self) -> str:
        from mirlink.results.formats import aligned

        return aligned(self)

    @property
    def header(self) -> list[str]:
        return [*self.own_header, *list(self.columns)[len(self.own_header) :]]

    def metadata(self) -> dict[str, Any]:
        """What JSON holds beside the rows."""
        return {"notes": list(self.notes), "provenance": self.provenance}

    def blocks(self) -> Iterator[list[list[Any]]]:
        """The columns as plain values, some rows at a time."""
        for start in range(0, len(self), _BLOCK_ROWS):
            yield [_plain(column[start : start + _BLOCK_ROWS]) for column in self.columns.values()]

    def to_pandas(self) -> "DataFrame":
        """The table, with the provenance in `attrs`."""
        import pandas as pd

        from mirlink.results.formats import own_number

        columns: dict[str, Any] = {name: column[:] for name, column in self.columns.items()}
        for name in list(columns)[: len(self.own_header)]:
            values = [
                None if cell in ("", "NA") else own_number(cell, self.decimal_comma)
                for cell in columns[name]
            ]
            if not any(isinstance(value, str) for value in values):
                columns[name] = values
        frame = pd.DataFrame(columns)
        frame.attrs = {"provenance": dict(self.provenance)}
        return frame

    def save(self, path: PathLike) -> None:
        """Write the table whole, in the format of the file's extension."""
        from mirlink.results.formats import save

        save(self, path)


def _plain(column: Column) -> list[Any]:
    if not isinstance(column, np.ndarray):
        return [None if value != value else value for value in column]
    if column.dtype.kind == "f" and (missing := np.isnan(column)).any():
        column = column.astype(object)
        column[missing] = None
    return column.tolist()  # type: ignore[no-any-return]
