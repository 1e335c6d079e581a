import csv

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.export import csv_files


def test_write_csv_warns_past_excel_row_limit(tmp_path, monkeypatch):
    messages = []
    monkeypatch.setattr(csv_files, "_EXCEL_ROWS", 3)
    monkeypatch.setattr(csv_files.logger, "warning", lambda _, name, __: messages.append(name))
    for row_count in (2, 4):
        csv_files.write_csv(
            path := tmp_path / f"{row_count}.csv", [pa.table({"a": [1] * row_count})]
        )
        assert len(path.read_bytes().splitlines()) == row_count + 1
    assert messages == ["4.csv"]


@given(st.lists(st.tuples(st.none() | st.text('猫=", \r\n'), st.none() | st.floats(0, 1e20))))
def test_write_csv_round_trips_through_the_csv_module(tmp_path, rows):
    table = pa.table({"a": [row[0] for row in rows], "b": [row[1] for row in rows]})
    csv_files.write_csv(tmp_path / "t.csv", [table[:1], table[1:]])
    expected = [[csv_files.escape_cell(a or ""), "" if b is None else repr(b)] for a, b in rows]
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["a", "b"], *expected]
