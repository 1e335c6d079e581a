from errno import ENOSPC
from unittest.mock import Mock

import pyarrow as pa
import pytest

from semmap_spark.errors import LockLostError, SemmapError
from semmap_spark.storage.filesystem import LOCK_FILE, LocalFileSystem
from semmap_spark.storage.stages import StageStore, StageType

TABLE = pa.table({"word": ["猫", "犬"] * 50})
WORDS, FINGERPRINT = StageType("words", 1, {"words": TABLE.schema}), "0" * 16


@pytest.fixture
def open_store(tmp_path):
    def open_store(check_lock=lambda: None):
        return StageStore(LocalFileSystem(), str(tmp_path / "stages"), tmp_path, check_lock)

    return open_store


@pytest.fixture
def stage(open_store):
    store = open_store()
    stage = store.create_stage(WORDS, FINGERPRINT)
    stage.tables["words"].write(TABLE)
    store.commit_stage(stage, None)
    return stage


@pytest.fixture
def part(stage, tmp_path):
    return next(tmp_path.glob("stages/*/words/*.parquet"))


def test_committed_stage_is_found_by_type_version_and_fingerprint(open_store, stage):
    (stored,) = open_store().list_stages(WORDS, FINGERPRINT)
    assert stored.tables["words"].read() == TABLE
    assert [part.row_count for part in stored.manifest.tables["words"].values()] == [100]
    assert open_store().list_stages(WORDS, "1" * 16) == []
    assert open_store().list_stages(StageType("words", 2, WORDS.outputs)) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda part: part.unlink(),
        lambda part: part.write_bytes(part.read_bytes()[:-1]),
        lambda part: part.copy(part.with_stem("part-00001")),
        lambda part: (part.parents[1] / "manifest.json").write_text('{"form'),
    ],
    ids=["deleted part", "truncated part", "extra part", "truncated manifest"],
)
def test_damaged_stage_is_reported_and_not_used(open_store, part, damage, caplog):
    damage(part)
    assert open_store().list_stages(WORDS) == []
    assert "The stage words is damaged" in caplog.text


def test_flipped_bit_fails_the_read_and_deletes_the_stage(open_store, part):
    part.write_bytes(part.read_bytes().replace("猫".encode(), "猪".encode(), 1))
    store = open_store()
    with pytest.raises(OSError, match="checksum") as raised:
        store.list_stages(WORDS)[0].tables["words"].read()
    assert store.delete_unreadable(raised.value.__notes__[0])
    assert open_store().list_stages(WORDS) == []


def test_intact_stage_survives_an_error_that_names_it(open_store, stage, monkeypatch):
    assert not open_store().delete_unreadable(f"timeout in {stage.directory}")
    monkeypatch.setattr(LocalFileSystem, "fetch", Mock(side_effect=OSError(ENOSPC, "disk full")))
    assert not open_store().delete_unreadable(f"timeout in {stage.directory}")
    assert len(open_store().list_stages(WORDS)) == 1


def test_rows_that_the_driver_cannot_see_are_refused(stage):
    with pytest.raises(SemmapError, match=r"wrote 150 rows .* finds 100 there"):
        stage.tables["words"].register_parts(150)


def test_uncommitted_stage_is_deleted_and_cleanup_spares_other_files(open_store, tmp_path):
    open_store().create_stage(WORDS, FINGERPRINT).tables["words"].write(TABLE)
    (user_file := next(tmp_path.glob("stages/words-*")) / "notes.parquet").write_text("notes")
    assert open_store().list_stages(WORDS) == []
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [user_file]


def test_nothing_is_deleted_once_the_lock_is_lost(open_store, part, tmp_path):
    with LocalFileSystem().lock(str(tmp_path)) as check_lock:
        (tmp_path / LOCK_FILE).unlink()
        with pytest.raises(LockLostError):
            open_store(check_lock).delete_other_stages([])
    assert part.exists()
