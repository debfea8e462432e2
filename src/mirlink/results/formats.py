"""Write a result as an aligned table, TSV, CSV, JSON or a workbook."""

import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from types import NoneType
from typing import Any

from pydantic_core import to_json

from mirlink.errors import InputError
from mirlink.results.result import Result
from mirlink.storage.files import PathLike, write_whole

EXTENSIONS = {".tsv": "tsv", ".txt": "tsv", ".csv": "csv", ".json": "json", ".xlsx": "xlsx"}
MAX_SHEET_ROWS, MAX_SHEET_COLUMNS, MAX_SHEET_TEXT = 1_048_575, 16_384, 32_767

# What a spreadsheet would run or turn into an error. Numbers, a lone sign and -Inf are not.
_FORMULA = re.compile(
    r"\s*(=|@.|[+-](?!$|-+$|inf(inity)?$|[\d.,]+(e[+-]?\d+)?%?\s*$))", re.IGNORECASE
)
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d{1,3})?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in EXTENSIONS:
        raise InputError(f'--out "{path}" must end in one of: {", ".join(EXTENSIONS)}.')
    return EXTENSIONS[suffix]


def save(result: Result, path: PathLike) -> None:
    write_whole(path, encoded(result, format_of(path)))


def encoded(result: Result, form: str) -> Iterator[bytes]:
    if form == "xlsx":
        yield _workbook(result)
    else:
        yield from (text.encode() for text in texts(result, form))


def texts(result: Result, form: str) -> Iterator[str]:
    """The result in pieces, so that a large one is never held as one text."""
    if form == "table":
        return iter([f"{result}\n"])
    return _json(result) if form == "json" else _delimited(result, "," if form == "csv" else "\t")


def readable(value: Any) -> str:
    """A value for people: rounded, and on one line."""
    if isinstance(value, float):
        if abs(value) >= 100:
            return f"{value:.0f}"
        return f"{value:.1e}" if 0 < abs(value) < 1e-3 else f"{value:.4f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else _CONTROL.sub(" ", str(value))


def aligned(result: Result, limit: int | None = None) -> str:
    names = [name for name in result.shown or result.columns if name in result.columns]
    rows = [[row[name] for name in names] for row in islice(result, limit)]
    columns = []
    for index, name in enumerate(names):
        values = [row[index] for row in rows]
        cells = [readable(cell) for cell in (name, *values)]
        width = max(map(len, cells))
        is_numeric = any(type(value) in (int, float) for value in values)
        columns.append([cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    more = [f"... and {len(result) - len(rows):,} more rows"] if len(rows) < len(result) else []
    return "\n".join(lines + more)


def own_number(cell: str, decimal_comma: bool) -> str | int | float:
    """A user's cell as a number, if that loses nothing: `007` stays text."""
    text = cell.replace(",", ".") if decimal_comma else cell
    if not (found := _NUMBER.fullmatch(text)) or abs(float(text)) == float("inf"):
        return cell
    return float(text) if found[2] or found[3] else int(text)


def _delimited(result: Result, separator: str) -> Iterator[str]:
    needs_quotes = re.compile(f'[{separator}"\r\n]').search

    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value)
        text = f"'{value}" if _FORMULA.match(value) else value
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def cells(column: list[Any]) -> Iterator[str]:
        types = set(map(type, column))
        if types <= {float, int, NoneType}:  # several times faster than repr, and as exact
            return iter(to_json(column).decode()[1:-1].replace("null", "").split(","))
        if types <= {str, NoneType}:  # texts repeat, so each is escaped once
            return map({text: cell(text) for text in set(column)}.__getitem__, column)
        return map(cell, column)

    yield separator.join(map(cell, result.header)) + "\n"
    for block in result.blocks():
        yield "\n".join(map(separator.join, zip(*map(cells, block), strict=True))) + "\n"


def _json(result: Result) -> Iterator[str]:
    yield '{"results":['
    for index, block in enumerate(result.blocks()):
        rows = [dict(zip(result.columns, row, strict=True)) for row in zip(*block, strict=True)]
        yield "," * bool(index) + to_json(rows, inf_nan_mode="null").decode()[1:-1]
    yield "]," + json.dumps(result.metadata())[1:] + "\n"


def _workbook(result: Result) -> bytes:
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
