"""A table's contrasts: each is a column of fold changes, with its p-values and its directions."""

import re
from dataclasses import dataclass, replace

from mirlink.errors import InputError
from mirlink.tables.headers import header_key
from mirlink.tables.kinds import Kind
from mirlink.tables.options import TableOptions
from mirlink.tables.roles import Column, Role
from mirlink.tables.table import Table


@dataclass(frozen=True)
class Contrast:
    """Positions of columns. Any may be missing."""

    name: str
    change: int | None = None
    is_log: bool = False
    adjusted_p: int | None = None
    raw_p: int | None = None
    direction: int | None = None


def find_contrasts(table: Table, columns: list[Column]) -> list[Contrast]:
    changes = _changes(columns)
    if not changes:
        first = {column.role: column.index for column in reversed(columns)}
        adjusted_p, raw_p, direction = map(first.get, (Role.ADJUSTED_P, Role.P, Role.DIRECTION))
        given = [index for index in (adjusted_p, raw_p, direction) if index is not None]
        return [
            Contrast(
                table.header[index] if table.header else "",
                None,
                False,
                adjusted_p,
                raw_p,
                direction,
            )
            for index in given[:1]
        ]
    names = [column.label or table.header[column.index].strip() for column in changes]
    return [
        Contrast(
            name if names.count(name) == 1 else f"{name} (column {change.index + 1})",
            change.index,
            change.role is Role.LOG_CHANGE,
            *(
                _partner(change, changes, [one for one in columns if one.role is role])
                for role in (Role.ADJUSTED_P, Role.P, Role.DIRECTION)
            ),
        )
        for name, change in zip(names, changes, strict=True)
    ]


def choose_contrast(
    table: Table, columns: list[Column], contrasts: list[Contrast], options: TableOptions
) -> Contrast | None:
    """The first contrast or the chosen one, with the columns that the user named."""
    contrast = next(iter(contrasts), None)
    if (chosen := options.get("contrast")) is not None:
        contrast = _named(table, contrasts, chosen)
    if (chosen := options.get("change_column")) is not None:
        change = _numbers(table, chosen)
        is_log = Column(change, Role.LOG_CHANGE) in [replace(one, label="") for one in columns]
        other = replace(contrast or Contrast(""), name=str(chosen), change=change, is_log=is_log)
        contrast = next((one for one in contrasts if one.change == change), other)
    if (chosen := options.get("p_column")) is not None:
        contrast = replace(contrast or Contrast(str(chosen)), adjusted_p=_numbers(table, chosen))
    if (chosen := options.get("direction_column")) is not None:
        contrast = replace(contrast or Contrast(str(chosen)), direction=table.column(chosen))
    return contrast


def _changes(columns: list[Column]) -> list[Column]:
    """One column for each contrast: its logarithm rather than its ratio or its absolute size."""
    changes = [one for one in columns if one.role in (Role.LOG_CHANGE, Role.RATIO)]
    logged = {header_key(one.label) for one in changes if one.role is Role.LOG_CHANGE}
    changes = [
        one for one in changes if one.role is Role.LOG_CHANGE or header_key(one.label) not in logged
    ]
    return [one for one in changes if not re.search(r"(?i)\babs", one.label)] or changes


def _partner(change: Column, changes: list[Column], candidates: list[Column]) -> int | None:
    """The candidate with the same label; else one that all contrasts share; else the next."""
    label, labels = header_key(change.label), [header_key(one.label) for one in changes]
    alike = [one for one, own in zip(changes, labels, strict=True) if own == label]
    same = [one for one in candidates if header_key(one.label) == label]
    if len(same) == len(alike):
        return same[alike.index(change)].index
    free = same or [one for one in candidates if header_key(one.label) not in set(labels) - {""}]
    if len(free) > 1 and len(changes) > 1:
        end = min((one.index for one in changes if one.index > change.index), default=float("inf"))
        free = [one for one in free if change.index < one.index < end]
    return free[0].index if free else None


def _named(table: Table, contrasts: list[Contrast], chosen: str | int) -> Contrast:
    for contrast in contrasts:
        if isinstance(chosen, str) and header_key(contrast.name) == header_key(chosen):
            return contrast
    if str(chosen).isdecimal() and 1 <= int(chosen) <= len(contrasts):
        return contrasts[int(chosen) - 1]
    listed = ", ".join(f'{n} "{one.name}"' for n, one in enumerate(contrasts[:12], 1)) or "none"
    raise InputError(f'{table.name} has no contrast "{chosen}". It has: {listed}.')


def _numbers(table: Table, chosen: str | int) -> int:
    column = table.column(chosen)
    if table.kinds[column] not in (Kind.NUMBER, Kind.MISSING):
        raise InputError(
            f"{table.name}: {table.label(column)} does not hold numbers. Choose another."
        )
    return column
