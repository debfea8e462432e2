"""A table of results with its provenance. It needs pandas only when asked for a DataFrame."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mirlink.results.columns import Coded, Columns, Format
from mirlink.results.display import aligned, notebook_html
from mirlink.results.formats import encoded, format_of
from mirlink.storage.files import PathLike, write_whole

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Coded", "Format", "Result"]

_PREVIEW_ROWS = 60


@dataclass(frozen=True, eq=False, repr=False)
class Result(Columns):
    """A table with its `notes` and `provenance`. Index it for a column; iterate it for rows."""

    def __repr__(self) -> str:
        return aligned(self, _PREVIEW_ROWS)

    def _repr_html_(self) -> str:
        return notebook_html(self, _PREVIEW_ROWS)

    def __str__(self) -> str:
        return aligned(self)

    def to_pandas(self) -> "DataFrame":
        """The table, with the provenance in `attrs`."""
        import pandas as pd

        columns: dict[str, Any] = {name: column[:] for name, column in self.columns.items()}
        for name, own in self.own_values().items():
            values = [None if value in ("", "NA") else value for value in own]
            is_text = any(isinstance(value, str) for value in values)
            columns[name] = list(map(str, columns[name])) if is_text else values
        frame = pd.DataFrame(columns)
        frame.attrs = {"provenance": dict(self.provenance)}
        return frame

    def save(self, path: PathLike) -> None:
        """Write the table whole, in the format of the file's extension."""
        write_whole(path, encoded(self, format_of(path, type(self))))
