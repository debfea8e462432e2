"""What a user gives as data, names or a similarity: a table, an array, or a file of arrays."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mirlink.arrays import Array
from mirlink.errors import InputError
from mirlink.storage.files import split_part
from mirlink.tables.table import Grid, read_grid
from mirlink.tables.upload import TableSource, Upload, as_upload

_NPY, _MAT, _ZIP = b"\x93NUMPY", b"MATLAB ", b"PK\x03\x04"


@dataclass(frozen=True)
class Input:
    """Its bytes are read and can be hashed, but nothing is parsed yet."""

    upload: Upload
    part: str | None = None
    """A workbook's sheet, or one of a file's arrays."""

    @classmethod
    def of(cls, source: "TableSource | Input") -> "Input":
        if isinstance(source, Input):
            return source
        if isinstance(source, str | os.PathLike):
            path, part = split_part(source)
            return cls(as_upload(path), part)
        if hasattr(source, "toarray"):
            return cls(_saved(_dense(source, Upload("the array", b""))))
        is_array = hasattr(source, "__array__") and not hasattr(source, "iloc")
        if is_array and np.asarray(source).dtype.kind in "biuf":
            return cls(_saved(np.asarray(source)))
        return cls(as_upload(source))

    @property
    def name(self) -> str:
        return self.upload.name if self.part is None else f"{self.upload.name}:{self.part}"

    @property
    def sha256(self) -> str:
        return self.upload.sha256

    def read(self, **hints: Any) -> tuple["Array | Grid", tuple[str, ...]]:
        """An array of numbers or a grid of cells, and notes on what was chosen.

        `hints` are for `read_grid`.
        """
        self.upload.check(size=len(self.upload.content))
        with _damage_reported(self.upload.name):
            if (arrays := _arrays(self.upload)) is not None:
                chosen = self._chosen(arrays)
                array = arrays[chosen]()
        if arrays is None:
            return self._grid(hints)
        notes = (f'Read "{chosen}" of {self.upload.name}.',) if chosen else ()
        if array.dtype.kind in "biuf":
            return array, notes
        rows = array.reshape(-1, 1) if array.ndim < 2 or len(array) == 1 else array
        cells = as_upload([[_text(cell) for cell in row] for row in rows])
        return read_grid(replace(cells, name=self.name)), notes

    def _grid(self, hints: Mapping[str, Any]) -> tuple[Grid, tuple[str, ...]]:
        grid = read_grid(self.upload, self.part, **hints)
        others = ", ".join(f'"{title}"' for title in grid.sheets if title != grid.sheet)
        note = f'Read sheet "{grid.sheet}" of {self.upload.name}.'
        if others and self.part is None:
            note += f" It also has {others}: choose one as {self.upload.name}:SHEET."
        return replace(grid, sheet=None), () if grid.sheet is None else (note,)

    def _chosen(self, arrays: Mapping[str, object]) -> str:
        if self.part is not None and self.part in arrays:
            return self.part
        if self.part is None and len(arrays) == 1:
            return next(iter(arrays))
        name, listed = self.upload.name, ", ".join(f'"{one}"' for one in arrays if one)
        if not listed:
            raise InputError(f"{name} holds no named array. Give a file with one matrix alone.")
        raise InputError(f"{name} holds {listed}. Choose one as {name}:NAME.")


def _saved(array: Array) -> Upload:
    """An array takes the same way as a file, so it is hashed and limited alike."""
    file = io.BytesIO()
    upload = Upload("the array", b"")
    upload.check(cells=array.size)
    np.save(file, np.ascontiguousarray(array), allow_pickle=False)
    return replace(upload, content=file.getvalue(), limit=file.tell())


def _arrays(upload: Upload) -> dict[str, Callable[[], Array]] | None:
    """A way to load each array of a file, or None if it is a table. Nothing is unpickled."""
    file = io.BytesIO(upload.content)
    if upload.content.startswith(_NPY):
        return {"": partial(np.load, file, allow_pickle=False)}
    if upload.content.startswith(_MAT):
        return _matlab_arrays(file, upload)
    if not upload.content.startswith(_ZIP):
        return None
    members = zipfile.ZipFile(file).infolist()
    if not members or not all(member.filename.endswith(".npy") for member in members):
        return None
    upload.check(size=sum(member.file_size for member in members))
    archive = np.load(io.BytesIO(upload.content), allow_pickle=False)
    if {"format", "shape", "data"} <= set(archive):
        from scipy.sparse import load_npz

        return {"": lambda: _dense(load_npz(io.BytesIO(upload.content)), upload)}
    return {name: partial(archive.__getitem__, name) for name in archive}


def _matlab_arrays(file: Any, upload: Upload) -> dict[str, Callable[[], Array]]:
    from scipy.io import loadmat, whosmat

    if upload.content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{upload.name} is in MATLAB's format 7.3. Save it again with '-v7'.")

    def load(name: str, shape: tuple[int, ...]) -> Array:
        upload.check(cells=int(np.prod(shape, dtype=object)))
        array: Any = loadmat(file, variable_names=[name])[name]
        return _dense(array, upload) if hasattr(array, "toarray") else np.asarray(array)

    return {name: partial(load, name, shape) for name, shape, _ in whosmat(file)}


def _dense(matrix: Any, upload: Upload) -> Array:
    upload.check(cells=int(np.prod(matrix.shape, dtype=object)))
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)  # SciPy would follow a damaged index out of bounds
    return np.asarray(matrix.toarray())


def _text(cell: Any) -> Any:
    """MATLAB wraps each value of a cell array in an array of its own."""
    while isinstance(cell, np.ndarray):
        cell = cell.flat[0] if cell.size else ""
    return cell


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # NumPy and SciPy raise a dozen kinds for a damaged file
        if "allow_pickle" in str(error):
            raise InputError(
                f"{name} holds Python objects, which are never loaded because that can run code. "
                "Save numbers or text, as with array.astype(str)."
            ) from error
        raise InputError(f"{name} is damaged or no matrix ({error}). Save it again.") from error
