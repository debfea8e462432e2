"""From a workbook to the rows of one of its sheets."""

import io
import zipfile
from collections.abc import Callable
from typing import Any, NamedTuple
from xml.parsers import expat

from mirlink.errors import InputError
from mirlink.tables.archives import damage_reported
from mirlink.tables.upload import Rows, Upload, typed_rows

_FREE_AREA = 1_000_000
_AREA_PER_VALUE = 20


class Sheet(NamedTuple):
    title: str
    rows: dict[int, list[str]]
    """The rows that hold anything, by their number."""
    titles: list[str]
    """All the visible sheets of its workbook."""


def read_sheet(
    content: bytes, upload: Upload, chosen: str | int | None, is_wanted: Callable[[Rows], bool]
) -> Sheet:
    """The chosen sheet; or the first visible one that is wanted; or else the longest."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with damage_reported(upload.name, CalamineError, expat.ExpatError):
        if content.startswith(b"PK"):
            _check_size(content, upload)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        tried = (
            visible if chosen is None else [_title(chosen, visible, workbook.sheet_names, upload)]
        )
        longest = Sheet("", {}, visible)
        for title in tried:
            area = workbook.get_sheet_by_name(title, load_merged_cells=False)
            upload.check(cells=area.height * area.width)
            cells: list[list[Any]] = area.to_python(preserve_errors=True)
            values = enumerate(cells, area.start[0] + 1 if area.start else 1)
            filled = {number: row for number, row in values if row.count("") < len(row)}
            rows = typed_rows(filled.values())
            sheet = Sheet(title, dict(zip(filled, rows, strict=True)), visible)
            if is_wanted(rows):
                return sheet
            longest = max(longest, sheet, key=lambda one: len(one.rows))
    return longest


def _title(chosen: str | int, visible: list[str], every: list[str], upload: Upload) -> str:
    wanted = str(chosen).strip().casefold()
    for title in every:
        if title.strip().casefold() == wanted and isinstance(chosen, str):
            return title
    if wanted.isdecimal() and 1 <= int(wanted) <= len(visible):
        return visible[int(wanted) - 1]
    titles = ", ".join(f'"{title}"' for title in visible)
    raise InputError(f'{upload.name} has no sheet "{chosen}". Its sheets are: {titles}.')


def _check_size(content: bytes, upload: Upload) -> None:
    """A sheet is loaded as a full rectangle, so first find how far its values reach."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        upload.check(size=sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            if "worksheets/" in member and member.endswith(".xml"):
                reach, parser = _Reach(upload), expat.ParserCreate()
                parser.StartElementHandler = reach.see
                with archive.open(member) as file:
                    parser.ParseFile(file)
                reach.check()


class _Reach:
    """The rectangle of a sheet's values. Its stated size would count formatted empty cells too."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.row = self.column = self.height = self.width = self.n_values = 0
        self.farthest = ""

    def see(self, tag: str, attributes: dict[str, str]) -> None:
        tag, place = tag.rpartition(":")[2], attributes.get("r", "")
        if tag == "c":
            letters = place.rstrip("0123456789")
            self.column = _column_number(letters) or self.column + 1
            self.row = int(place[len(letters) :] or self.row)
        elif tag == "row":
            self.row, self.column = int(place) if place.isdecimal() else self.row + 1, 0
        elif tag in ("v", "is"):
            self.n_values += 1
            if self.row > self.height or self.column > self.width:
                self.height, self.width = max(self.row, self.height), max(self.column, self.width)
                self.farthest = f"row {self.row:,}, column {self.column:,}"
            if self.n_values % 10_000 == 0:
                self.upload.check(cells=self.n_values)

    def check(self) -> None:
        if self.height * self.width > max(_FREE_AREA, _AREA_PER_VALUE * self.n_values):
            raise InputError(
                f"{self.upload.name} has values far apart, in a sheet of {self.height:,} rows and "
                f"{self.width:,} columns that is nearly empty. Delete stray cells, such as that "
                f"in {self.farthest}, or save the table as CSV."
            )
        self.upload.check(cells=self.height * self.width)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
