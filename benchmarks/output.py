"""Time writing every pair of a dataset in each format, beside XlsxWriter's own way.

    python benchmarks/output.py [DATA] [MODEL]

It needs the real data. The model is fitted first, and that is not timed.
"""

import sys
import tempfile
import time
from contextlib import chdir

import xlsxwriter

import mirlink


def cell_by_cell(result, path):
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet, number = workbook.add_worksheet(), 0
        for block in result.blocks():
            for row in zip(*block, strict=True):
                sheet.write_row(number := number + 1, 0, row)


def cpu_seconds(write, *arguments):
    started = time.process_time()
    write(*arguments)
    return time.process_time() - started


def main(data="hmdd-3.2", model="ensemble"):
    result = mirlink.predict(all=True, data=data, model=model)
    print(f"{len(result):,} rows of {len(result.columns)} columns; seconds of CPU")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for form in ("tsv", "json", "xlsx"):
            print(f"{form}: {cpu_seconds(result.save, f'all.{form}'):.1f}", flush=True)
        print(f"xlsx, a cell at a time: {cpu_seconds(cell_by_cell, result, 'cells.xlsx'):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
