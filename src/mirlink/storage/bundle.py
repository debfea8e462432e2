"""Arrays and JSON in one safetensors file, with a checksum. Reading one runs no code."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from mirlink.arrays import Array
from mirlink.errors import InputError
from mirlink.storage.files import PathLike, full_path, write_whole

_FACTS, _CHECKSUM = "__facts__", "__crc32__"


@dataclass(frozen=True)
class Bundle:
    """Plain facts (anything that JSON holds) and named arrays."""

    facts: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)

    def save(self, path: PathLike) -> None:
        # safetensors writes a transposed array wrongly, without an error.
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        arrays[_FACTS] = np.frombuffer(json.dumps(self.facts).encode(), np.uint8)
        arrays[_CHECKSUM] = np.array([_checksum(arrays)], np.uint32)
        write_whole(path, safetensors.numpy.save(arrays))

    @classmethod
    def load(cls, path: PathLike) -> "Bundle":
        try:
            arrays = safetensors.numpy.load_file(full_path(path))
            if arrays.pop(_CHECKSUM)[0] == _checksum(arrays):
                return cls(json.loads(arrays.pop(_FACTS).tobytes()), arrays)
        except (SafetensorError, KeyError, TypeError):
            pass
        raise InputError(
            f'"{path}" is damaged, or was not saved by mirlink. Restore it or save it again.'
        )

    @classmethod
    def load_stored(cls, path: PathLike, kind: str, newest: int) -> "Bundle":
        """Load what a user saved, checking that it is a `kind` and not from a later release."""
        if not full_path(path).is_file():
            raise InputError(f'There is no saved {kind} at "{path}".')
        bundle = cls.load(path)
        version = bundle.facts.get(f"{kind}_format")
        if version is None:
            raise InputError(f'"{path}" is not a saved {kind}.')
        if version > newest:
            raise InputError(
                f'"{path}" has {kind} format {version}, from a later mirlink. Upgrade.'
            )
        return bundle


def nest(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    """Put arrays under a prefix, so that several owners can share one bundle."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    """Take back the arrays that `nest` put under a prefix."""
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def _checksum(arrays: dict[str, Array]) -> int:
    total = 0
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name}{array.shape}{array.dtype}".encode(), total)
        total = zlib.crc32(array.reshape(-1).view(np.uint8).data, total)
    return total
