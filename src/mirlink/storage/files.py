"""Write files whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from mirlink.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def full_path(path: PathLike) -> Path:
    """Where a path leads, after `~`, `..` and links, whether or not it exists."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def write_whole(path: PathLike, chunks: bytes | Iterable[bytes]) -> None:
    """Write beside the target, then rename, so that a kill or a full disk leaves the old file."""
    target = full_path(path)
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.writelines([chunks] if isinstance(chunks, bytes) else chunks)
        if target.exists():
            partial.chmod(target.stat().st_mode)  # a private file stays private
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, f"Cannot write: {error.strerror}", str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def check_target(out: PathLike, inputs: Iterable[object], argument: str = "out") -> None:
    """Refuse, before any work is done, an output path that is an input or no plain file.

    Inputs that are no paths are passed over, and lists of inputs are opened.
    """
    target = full_path(out)
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f'`{argument}` "{out}" exists and is not a file. Give a file name.')
    if any(os.path.samestat(target.stat(), status) for status in _statuses(inputs)):
        raise InputError(f'`{argument}` "{out}" would overwrite an input. Choose another name.')


def _statuses(inputs: Iterable[object]) -> Iterator[os.stat_result]:
    for given in inputs:
        if isinstance(given, list | tuple):
            yield from _statuses(given)
        elif isinstance(given, str | os.PathLike):
            with suppress(OSError, ValueError):
                yield os.fstat(0) if given == "-" else full_path(given).stat()
