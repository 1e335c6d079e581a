"""The output directory of release 0.1.0, and editing review sheets as a reviewer does."""

import shutil
from pathlib import Path

from openpyxl import load_workbook

RELEASE = Path(__file__).parent / "data/release-0.1.0"
RELEASED_OUTPUT = RELEASE / "output"  # read-only


def copy_release(directory):
    """Return a copy of the output directory, which watches a copy of its sheets in `tables/`."""
    shutil.copytree(RELEASE / "tables", directory / "tables")
    output = shutil.copytree(RELEASED_OUTPUT, directory / "output")
    for path in (output / "corrections").iterdir():
        path.write_bytes(path.read_bytes().replace(b"tables", bytes(directory / "tables")))
    return output


def read_cells(book):
    header, *rows = book.active.rows
    return [dict(zip([cell.value for cell in header], row, strict=True)) for row in rows]


def find_row(book, condition):
    rows = read_cells(book)
    return next(row for row in rows if all(row[k].value == v for k, v in condition.items()))


def edit_row(path, condition, **values):
    """Set cells of the first row that matches `condition`, and save the workbook."""
    row = find_row(book := load_workbook(path), condition)
    for name, value in values.items():
        row[name].value = value
    book.save(path)
