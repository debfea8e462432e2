"""The code and the files that a plug-in's fit used, to tell later whether any has changed."""

import hashlib
import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import mirlink
from mirlink.models.base import Model
from mirlink.models.plugins import PluginFile
from mirlink.storage.cache import cache_folder

_CHANGED_MEANWHILE = "changed during the fit"
_SYSTEM = ("/proc/", "/sys/", "/dev/")


@dataclass(frozen=True)
class Footprint:
    """Each mapping leads from a file's path to its stamp. A built-in model's are all empty."""

    code: Mapping[str, str] = field(default_factory=dict)
    """The user's own modules, with their SHA-256."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Other files that were opened for reading, with their SHA-256."""
    installed: Mapping[str, str] = field(default_factory=dict)
    """The modules of libraries, which are too many to hash, with their size and time."""
    packages: list[str] = field(default_factory=list)
    """Those libraries' names, as imported."""

    def is_current(self) -> bool:
        return all(
            file_sha256(path) == own for path, own in {**self.code, **self.inputs}.items()
        ) and all(_size_and_time(path) == own for path, own in self.installed.items())


class Recorder:
    """Notes what this process reads from now on. It cannot be turned off."""

    def __init__(self) -> None:
        self._modules_before = set(sys.modules)
        self._opened: dict[str, str] = {}
        sys.addaudithook(self._note)

    def footprint(self) -> Footprint:
        opened = dict(self._opened)
        modules = {
            os.path.abspath(file): name.partition(".")[0]
            for name, module in list(sys.modules.items())
            if name not in self._modules_before
            and isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
            and "__plugin__" not in vars(module)  # its source is in the checkpoint's key
        }
        installed = {path: name for path, name in modules.items() if _is_installed(path)}
        inputs = [
            path
            for path in opened
            if path not in modules and not _is_installed(path) and not os.path.isdir(path)
            if not path.startswith((*_SYSTEM, os.path.abspath(cache_folder())))
        ]

        def as_read(path: str) -> str:
            now = _size_and_time(path)
            return file_sha256(path) if opened.get(path, now) == now else _CHANGED_MEANWHILE

        return Footprint(
            {path: as_read(path) for path in modules if path not in installed},
            {path: as_read(path) for path in inputs},
            {path: _size_and_time(path) for path in installed},
            sorted(set(installed.values())),
        )

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_WRONLY:
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if (compiled := Path(path)).parent.name == "__pycache__":
            path = str(compiled.parent.with_name(compiled.name.partition(".")[0] + ".py"))
        self._opened.setdefault(path, _size_and_time(path))


def source_sha256(model: type[Model]) -> str:
    """Of the file that defines a model or, for a class from a notebook, of its methods."""
    if plugin := PluginFile.of(model):
        return plugin.sha256
    with suppress(OSError, TypeError):
        return hashlib.sha256(Path(inspect.getfile(model)).read_bytes()).hexdigest()
    total = hashlib.sha256()
    for _, method in inspect.getmembers(model, inspect.isfunction):
        try:
            total.update(inspect.getsource(method).encode())
        except OSError:  # typed at a prompt that keeps no source
            constants = [one for one in method.__code__.co_consts if not inspect.iscode(one)]
            total.update(
                method.__code__.co_code + repr((constants, method.__code__.co_names)).encode()
            )
    return total.hexdigest()


def library_versions(uses_torch: bool, packages: Iterable[str] = ()) -> dict[str, str]:
    """Of Python, of the libraries that mirlink computes with, and of these imported packages."""
    names = {"numpy", "scipy", *["torch"] * uses_torch}
    if others := set(packages) - sys.stdlib_module_names - {"mirlink", *names}:
        providers = metadata.packages_distributions()
        names |= {name for package in others for name in providers.get(package, ())}
    versions = {name: found for name in sorted(names) if (found := _version(name))}
    return {"python": sys.version.split()[0], **versions}


@cache
def _version(name: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return None


def _is_installed(path: str) -> bool:
    return path.startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return tuple(os.path.join(os.path.abspath(one), "") for one in (*folders, *mirlink.__path__))


def file_sha256(path: str) -> str:
    """Empty for a file that is not there, since its coming would be a change too."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _size_and_time(path: str) -> str:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return f"{status.st_size} {status.st_mtime_ns}"
    return ""
