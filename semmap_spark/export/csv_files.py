"""CSV files whose text cells stay text in Excel."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.export.cells import format_column, join_rows
from semmap_spark.results.database import Value

logger = logging.getLogger(__name__)

_EXCEL_ROWS = 1_048_576
_NEEDS_QUOTES = re.compile('[",\r\n]')
_SPECIAL_CHARACTER = r'[=+\-@＝＋－＠",\t\r\n\pN]'  # without which text is written as it is
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CONVERTED_BY_EXCEL = re.compile(
    r"\s*[=+\-@＝＋－＠].*|[\t\r].*"  # formulas
    r"|(?:[MTSHR]|明治|大正|昭和|平成|令和)?\d+(?:[-/.:年月時E]\d+)+[日月分]?"  # dates
    r"|0\d+|\d{12,}"  # numbers that would lose digits
    rf"|{_MONTH}[-/]?\d+|\d+[-/]?{_MONTH}",
    re.IGNORECASE | re.DOTALL,
)


def escape_cell(cell: str) -> str:
    """Prefix an apostrophe if Excel would convert `cell` to a formula, date or number."""
    return f"'{cell}" if _CONVERTED_BY_EXCEL.fullmatch(cell) else cell


def _format_cell(value: Value) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    cell = escape_cell(value)
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def _format_column(column: pa.ChunkedArray) -> pa.Array:
    if not pa.types.is_string(column.type):
        return format_column(column, _format_cell)
    cells = column.fill_null("").combine_chunks()
    mask = pc.match_substring_regex(cells, _SPECIAL_CHARACTER)
    return pc.replace_with_mask(cells, mask, format_column(column.filter(mask), _format_cell))


def write_csv(path: Path, batches: Iterable[pa.Table]) -> None:
    """Write `batches`, of which there is at least one, in UTF-8 with a byte-order mark."""
    row_count = 0
    with path.open("wb") as file:
        for index, batch in enumerate(batches):
            if not index:
                file.write(
                    f"{','.join(map(_format_cell, batch.column_names))}\r\n".encode("utf-8-sig")
                )
            file.write(join_rows([*map(_format_column, batch.columns)], ",", "\r\n"))
            row_count += len(batch)
    if row_count >= _EXCEL_ROWS:
        message = "%s has more than the %s rows that Excel opens; use --words or Results.table."
        logger.warning(message, path.name, f"{_EXCEL_ROWS:,}")
