import os
from unittest.mock import Mock

from semmap_spark.storage import cache


def test_new_file_evicts_only_the_files_that_are_long_unused(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "get_cache_directory", lambda: tmp_path)
    (tmp_path / "runs").mkdir()
    write_file = Mock(side_effect=lambda path: path.write_text("content"))
    for path in [tmp_path / "runs", *(cache.ensure_cached(n, write_file) for n in ("old", "used"))]:
        os.utime(path, (0, 0))
    for name in ("used", "new"):
        assert cache.ensure_cached(name, write_file).read_text() == "content"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "runs", "used"]
    assert write_file.call_count == 3
