"""From a file's bytes to rows of text cells: gzip, workbooks, encodings and separators."""

import csv
import gzip
import io
import logging
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from mirlink.errors import InputError

log = logging.getLogger(__name__)

MAX_BYTES = 200_000_000
MAX_CELLS = 40_000_000

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def unpack(content: bytes, name: str, limit: int = MAX_BYTES) -> bytes:
    """Undo gzip, and refuse what is over the limit."""
    if content.startswith(b"\x1f\x8b"):
        with _damage_reported(name), gzip.open(io.BytesIO(content)) as file:
            content = file.read(limit + 1)
    _check_bytes(name, len(content), limit)
    return content


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOK_STARTS)


def workbook_rows(content: bytes, name: str, limit: int = MAX_BYTES) -> list[list[str]]:
    """The rows of a workbook's largest sheet, so that a cover sheet does no harm."""
    from python_calamine import CalamineError, CalamineWorkbook

    with _damage_reported(name, CalamineError):
        if content.startswith(b"PK"):
            _check_archive(content, name, limit)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            workbook.get_sheet_by_name(title, load_merged_cells=False)
            for title in workbook.sheet_names
        ]
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if sum(other.height > 0 for other in sheets) > 1:
        log.warning('%s has several sheets. Reading the largest, "%s".', name, sheet.name)
    return [
        [str(int(cell) if _is_whole(cell) else cell) for cell in row]  # type: ignore[arg-type]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    guess = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=100,
        preemptive_behaviour=False,
        language_threshold=1,
    ).best()
    if guess is None or "\0" in (text := str(guess)):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or cp1252. Save it as CSV or xlsx.")
    if re.match(r"\s*<(!doctype|html|head|body|\?xml|!--)", text, re.IGNORECASE):
        raise InputError(f"{name} is an HTML or XML page, not a table. Did its download fail?")
    return text.lstrip("\ufeff")


def separator_of(text: str, candidates: str = "\t;,") -> str:
    """The separator that splits the most lines into the same number of cells."""
    if '" "' in text[:10_000] and "," in candidates:
        candidates += " "  # R's write.table

    def agreement(separator: str) -> float:
        rows = csv.reader(
            islice(io.StringIO(text[:5_000_000], newline=""), 200), delimiter=separator
        )
        try:
            widths = [len(row) for row in rows if row]
        except csv.Error:
            return 0
        if separator == "\t" and 2 * sum(width > 1 for width in widths) > len(widths):
            return float("inf")  # a tab is never part of a name or a number
        split = [width for width in widths if width > 1]
        return len(split) + max(Counter(split).values()) if 2 * len(split) >= len(widths) > 0 else 0

    return max(candidates, key=agreement)


def text_rows(text: str, separator: str, name: str) -> list[list[str]]:
    _check_cells(name, text.count(separator) + text.count("\n"))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(rows) + 1}: {error}. Is a quotation mark left open or misplaced?"
        ) from error
    return rows


def _is_whole(cell: object) -> bool:
    return isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15


def _check_archive(content: bytes, name: str, limit: int) -> None:
    """A workbook is read whole and dense, so look at its stated size first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_bytes(name, sum(member.file_size for member in archive.infolist()), limit)
        for member in archive.namelist():
            with archive.open(member) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(2000))
            if corner:
                columns = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
                _check_cells(name, columns * int(corner[2]))


def _check_bytes(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is over the limit of {limit / 1e6:g} MB, unpacked. Use a part of it."
        )


def _check_cells(name: str, n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise InputError(f"{name} is over the limit of {MAX_CELLS:,} cells. Use a part of it.")


@contextmanager
def _damage_reported(name: str, *others: type[Exception]) -> Iterator[None]:
    faults: tuple[type[Exception], ...] = (
        OSError,
        EOFError,
        zlib.error,
        zipfile.BadZipFile,
        *others,
    )
    try:
        yield
    except faults as error:
        raise InputError(f"{name} is damaged or no table ({error}). Save it again.") from error
