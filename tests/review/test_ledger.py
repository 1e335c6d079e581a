"""A correction ends only when its cell is cleared or changed in the sheet that made it."""

import csv
import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from helpers import CommandError, run_semmap
from openpyxl import load_workbook
from release import copy_release, edit_row, find_row

from semmap_spark import SemmapError
from semmap_spark.results.editing.anchoring import update_corrections
from semmap_spark.review.ledger import Ledger
from semmap_spark.storage.filesystem import LocalFileSystem

ROW = {"verb": "打ち込む", "expression": "励む"}
OTHER_ROW = {"verb": "打ち込む", "expression": "熱中する"}


@pytest.fixture
def output(tmp_path):
    return copy_release(tmp_path)


@pytest.fixture
def ledger(output):
    return Ledger(LocalFileSystem(), str(output))


@pytest.fixture
def sheet(output, ledger, tmp_path):
    """A new export's sheet, whose label for `ROW` the ledger has read. `blank.xlsx` is unedited."""
    run_semmap("export", output, "--to", tmp_path / "new")
    path = tmp_path / "new/review-synonyms.xlsx"
    shutil.copy(path, tmp_path / "blank.xlsx")
    edit_row(path, ROW, label="antonym")
    assert read_label(ledger) == "antonym"
    return path


def read_label(ledger, row=ROW):
    key = ("label", row["verb"], row["expression"])
    return next((item.value for item in ledger.update().in_force if item.key == key), None)


def delete_row(path, condition):
    book = load_workbook(path)
    book.active.delete_rows(find_row(book, condition)["verb"].row)
    book.save(path)


def save_as_csv(workbook, path):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(load_workbook(workbook).active.values)


def test_clearing_or_changing_the_cell_ends_the_correction(sheet, ledger):
    edit_row(sheet, ROW, label=4)
    assert read_label(ledger) == "unsuitable"
    edit_row(sheet, ROW, label=None)
    assert read_label(ledger) is None


def test_export_to_a_deleted_directory_keeps_corrections(sheet, ledger, output):
    shutil.rmtree(sheet.parent)
    run_semmap("export", output, "--to", sheet.parent)
    assert read_label(ledger) == "antonym"
    edit_row(sheet, OTHER_ROW, label=1)
    assert (read_label(ledger), read_label(ledger, OTHER_ROW)) == ("antonym", "known sense")


def test_new_export_saved_over_a_csv_sheet_keeps_corrections(sheet, ledger, output, tmp_path):
    edit_row(sheet, OTHER_ROW, label=2)
    save_as_csv(sheet, csv_path := sheet.with_suffix(".csv"))
    sheet.unlink()
    assert read_label(ledger, OTHER_ROW) == "new sense"
    run_semmap("export", output, "--to", tmp_path / "later")
    save_as_csv(tmp_path / "later/review-synonyms.xlsx", csv_path)
    assert read_label(ledger, OTHER_ROW) == "new sense"


def test_restoring_an_older_version_keeps_corrections(sheet, ledger, tmp_path):
    shutil.copy(tmp_path / "blank.xlsx", sheet)
    assert read_label(ledger) == "antonym"
    edit_row(sheet, OTHER_ROW, label=1)
    assert (read_label(ledger), read_label(ledger, OTHER_ROW)) == ("antonym", "known sense")


def test_blank_cell_in_a_colleagues_copy_keeps_corrections(sheet, ledger, tmp_path):
    copy = shutil.copy(tmp_path / "blank.xlsx", sheet.with_stem("review-tanaka"))
    edit_row(copy, OTHER_ROW, label=1)
    sheet.unlink()
    assert read_label(ledger) == "antonym"


def test_copy_does_not_own_the_corrections_of_the_original(sheet, ledger):
    copy = shutil.copy(sheet, sheet.with_stem("review-backup"))
    shutil.copy(sheet, sheet.with_stem("review-second-backup"))
    ledger.update()
    edit_row(copy, ROW, label=None)
    assert read_label(ledger) == "antonym"
    edit_row(sheet, ROW, label=None)
    assert read_label(ledger) is None


def test_renamed_sheet_can_clear_its_corrections(sheet, ledger):
    renamed = sheet.rename(sheet.with_stem("review-done"))
    assert read_label(ledger) == "antonym"
    edit_row(renamed, ROW, label=None)
    assert read_label(ledger) is None


def test_deleting_a_row_keeps_its_correction(sheet, ledger):
    delete_row(sheet, ROW)
    assert read_label(ledger) == "antonym"


def test_invalid_value_keeps_the_previous_correction(sheet, ledger):
    edit_row(sheet, ROW, label="antonim")
    assert read_label(ledger) == "antonym"
    assert any("antonim" in item.value for item in ledger.update().in_force)
    edit_row(sheet, ROW, label=None)
    assert not any(item.target == "励む" for item in ledger.update().in_force)


def test_cell_edited_last_wins_until_it_is_cleared(sheet, ledger, output, tmp_path):
    run_semmap("export", output, "--to", tmp_path / "second")
    edit_row(second := tmp_path / "second/review-synonyms.xlsx", ROW, label=1)
    assert read_label(ledger) == "known sense"
    edit_row(second, ROW, label=None)
    assert read_label(ledger) == "antonym"


def test_saving_or_copying_a_sheet_does_not_renew_its_unedited_cells(
    sheet, ledger, output, tmp_path
):
    run_semmap("export", output, "--to", tmp_path / "second")
    edit_row(tmp_path / "second/review-synonyms.xlsx", ROW, label=1)
    ledger.update()
    edit_row(sheet, OTHER_ROW, label=2)
    shutil.copy(sheet, sheet.with_stem("review-backup"))
    assert (read_label(ledger), read_label(ledger, OTHER_ROW)) == ("known sense", "new sense")


