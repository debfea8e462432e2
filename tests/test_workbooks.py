"""Every kind of workbook, as written by another library."""

import io
import zipfile

import openpyxl
import pytest
import python_calamine
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from mirlink.errors import InputError
from mirlink.tables.mirnas import read_mirnas
from mirlink.tables.upload import Upload

ROWS = [("miRNA", "logFC", "padj"), ("miR-21", 2.5, 0.001), ("miR-155", -1, 1)]
CELLS = {(row, column): one for row, own in enumerate(ROWS, 1) for column, one in enumerate(own, 1)}


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(*sheets):
    book = openpyxl.Workbook()
    for cells in sheets:
        sheet = book.create_sheet()
        for (row, column), value in cells.items():
            sheet.cell(row, column, value)
    return saved(book)


def xls(*sheets):
    book = xlwt.Workbook()
    for number, cells in enumerate(sheets):
        sheet = book.add_sheet(str(number))
        for (row, column), value in cells.items():
            sheet.write(row - 1, column - 1, value)
    return saved(book)


def ods(*sheets):
    """With each gap as one repeated element, as LibreOffice writes it."""
    book = OpenDocumentSpreadsheet()
    for number, cells in enumerate(sheets):
        book.spreadsheet.addElement(sheet := Table(name=str(number)))
        last_row = last_column = 0
        for (row, column), value in sorted(cells.items()):
            if row > last_row + 1:
                sheet.addElement(gap := TableRow(numberrowsrepeated=row - last_row - 1))
                gap.addElement(TableCell(numbercolumnsrepeated=1024))
            if row > last_row:
                sheet.addElement(line := TableRow())
                last_column = 0
            if column > last_column + 1:
                line.addElement(TableCell(numbercolumnsrepeated=column - last_column - 1))
            if value is None:
                line.addElement(TableCell())
            elif isinstance(value, str):
                line.addElement(text := TableCell(valuetype="string"))
                text.addElement(P(text=value))
            else:
                line.addElement(TableCell(valuetype="float", value=value))
            last_row, last_column = row, column
    return saved(book)


@pytest.fixture(params=[xlsx, xls, ods])
def write(request):
    return request.param


@pytest.fixture
def never_loaded(monkeypatch):
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", None)


def test_values_are_read_and_a_far_empty_cell_does_no_harm(write):
    table = read_mirnas(write(CELLS | {(60_000, 250): None})).table
    assert table.header == list(ROWS[0])
    assert [(name, float(change), float(p)) for name, change, p in table.rows] == ROWS[1:]


@pytest.mark.parametrize("stray", [["x"], [0.123456789], [7], [7, 8, 9]])
def test_a_far_value_is_refused_before_loading(write, stray, never_loaded):
    far = {(60_000, 250 - place): value for place, value in enumerate(stray)}
    with pytest.raises(InputError, match=r"^the table has values far .* row 60,000, column 250,"):
        read_mirnas(write(CELLS, CELLS | far))


@pytest.mark.parametrize("write", [xls, ods])
def test_sheets_that_load_together_are_measured_together(write):
    sparse = CELLS | {(3_000, 200): "x"}
    assert read_mirnas(write(sparse)).table.rows[0][0] == "miR-21"
    with pytest.raises(InputError, match="values far apart"):
        read_mirnas(write(sparse, sparse))


def test_the_limit_on_cells_holds_before_loading(write, never_loaded):
    with pytest.raises(InputError, match="over the limit of 8 cells"):
        read_mirnas(Upload("book", write(CELLS), max_cells=8))


def test_a_binary_workbook_is_refused(never_loaded):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for member in ("[Content_Types].xml", "xl/workbook.bin"):
            archive.writestr(member, b"")
    with pytest.raises(InputError, match="Save it as xlsx"):
        read_mirnas(file.getvalue())


def test_a_workbook_that_was_cut_short_is_called_damaged(write):
    content = write(CELLS)
    for size in (8, 600, len(content) // 4):
        with pytest.raises(InputError, match="is damaged"):
            read_mirnas(content[:size])
