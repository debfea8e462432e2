"""A user's own cells, which a result carries as text and gives back with their types."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import TypeAlias

CellValue: TypeAlias = str | bool | int | float | date | datetime | time | timedelta

# Programs write an exponent with its sign. `1E5` and `3E10` are more often names of wells.
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(?P<fraction>\.\d+)?(?P<exponent>[eE][-+]\d{1,3})?")
_SHEET_DIGITS = 15
_SMALLEST, _LARGEST = 2.3e-308, 9.9e307  # what a worksheet holds


class TypedCell(str):
    """A cell of a workbook or DataFrame: its text, and in `value` what it held."""

    __slots__ = ("value",)
    value: CellValue

    def __new__(cls, value: CellValue) -> "TypedCell":
        is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        cell = super().__new__(cls, f"{value:.0f}" if is_whole else value)
        cell.value = value
        return cell

    def __reduce__(self) -> tuple[type, tuple[CellValue]]:
        return TypedCell, (self.value,)


def own_column(cells: Sequence[str], decimal_comma: bool) -> list[CellValue]:
    """The values of a user's column. Plain text becomes a number only if it then says the same."""
    return [
        cell.value if isinstance(cell, TypedCell) else _number_or_text(cell, decimal_comma)
        for cell in cells
    ]


def _number_or_text(cell: str, decimal_comma: bool) -> CellValue:
    text = (cell.replace(",", ".") if decimal_comma else cell).replace("−", "-")
    if not (found := _NUMBER.fullmatch(text)) or text == "-0" or (decimal_comma and "." in cell):
        return cell
    if not (found["fraction"] or found["exponent"]):
        return int(text) if len(found[1]) <= _SHEET_DIGITS else cell
    number, exact = float(text), Decimal(text)
    is_held = not exact or _SMALLEST < abs(number) < _LARGEST
    # Programs print a float in its shortest form or with 17 digits.
    is_same = exact in (Decimal(repr(number)), Decimal(f"{number:.17g}"), Decimal(f"{number:.16g}"))
    return number if is_held and is_same else cell
