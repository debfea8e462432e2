"""How far a workbook's values lie apart, found before a sheet is loaded as a full rectangle."""

import io
import struct
import zipfile
from collections.abc import Callable
from xml.parsers import expat

from mirlink.errors import InputError
from mirlink.tables.upload import Upload

_FREE_AREA = 1_000_000
_AREA_PER_VALUE = 20

# The records of an xls file, as numbered in Microsoft's [MS-XLS].
_START_OF_SHEET, _PASSWORD, _RUN_OF_NUMBERS = 0x809, 0x2F, 0xBD
_VALUES = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}


def check_extent(content: bytes, upload: Upload) -> None:
    if not content.startswith(b"PK"):
        _check_xls(content, _Extent(upload))
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        upload.check(size=sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            extent, parser = _Extent(upload), expat.ParserCreate()
            if member == "content.xml":
                parser.StartElementHandler = _ods_reader(extent)
            elif "worksheets/" in member and member.endswith(".xml"):
                parser.StartElementHandler = _xlsx_reader(extent)
            elif member.lower().endswith("workbook.bin"):
                raise InputError(f"{upload.name} is a binary workbook (xlsb). Save it as xlsx.")
            else:
                continue
            with archive.open(member) as file:
                parser.ParseFile(file)
            extent.end_sheet()


class _Extent:
    """The rectangles of values in sheets that load together, as those of xls and ods do.

    A sheet's stated size would count formatted empty cells too.
    """

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.height = self.width = self.area = self.n_values = 0
        self.farthest = 0, 0

    def add(self, row: int, column: int, n_values: int = 1) -> None:
        """Values that end in this row and column, both counted from 1."""
        if row > self.height or column > self.width:
            self.height, self.width = max(row, self.height), max(column, self.width)
            self.farthest = row, column
        self.n_values += n_values
        if self.n_values > self.upload.max_cells:
            self.upload.check(cells=self.n_values)

    def end_sheet(self) -> None:
        self.area += self.height * self.width
        if self.area > max(_FREE_AREA, _AREA_PER_VALUE * self.n_values):
            row, column = self.farthest
            raise InputError(
                f"{self.upload.name} has values far apart, in a sheet of {self.height:,} rows and "
                f"{self.width:,} columns that is nearly empty. Delete stray cells, such as that "
                f"in row {row:,}, column {column:,}, or save the table as CSV."
            )
        self.upload.check(cells=self.area)
        self.height = self.width = 0


def _xlsx_reader(extent: _Extent) -> Callable[[str, dict[str, str]], None]:
    row = column = 0

    def see(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        tag, place = tag.rpartition(":")[2], attributes.get("r", "")
        if tag == "c":
            letters = place.rstrip("0123456789")
            column = _column_number(letters) or column + 1
            row = int(place[len(letters) :] or row)
        elif tag == "row":
            row, column = int(place) if place.isdecimal() else row + 1, 0
        elif tag in ("v", "is"):
            extent.add(row, column)

    return see


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _ods_reader(extent: _Extent) -> Callable[[str, dict[str, str]], None]:
    """One element may stand for many equal rows or cells."""
    row = column = n_rows = 0

    def see(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, n_rows
        if tag.endswith("table-cell"):
            n_columns = int(attributes.get("table:number-columns-repeated", 1))
            column += n_columns
            if any(name.startswith("office:") for name in attributes):
                extent.add(row, column, n_rows * n_columns)
        elif tag == "table:table-row":
            n_rows = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + n_rows, 0
        elif tag == "table:table":
            extent.end_sheet()
            row = 0

    return see


def _check_xls(content: bytes, extent: _Extent) -> None:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(content)) as container:
        name = next(filter(container.exists, ("Workbook", "Book")), None)
        records = container.openstream(name).read() if name else b""
    end = 0
    while end + 4 <= len(records):
        kind, size = struct.unpack_from("<HH", records, end)
        start, end = end + 4, end + 4 + size
        if kind in _VALUES or kind == _RUN_OF_NUMBERS:
            row, column = struct.unpack_from("<HH", records, start)
            n_values = size // 6 - 1 if kind == _RUN_OF_NUMBERS else 1
            extent.add(row + 1, column + n_values, n_values)
        elif kind == _START_OF_SHEET:
            extent.end_sheet()
        elif kind == _PASSWORD:  # the rest is encrypted, and loading says so
            return
    extent.end_sheet()
