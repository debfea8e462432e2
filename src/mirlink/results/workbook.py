"""Write a result as an Excel workbook."""

import io
import json
import re
from typing import Any

from mirlink.errors import InputError
from mirlink.results.columns import Columns

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS, MAX_SHEET_TEXT = 1_048_575, 16_384, 32_767

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d{1,3})?")


def own_number(cell: str, decimal_comma: bool) -> str | int | float:
    """A user's cell as a number, if that loses nothing: `007` stays text."""
    text = cell.replace(",", ".") if decimal_comma else cell
    if not (found := _NUMBER.fullmatch(text)) or abs(float(text)) == float("inf"):
        return cell
    return float(text) if found[2] or found[3] else int(text)


def workbook_bytes(result: Columns) -> bytes:
    import xlsxwriter

    if len(result) > MAX_SHEET_ROWS or len(result.columns) > MAX_SHEET_COLUMNS:
        raise InputError(
            f"{len(result):,} rows of {len(result.columns):,} columns do not fit a worksheet. "
            "Use .tsv."
        )
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("results")
        sheet.freeze_panes(1, 0)
        _write_row(sheet, 0, result.header)
        for number, row in enumerate(result, 1):
            values = list(row.values())
            own = [
                own_number(cell, result.decimal_comma) for cell in values[: len(result.own_header)]
            ]
            _write_row(sheet, number, own + values[len(own) :])
        about = workbook.add_worksheet("provenance")
        facts = [*(("note", note) for note in result.notes), *result.provenance.items()]
        for number, (name, fact) in enumerate(facts):
            _write_row(about, number, [name, fact if isinstance(fact, str) else json.dumps(fact)])
    return file.getvalue()


def _write_row(sheet: Any, number: int, values: list[Any]) -> None:
    for column, value in enumerate(values):
        if isinstance(value, str):
            if len(value) > MAX_SHEET_TEXT:
                raise InputError(f"Row {number} has a cell too long for a worksheet. Use .tsv.")
            if value:
                sheet.write_string(number, column, value)  # never read as a formula or a link
        elif value is not None:
            sheet.write(number, column, value)
