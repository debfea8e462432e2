"""Tables stored so that a process decodes only those that its look-ups reach."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from mirlink.storage.bundle import Bundle


def pack(tables: Mapping[str, Any]) -> Bundle:
    """Each table is anything that JSON holds."""
    texts = {name: json.dumps(table, separators=(",", ":")) for name, table in tables.items()}
    return Bundle(
        {}, {name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()}
    )


class Unpacked(dict[str, Any]):
    """The tables of `pack` by name, each decoded when it is first asked for."""

    def __init__(self, bundle: Bundle) -> None:
        self._arrays = bundle.arrays

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, json.loads(self._arrays[name].tobytes()))
