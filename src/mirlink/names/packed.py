"""Tables stored in small shards, so that a process decodes only what its look-ups reach."""

import json
import zlib
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from mirlink.arrays import Array
from mirlink.storage.bundle import Bundle

Tables = Mapping[str, Mapping[str, Any]]

_SHARD_SIZE = 16


def pack(tables: Tables) -> Bundle:
    """The values are anything that JSON holds. The order of the keys is not kept."""
    encode = json.JSONEncoder(separators=(",", ":")).encode
    arrays: dict[str, Array] = {}
    for name, table in tables.items():
        shards: list[dict[str, Any]] = [{} for _ in range(len(table) // _SHARD_SIZE + 1)]
        for key, value in table.items():
            shards[_hash(key) % len(shards)][key] = value
        texts = [encode(shard).encode() for shard in shards]
        arrays[name] = np.frombuffer(b"".join(texts), np.uint8)
        arrays[f"{name}/starts"] = np.array([0, *accumulate(map(len, texts))], np.int32)
    return Bundle({"tables": list(tables)}, arrays)


def unpack(bundle: Bundle) -> Tables:
    arrays = bundle.arrays
    return {name: _Table(arrays[name], arrays[f"{name}/starts"]) for name in bundle.facts["tables"]}


class _Table(Mapping[str, Any]):
    def __init__(self, text: Array, starts: Array) -> None:
        self._text, self._starts, self._count = text.data, starts, len(starts) - 1
        self._shards: dict[int, dict[str, Any]] = {}

    def __getitem__(self, key: str) -> Any:
        return self._shard(_hash(key) % self._count)[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self._shard(_hash(key) % self._count).get(key, default)

    def __iter__(self) -> Iterator[str]:
        return (key for number in range(self._count) for key in self._shard(number))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _shard(self, number: int) -> dict[str, Any]:
        if number not in self._shards:
            text = self._text[self._starts[number] : self._starts[number + 1]]
            self._shards[number] = json.loads(str(text, "ascii"))
        return self._shards[number]


def _hash(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))
