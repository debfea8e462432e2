"""The arguments that several commands share."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypedDict, TypeVar, cast

from mirlink.errors import InputError, require_choice
from mirlink.loading.load import DataSource, ReadOptions
from mirlink.results.formats import format_of
from mirlink.results.result import Result
from mirlink.storage.files import PathLike, check_target

AnyResult = TypeVar("AnyResult", bound=Result)


class DataOptions(ReadOptions, total=False):
    data: "DataSource | None"


class FitOptions(TypedDict, total=False):
    """`set` changes the model's settings."""

    set: Mapping[str, Any] | None
    seed: int
    device: str


class RunOptions(TypedDict, total=False):
    """`jobs` limits the processes; `scheduler` is the address of a Dask cluster."""

    jobs: int | None
    scheduler: str | None


def check_names(options: Mapping[str, object], allowed: type) -> None:
    """A misspelt keyword must fail as it would in a plain signature."""
    if unknown := sorted(set(options) - set(allowed.__annotations__)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")


def read_options(options: Mapping[str, object]) -> ReadOptions:
    return cast(
        ReadOptions,
        {name: options[name] for name in ReadOptions.__annotations__ if name in options},
    )


def check_table_target(out: PathLike | None, *inputs: object) -> None:
    if out is not None:
        format_of(out)
        check_target(out, inputs)


def check_plot_target(plot: PathLike | None, *inputs: object) -> None:
    if plot is not None:
        require_choice("plot format", Path(plot).suffix.lower(), (".png", ".svg", ".pdf"))
        check_target(plot, inputs)


def check_folder_target(
    folder: PathLike | None, inputs: Iterable[object], written: Iterable[str]
) -> None:
    """Refuse a folder that is a file, or where a file that matches `written` is an input."""
    if folder is None:
        return
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f'"{folder}" is a file. Give a folder to write into.')
    inputs = list(inputs)
    for pattern in written:
        for path in Path(folder).glob(pattern):
            check_target(path, inputs)


def delivered(result: AnyResult, out: PathLike | None) -> AnyResult:
    if out is not None:
        result.save(out)
    return result