def test_restoring_an_older_csv_keeps_later_corrections(sheet, ledger):
    save_as_csv(sheet, path := sheet.with_suffix(".csv"))
    ledger.update()
    backup = path.read_bytes()
    edit_row(sheet, OTHER_ROW, label=2)
    save_as_csv(sheet, path)
    sheet.unlink()
    ledger.update()
    path.write_bytes(backup)
    assert (read_label(ledger), read_label(ledger, OTHER_ROW)) == ("antonym", "new sense")


def test_copy_cannot_clear_the_corrections_of_a_damaged_original(sheet, ledger):
    copy = shutil.copy(sheet, sheet.with_stem("review-tanaka"))
    ledger.update()
    sheet.write_bytes(b"damaged")
    edit_row(copy, ROW, label=None)
    assert read_label(ledger) == "antonym"


def test_new_sheet_with_a_spreadsheet_error_is_named(sheet, ledger):
    edit_row(copy := shutil.copy(sheet, sheet.with_stem("tanaka-review")), ROW, label="#N/A")
    (notice,) = ledger.update().notices
    assert notice.word == copy.name and "#N/A" in notice.detail


def test_unreadable_directory_is_named(sheet, ledger):
    shutil.rmtree(directory := sheet.parent)
    directory.symlink_to(directory)  # unlike a permission, a loop stops root too
    assert [notice.topic for notice in ledger.update().notices] == ["unreadable review directory"]
    assert read_label(ledger) == "antonym"


def test_released_corrections_survive_a_new_export(output, ledger, tmp_path):
    shutil.rmtree(tmp_path / "tables")
    run_semmap("export", output, "--to", tmp_path / "tables")
    assert len(ledger.update().in_force) == 5
    assert (output / "corrections/ledger-00000001.json").exists()


@pytest.mark.parametrize(("is_new_export", "expected"), [(False, None), (True, "known sense")])
def test_released_sheet_is_identified_by_its_creation_time(
    output, ledger, tmp_path, is_new_export, expected
):
    path, row = tmp_path / "tables/review-synonyms.xlsx", ROW | {"expression": "専念する"}
    book, now = load_workbook(path), datetime.now(UTC)
    stored = json.loads((ledger_path := output / "corrections/ledger-00000001.json").read_bytes())
    stored["sheets"][str(path)]["saved"] = int((now - timedelta(days=2)).timestamp()) * 10**9
    ledger_path.write_text(json.dumps(stored))
    book.properties.created = now - timedelta(days=1 if is_new_export else 3)
    find_row(book, row)["label"].value = None
    book.save(path)
    assert read_label(ledger, row) == expected


def test_undo_restores_a_cleared_correction(sheet, ledger, output):
    edit_row(sheet, ROW, label=None)
    ledger.update()
    change = json.loads(run_semmap("corrections", "history", output, "--json"))[-1]
    assert (change["change"], change["target"], change["sheet"]) == ("ended", "励む", str(sheet))
    assert "励む" in run_semmap("corrections", "undo", output, change["version"])
    edit_row(sheet, OTHER_ROW, label=1)
    assert read_label(ledger) == "antonym"
    with pytest.raises(CommandError, match="version 99"):
        run_semmap("corrections", "undo", output, 99)


def test_remove_ends_a_correction_that_its_sheet_still_shows(sheet, ledger, output):
    assert "励む" in run_semmap("corrections", "list", output)
    run_semmap("corrections", "remove", output, "打ち込む", "励む")
    edit_row(sheet.rename(sheet.with_stem("review-done")), OTHER_ROW, label=1)
    assert read_label(ledger) is None and len(ledger.update().in_force) == 6
    with pytest.raises(CommandError, match="no correction"):
        run_semmap("corrections", "remove", output, "打ち込む", "励む")


@pytest.mark.parametrize(
    "name",
    ["preview.csv", "review notes.txt", "._review-senses.xlsx", "~$review.xlsx"],
)
def test_other_files_are_not_read_as_sheets(output, ledger, tmp_path, name):
    (tmp_path / "tables" / name).write_text('verb,note\n"unclosed')
    (tmp_path / "tables/reviews.csv").mkdir()
    corrections = ledger.update()
    assert (len(corrections.in_force), corrections.notices) == (5, [])
    with pytest.raises(SemmapError, match=name.replace("$", r"\$")):
        update_corrections(LocalFileSystem(), str(output), [tmp_path / "tables" / name])


def test_sheet_with_a_shift_jis_file_name_is_read(sheet, ledger):
    renamed = sheet.rename(sheet.parent / os.fsdecode("review-田中.csv".encode("cp932")))
    save_as_csv(sheet.parent / "review-senses.xlsx", renamed)
    assert ledger.update().notices == []
    assert str(renamed) in [state.path for state in ledger.read_log().sheets]


@pytest.mark.parametrize("damage", ["truncation", "missing header"])
def test_damaged_sheet_is_named_and_keeps_its_corrections(sheet, ledger, damage):
    if damage == "truncation":
        sheet.write_bytes(sheet.read_bytes()[:999])
    else:
        (book := load_workbook(sheet)).active.delete_rows(1)
        book.save(sheet)
    (notice,) = ledger.update().notices
    assert notice.topic == "damaged review sheet" and str(sheet) in notice.detail
    assert read_label(ledger) == "antonym"


@pytest.mark.parametrize(("text", "message"), [('{"form', "damaged"), ('{"format": 99}', "newer")])
def test_unreadable_ledger_is_refused_by_name(output, ledger, text, message):
    (output / "corrections/ledger-00000002.json").write_text(text)
    with pytest.raises(SemmapError, match=f"ledger-00000002.json .*{message}"):
        ledger.update()
