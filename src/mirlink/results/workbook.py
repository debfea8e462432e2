"""Write a result as an Excel workbook, in which text stays text and is never a formula.

XlsxWriter makes the workbook, and we fill in the results a column at a time: its own way, a cell
at a time, is several times slower on a table of all pairs (benchmarks/output.py).
"""

import html
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from types import NoneType
from typing import Any

from pydantic_core import to_json

from mirlink.errors import InputError
from mirlink.results.columns import Columns

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS, MAX_SHEET_TEXT = 1_048_575, 16_384, 32_767

_TIME_FORMATS: dict[type, str] = {
    datetime: "yyyy-mm-dd hh:mm:ss",  # before date, since every datetime is a date too
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_DAY_ZERO, _FIRST_SOUND_DAY = datetime(1899, 12, 30), 61  # Excel takes 1900 for a leap year
_EXACT_INTEGERS = 10**15
# What XML cannot hold is written as _xHHHH_, and so is the start of a text that looks like that.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_SHEET_START = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    '<dimension ref="A1:{last_letter}{n_rows}"/><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '</sheetView></sheetViews><cols><col min="1" max="{n_columns}" width="19" customWidth="1"/>'
    "</cols><sheetData>"
)


def check_sheet_size(n_rows: int, n_columns: int = 1) -> None:
    for count, most, what in (
        (n_rows, MAX_SHEET_ROWS, "rows"),
        (n_columns, MAX_SHEET_COLUMNS, "columns"),
    ):
        if count > most:
            raise InputError(
                f"{count:,} {what} do not fit a worksheet, which holds {most:,}. Use .tsv."
            )


def workbook_bytes(result: Columns) -> bytes:
    import zipfile

    check_sheet_size(len(result), len(result.columns))
    frame, styles = _frame(result)
    file = io.BytesIO()
    with (
        zipfile.ZipFile(frame) as parts,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as whole,
    ):
        for name in parts.namelist():
            with whole.open(name, "w") as part:
                if name == "xl/worksheets/sheet1.xml":
                    part.writelines(text.encode() for text in _sheet(result, _Cells(styles)))
                else:
                    part.write(parts.read(name))
    return file.getvalue()


def _frame(result: Columns) -> tuple[io.BytesIO, dict[type, int]]:
    """A workbook that lacks only the results, and the number of its style for each kind of time."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet, about = map(workbook.add_worksheet, ("results", "provenance"))
        styles = {
            kind: workbook.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()
        }
        for column, style in enumerate(styles.values()):
            sheet.write_blank(0, column, None, style)  # only a style in use is saved
        facts = [*(("note", note) for note in result.notes), *result.provenance.items()]
        for number, (name, fact) in enumerate(facts):
            about.write_string(number, 0, name)
            about.write_string(number, 1, fact if isinstance(fact, str) else json.dumps(fact))
    return file, {kind: style.xf_index for kind, style in styles.items()}


def _sheet(result: Columns, cells: "_Cells") -> Iterator[str]:
    from xlsxwriter.utility import xl_col_to_name

    letters = [xl_col_to_name(index) for index in range(len(result.columns))] or ["A"]
    yield _SHEET_START.format(
        last_letter=letters[-1], n_rows=len(result) + 1, n_columns=len(letters)
    )
    starts = (f'<c r="{letter}{{0}}"{{{index}}}' for index, letter in enumerate(letters, 1))
    row = f'<row r="{{0}}">{"".join(starts)}</row>'.format
    yield row(1, *cells.column(result.header or [""]))
    number = 2
    for block in Columns({**result.columns, **result.own_values()}).blocks():
        numbers = map(str, range(number, number := number + len(block[0])))
        yield "".join(map(row, numbers, *map(cells.column, block)))
    yield "</sheetData></worksheet>"


@dataclass(frozen=True)
class _Cells:
    """Gives a cell's XML from its address onwards."""

    styles: Mapping[type, int]

    def column(self, values: list[Any]) -> Iterable[str]:
        types = set(map(type, values))
        if types <= {float, NoneType}:  # several times faster than repr, and as exact
            numbers = to_json(values).decode()[1:-1]
            if "Infinity" not in numbers:
                listed = f"><v>{numbers}</v></c>".replace(",", "</v></c>,><v>")
                return listed.replace(".0<", "<").replace("><v>null</v></c>", "/>").split(",")
        # Values repeat. Where types are mixed, 1, 1.0 and True would be taken for each other.
        return map(cache(self.cell) if len(types - {NoneType}) == 1 else self.cell, values)

    def cell(self, value: Any) -> str:
        if value is None or value == "":
            return "/>"
        if isinstance(value, bool):
            return f' t="b"><v>{value:d}</v></c>'
        if isinstance(value, float) and math.isfinite(value):
            return f"><v>{str(value).removesuffix('.0')}</v></c>"
        if isinstance(value, int) and abs(value) < _EXACT_INTEGERS:
            return f"><v>{value}</v></c>"
        for kind, style in self.styles.items():
            if isinstance(value, kind) and (days := _days(value)) is not None:
                return f' s="{style}"><v>{days}</v></c>'
        return _text_cell(str(value))


def _days(value: Any) -> float | None:
    """Excel's number for a time, if it has one."""
    if isinstance(value, timedelta):
        return value / timedelta(1) if value >= timedelta(0) else None
    if getattr(value, "tzinfo", None):
        return None
    if isinstance(value, time):
        return (datetime.combine(_DAY_ZERO, value) - _DAY_ZERO) / timedelta(1)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    days = (moment - _DAY_ZERO) / timedelta(1)
    return days if days >= _FIRST_SOUND_DAY else None


def _text_cell(text: str) -> str:
    if len(text) > MAX_SHEET_TEXT:
        raise InputError(f'The cell "{text[:30]}..." is too long for a worksheet. Use .tsv.')
    safe = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", html.escape(text, quote=False))
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{space}>{safe}</t></is></c>'
