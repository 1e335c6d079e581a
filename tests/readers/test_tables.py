from pathlib import Path

import pytest
from openpyxl import Workbook

from semmap_spark.errors import SemmapError
from semmap_spark.nouns.modifier_table import read_modifier_table
from semmap_spark.readers.tables import VERB, parse_count, read_table
from semmap_spark.readers.word_lists import read_words

WORDS = ["持ち込む", "打ち込む"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "euc_jp", "iso2022_jp"]
)
@pytest.mark.parametrize(
    "text",
    [
        "持ち込む\n打ち込む",
        "# 注\r\n\r\n　持ち込む \r\n打ち込む\r\n持ち込む\r\n",
        "持ち込む、打ち込む",
        "1. 持(ち)込む（もちこむ）\n(2) うちこむ【打ち込む】\n",
        "1\t持ち込む\n2\t打ち込む\n",
        "・持(も)ち込(こ)む\n３．打ち込む (うちこむ、ぶちこむ)\n",
        "Verb\n持ち込む\n打ち込む\n",
        'id,動詞,note\n1,持ち込む,"a,b"\n,,\n2,打ち込む,\n',
        "一覧表\n\nID;VERB\n1;持ち込む\n2;打ち込む\n",
    ],
)
def test_read_words_accepts_dialects_and_encodings(tmp_path, text, encoding):
    (file := tmp_path / "list.csv").write_bytes(text.encode(encoding))
    assert read_words(file, VERB, 10) == WORDS


def test_read_words_selects_workbook_column(tmp_path):
    book = Workbook()
    sheet = book.create_sheet()
    for row in [("番号", "表記"), *enumerate(WORDS)]:
        sheet.append(row)
    book.save(file := tmp_path / "list.xlsx")
    assert read_words(file, VERB, 10, "表記") == WORDS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "empty"),
        ("verb\n", "no words"),
        ("あ\n#N/A\n", "A2.*#N/A"),
        ("a,b\n1,2\n", "several columns"),
        ("あ\nい\nう\n", "the limit is 2"),
        ("あ" * 101, "over 100 characters"),
    ],
)
def test_read_words_refuses_invalid_list(tmp_path, text, message):
    (file := tmp_path / "list.csv").write_text(text, "utf-8")
    with pytest.raises(SemmapError, match=message):
        read_words(file, VERB, 2)


def test_workbook_error_cell_is_named():
    with pytest.raises(SemmapError, match=r"C2 of .*error-cell.xlsx.*#DIV/0!"):
        read_modifier_table(Path(__file__).with_name("cases") / "error-cell.xlsx")


def test_error_cell_matters_only_in_selected_columns(tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b\n1,#REF!\n")
    assert read_table(path, {"a": ["a"]}) == [["1"]]
    with pytest.raises(SemmapError, match=r"B2.*#REF!"):
        read_table(path, {"b": ["b"]})


def test_header_only_modifier_table_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("noun,modifier,count\n")
    with pytest.raises(SemmapError, match="no rows"):
        read_modifier_table(path)


@pytest.mark.parametrize(
    "cell",
    ["1200", "1,200", "1 200", "１２００", "1200.00", "1,200.0", "1.200E+03", "1,2e3", "+1200"],
)
def test_modifier_table_accepts_number_formats(tmp_path, cell):
    (path := tmp_path / "a.tsv").write_text(f"思い\t嬉しい\t{cell}\n", "utf-8")
    assert read_modifier_table(path)[0].pairs["count"].tolist() == [1200]


@pytest.mark.parametrize("cell", ["1.000", "1,5", "0", "-3", "1.5", "1e99", "nan", "12%", "1,2,3"])
def test_parse_count_rejects_ambiguous_and_invalid_numbers(cell):
    assert parse_count(cell) is None


def test_blank_count_is_one(tmp_path):
    (path := tmp_path / "a.csv").write_text("思い,嬉しい,3\n思い,悲しい,\n", "utf-8")
    assert sorted(read_modifier_table(path)[0].pairs["count"]) == [1, 3]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("annotated-verbs.txt", ["受け取る", "取り上げる"]), ("comma-verbs.txt", ["取り上げる"])],
)
def test_read_words_removes_annotations(name, expected):
    assert read_words(Path(__file__).with_name("cases") / name, VERB, 10) == WORDS + expected
