"""Import a user's `FILE.py`, so that it can import the files beside it as a script would."""

import hashlib
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from mirlink.storage.files import full_path

_helpers: set[str] = set()
"""The modules that plug-ins have imported from their own folders."""


@dataclass(frozen=True)
class PluginFile:
    """It carries its source, so other processes run the same code even if the file is edited."""

    path: Path
    source: bytes

    @classmethod
    def at(cls, place: str) -> "PluginFile":
        path = full_path(place)
        return cls(path, path.read_bytes())

    @classmethod
    def of(cls, model: type) -> "PluginFile | None":
        found: PluginFile | None = getattr(sys.modules.get(model.__module__), "__plugin__", None)
        return found

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.source).hexdigest()

    def module(self) -> ModuleType:
        """The file runs once in a process for each version of its source."""
        name = "plugin_" + hashlib.sha256(bytes(self.path) + self.source).hexdigest()[:16]
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            vars(module).update(__file__=str(self.path), __plugin__=self)
            try:
                self._run_in(module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]

    def put_first_on_path(self) -> None:
        folder = str(self.path.parent)
        sys.path[:] = [folder, *(other for other in sys.path if other != folder)]

    def _run_in(self, module: ModuleType) -> None:
        # Another plug-in's `utils`, or an older version of this one's, must not stand in.
        while _helpers:
            sys.modules.pop(_helpers.pop(), None)
        self.put_first_on_path()
        before = set(sys.modules)
        # Python takes a compiled helper for current if its source's size and second are the same.
        wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        finally:
            sys.dont_write_bytecode = wrote
            _helpers.update(filter(self._is_beside, set(sys.modules) - before))

    def _is_beside(self, name: str) -> bool:
        file = getattr(sys.modules[name], "__file__", None) or ""
        return file.startswith(str(self.path.parent / name.partition(".")[0]))
