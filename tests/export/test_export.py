from itertools import groupby

import pytest
from helpers import read_csv, run_semmap
from openpyxl import load_workbook
from release import edit_row, read_cells

from semmap_spark import Editor, Results
from semmap_spark.export.csv_files import escape_cell
from semmap_spark.review.edits import NameGroup

COLUMNS = {
    "nouns": "noun row column group other_groups spelling",
    "synonyms": "verb sense expression rank score kind relation spelling",
    "modifier-counts": "noun relation modifier count spelling",
    "case-counts": "verb case noun count spelling",
}


def test_export_writes_tables_and_figures(output_copy, results, tmp_path):
    run_semmap("export", output_copy, "--to", tmp_path / "x", "--picture", "うちこむ")
    for name, columns in COLUMNS.items():
        file = tmp_path / f"x/{name}.csv"
        assert file.read_bytes().startswith(b"\xef\xbb\xbf")
        assert set(columns.split()) <= set(read_csv(file)[0])
        assert len(read_csv(file)) == len(results.table(name))
    for _, rows in groupby(read_csv(tmp_path / "x/synonyms.csv"), lambda row: row["verb"]):
        ranks = [int(row["rank"]) for row in rows]
        assert ranks == list(range(1, len(ranks) + 1))
    for stem in ("map", "verb-打ち込む"):
        assert (tmp_path / f"x/{stem}.png").read_bytes().startswith(b"\x89PNG")
        assert (tmp_path / f"x/{stem}.pdf").read_bytes().startswith(b"%PDF")
        assert "IPAexGothic" in (tmp_path / f"x/{stem}.svg").read_text("utf-8")


def test_export_replaces_only_unmodified_files(output_copy, tmp_path):
    (tmp_path / "nouns.csv").write_text("mine")
    run_semmap("export", output_copy, "--to", tmp_path)
    (tmp_path / "review-senses.xlsx").write_text("edited")
    (cached_path,) = output_copy.glob("runs/*/map.pdf")
    cached_path.write_text("cached")
    run_semmap("export", output_copy, "--to", tmp_path)
    assert (tmp_path / "map.pdf").read_text() == "cached"
    assert (tmp_path / "nouns.csv").read_text() == "mine"
    assert (tmp_path / "review-senses.xlsx").read_text() == "edited"
    assert (
        len(list(tmp_path.glob("nouns-*.csv"))) == len(list(tmp_path.glob("review-senses-*"))) == 1
    )
    assert not list(tmp_path.glob("synonyms-*"))


@pytest.mark.parametrize("cell", ["=1+1", "@x", "-a", "＝猫", "1-2", "3月4日", "007", "mar-1"])
def test_escape_cell_prefixes_formulas_and_dates(cell):
    assert escape_cell(cell) == f"'{cell}"
    assert escape_cell(f"猫{cell}") == f"猫{cell}"


def test_word_list_limits_every_table_and_sheet(output_copy, results, tmp_path):
    (words := tmp_path / "words.csv").write_text("word\nうちこむ\n気持ち\n気分\n", "cp932")
    run_semmap("export", output_copy, "--to", tmp_path / "x", "--words", words, "--distances")
    expected = {results.finder.require_word(word).word for word in ("打ち込む", "気持ち", "気分")}
    for name in ("nouns", "synonyms", "examples", "spellings", "modifier-counts", "case-counts"):
        rows = [
            row for row in results.table(name).to_pylist() if next(iter(row.values())) in expected
        ]
        assert len(read_csv(tmp_path / f"x/{name}.csv")) == len(rows) > 0
    assert [len(row) for row in read_csv(tmp_path / "x/noun-distances.csv")] == [3, 3]
    for path in (tmp_path / "x").glob("review-*"):
        rows = read_cells(load_workbook(path))
        assert {next(iter(row.values())).value for row in rows} <= expected
        assert rows[0]["example"].value


def test_saved_sheet_shows_in_open_results_and_exports_without_a_run(output_copy, tmp_path):
    run_semmap("export", output_copy, "--to", tmp_path)
    with Results(output_copy) as results:
        first, second, *_ = results.verb("打ち込む").senses
        row = {"verb": "打ち込む", "sense": 2}
        edit_row(tmp_path / "review-senses.xlsx", row, merge_into=1, name="一\nつ")
        merged = results.verb("打ち込む").senses[0]
        assert (merged.name, merged.count) == ("一 つ", first.count + second.count)
        Editor(results).apply([NameGroup(results.map().groups[0].id, "感情")])
    run_semmap("export", output_copy, "--to", tmp_path)
    assert "一 つ" in [row["name"] for row in read_csv(tmp_path / "senses.csv")]
    assert (tmp_path / "report.html").read_bytes() != (results.folder / "report.html").read_bytes()
    assert (tmp_path / "map.pdf").read_bytes() != (results.folder / "map.pdf").read_bytes()
