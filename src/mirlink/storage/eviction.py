"""Keep the cache's derived entries within a size, by removing the least recently used."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mirlink.errors import InputError

DEFAULT_LIMIT_MB = 2_000

_OURS = re.compile(r"\.?[\w.-]+-[0-9a-f]{24}\.safetensors(\.[0-9a-f]{8}\.partial)?")
_ABANDONED_SECONDS = 3600


class Removed(NamedTuple):
    files: int
    bytes: int


def limit_bytes() -> int:
    given = os.environ.get("MIRLINK_CACHE_MB") or str(DEFAULT_LIMIT_MB)
    if not given.isdecimal():
        raise InputError(f'MIRLINK_CACHE_MB is "{given}". Set it to a whole number of megabytes.')
    return int(given) * 10**6


def shrink(folder: Path, most_bytes: int) -> Removed:
    """Remove entries, oldest use first, until the rest fit. Files of other names are left alone.

    A running process loses nothing: it holds what it read in memory, and locks what it builds.
    """
    entries = sorted(_entries(folder))
    total, sizes = sum(size for _, size, _ in entries), []
    for _, size, path in entries:
        if total <= most_bytes:
            break
        if remove_unless_locked(path):
            total -= size
            sizes.append(size)
    return Removed(len(sizes), sum(sizes))


def remove_unless_locked(path: Path) -> bool:
    from filelock import FileLock

    lock = Path(f"{path}.lock")
    try:
        with FileLock(lock, timeout=0):
            path.unlink()
    except OSError:  # locked, gone already, or open in another process on Windows
        return False
    with suppress(OSError):
        lock.unlink()
    return True


def _entries(folder: Path) -> Iterator[tuple[float, int, Path]]:
    """The last use and size of each entry, and of what a killed process left half written."""
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names if _OURS.fullmatch(name)):
            with suppress(OSError):
                status = path.stat()
                is_abandoned = time.time() - status.st_mtime > _ABANDONED_SECONDS
                if path.suffix == ".safetensors" or (path.suffix == ".partial" and is_abandoned):
                    yield status.st_mtime, status.st_size, path
