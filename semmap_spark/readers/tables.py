"""Users' tables, as typed by hand or saved by a spreadsheet."""

import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from io import StringIO
from pathlib import Path
from unicodedata import normalize

from python_calamine import CalamineError, CalamineWorkbook, CellError

from semmap_spark.errors import SemmapError
from semmap_spark.readers.decoding import detect_encoding, get_codec
from semmap_spark.readers.rows import (
    HeaderTest,
    Row,
    find_column,
    find_header,
    normalize_name,
    parse_table,
)

MAX_BYTES = 200 << 20
MAX_COUNT = 10**12
NOUN = ("noun", "nouns", "名詞", "word", "words", "語", "単語", "見出し語", "見出し")
VERB = ("verb", "verbs", "動詞", "複合動詞", *NOUN[3:])
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_CELL_ERROR = re.compile(r"#([A-Z][A-Z/0_]*[!?]|N/A|GETTING_DATA)|Err:\d{3}")
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?|[1-9]\d{0,2}(\.\d{3}){2,}")
_AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_DECIMAL_NUMBER = re.compile(r"\+?\d+([.,]\d*)?([eE][+-]?\d{1,2})?")

type Columns = Mapping[str, Collection[str]]  # the accepted header names of each column


class MissingColumnsError(SemmapError):
    """A table lacks a required column."""


def read_rows(path: Path, is_header: HeaderTest) -> list[Row]:
    """Return the non-blank rows, stripped. Of a workbook, prefer the first sheet with a header."""
    if path.stat().st_size > MAX_BYTES:
        raise SemmapError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB for a table.")
    is_workbook = path.suffix.lower() in _WORKBOOK_SUFFIXES
    sheets = []
    for sheet in _read_workbook(path) if is_workbook else [_read_delimited(path, is_header)]:
        stripped = (Row(number, [cell.strip() for cell in cells]) for number, cells in sheet)
        if rows := [row for row in stripped if any(row.cells)]:
            sheets.append(rows)
    if not sheets:
        raise SemmapError(f"{path} is empty.")
    return next((rows for rows in sheets if find_header(rows, is_header) is not None), sheets[0])


def _read_workbook(path: Path) -> list[list[Row]]:
    def format_cell(cell: object) -> str:
        if isinstance(cell, CellError):
            return cell.value
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    try:
        with path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        sheets: list[Sequence[Sequence[object]]] = [
            workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in workbook.sheet_names
        ]
    except CalamineError as error:
        raise SemmapError(f"{path} is not a workbook ({error}); save it again as xlsx.") from None
    return [
        [
            Row(number, [format_cell(cell) for cell in cells])
            for number, cells in enumerate(sheet, 1)
        ]
        for sheet in sheets
    ]


def _read_delimited(path: Path, is_header: HeaderTest) -> list[Row]:
    data = path.read_bytes()
    text = data.decode(get_codec(detect_encoding(data)), "replace")
    if "\0" in text or text.count("\ufffd") > data.count("\ufffd".encode()):
        raise SemmapError(f"{path} is not text in UTF-8 or a Japanese encoding; save it as UTF-8.")
    return list(parse_table(enumerate(StringIO(text, newline=None), 1), "\t,;|", is_header)[1])


def select_cells(path: Path, row: Row, indices: Sequence[int | None]) -> list[str]:
    """Return the cells of `row` at `indices`, or raise SemmapError for a spreadsheet error."""
    cells = list(map(row.get_cell, indices))
    for index, cell in zip(indices, cells, strict=True):
        if index is not None and _CELL_ERROR.fullmatch(cell):
            from xlsxwriter.utility import xl_rowcol_to_cell

            raise SemmapError(
                f"Cell {xl_rowcol_to_cell(row.number - 1, index)} of {path} holds the spreadsheet "
                f"error {cell}; correct or clear it."
            )
    return cells


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> list[list[str]]:
    """Return the cells of the `required` and then the `optional` columns. A missing cell is ""."""

    def is_header(cells: Sequence[str]) -> bool:
        return all(find_column(cells, names) is not None for names in required.values())

    rows = read_rows(path, is_header)
    if (header_index := find_header(rows, is_header)) is None:
        raise MissingColumnsError(f"{path} needs a row of headings with {', '.join(required)}.")
    header = list(map(normalize_name, rows[header_index].cells))
    indices = [find_column(header, names) for names in {**required, **(optional or {})}.values()]
    return [
        select_cells(path, row, indices)
        for row in rows[header_index + 1 :]
        # Concatenated tables repeat their header.
        if any(name != normalize_name(row.get_cell(index)) for index, name in enumerate(header))
    ]


def parse_count(cell: str) -> int | None:
    """Return the positive integer in "1200", "1,200", "1200.0" or "1.200E+03", else None.

    "1.200" is None too, since its point is a thousands separator in some locales.
    """
    text = normalize("NFKC", cell).strip()
    if grouped := _GROUPED_DIGITS.fullmatch(text):
        text = re.sub(r"\." if grouped[3] else "[, ']", "", text)
    elif _AMBIGUOUS_NUMBER.fullmatch(text) or not _DECIMAL_NUMBER.fullmatch(text):
        return None
    value = Decimal(text.replace(",", "."))
    return int(value) if 0 < value < MAX_COUNT and value == int(value) else None
