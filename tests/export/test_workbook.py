import pyarrow as pa
from openpyxl import load_workbook

from semmap_spark.export.workbook import write_sheet
from semmap_spark.review.sheets import Column


def test_write_sheet_keeps_text_as_text_and_columns_aligned(tmp_path):
    texts = ["=1+1", "{=1+1}", "https://example.invalid/", "007", "<&>\x01"]
    columns = [Column("empty", 9), Column("name", 9, ()), Column("text", 9), Column("count", 9)]
    rows = pa.table({"text": texts, "count": [1.5] * 5, "empty": [None] * 5})
    write_sheet(tmp_path / "sheet.xlsx", columns, rows)
    _, *cells = load_workbook(tmp_path / "sheet.xlsx").active.rows
    expected = [[None, None, text.replace("\x01", "\ufffd"), 1.5] for text in texts]
    assert [[cell.value for cell in row] for row in cells] == expected
    assert {(row[1].number_format, row[2].data_type) for row in cells} == {("@", "s")}
