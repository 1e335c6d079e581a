"""Writing a review sheet as xlsx.

XlsxWriter writes the header, formats and validation. The rows are then inserted into its XML, which
takes a tenth of the time that it needs for them.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from semmap_spark.export.cells import format_column, join_rows, replace_illegal_characters
from semmap_spark.results.database import Value
from semmap_spark.review.sheets import Column

_LAST_EXCEL_ROW = 1_048_575
# An unedited sheet must count as older than every saved version of it.
_CREATION_TIME = datetime(2000, 1, 1, tzinfo=UTC)
_WORKSHEET = "xl/worksheets/sheet1.xml"


def write_sheet(path: Path, columns: Sequence[Column], rows: pa.Table) -> None:
    """`rows` has the read-only `columns`. The editable ones are left empty."""
    template, last_cell = BytesIO(), (len(rows), len(columns) - 1)
    with Workbook(template, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATION_TIME})
        page = book.add_worksheet()
        editable_format = book.add_format({"bg_color": "#FFF6D5", "num_format": "@"})
        for index, (_, width, choices, *_) in enumerate(columns):
            page.set_column(index, index, width, None if choices is None else editable_format)
            if choices:
                rule = {"validate": "list", "source": list(choices), "error_type": "warning"}
                page.data_validation(1, index, _LAST_EXCEL_ROW, index, rule)
        header_format = book.add_format({"bold": True, "bottom": 1})
        page.write_row(0, 0, [column.name for column in columns], header_format)
        page.freeze_panes(1, 1)
        page.autofilter(0, 0, *last_cell)
    editable_cell = f'<c s="{editable_format.xf_index}"/>'
    cells = [
        format_column(rows[column.name], _format_cell) if column.choices is None else editable_cell
        for column in columns
    ]
    starts = pa.array([f'<row r="{index + 2}">' for index in range(len(rows))], pa.string())
    body = join_rows([starts, *cells], "", "</row>")
    dimension = f'<dimension ref="{xl_range(0, 0, *last_cell)}"/>'.encode()
    with ZipFile(template) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as output:
        for name in source.namelist():
            content = source.read(name)
            if name == _WORKSHEET:
                content = re.sub(rb"<dimension [^>]*>", dimension, content)
                content = content.replace(b"</sheetData>", body + b"</sheetData>")
            output.writestr(name, content)


def _format_cell(value: Value) -> str:
    """Text is an inline string, and so never a formula or a link."""
    if not isinstance(value, str):
        return "<c/>" if value is None else f"<c><v>{value!r}</v></c>"
    text = escape(replace_illegal_characters(value))
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>' if text else "<c/>"
