from pathlib import Path

import pytest
from helpers import CommandError, run_semmap
from release import copy_release

from semmap_spark.storage.filesystem import make_temporary_path


def test_rejected_texts_persist_until_restored(tmp_path):
    out = copy_release(tmp_path)
    run_semmap("examples", "reject", out, " 釘を打った。 ", "大釘", "大釘")
    assert run_semmap("examples", "rejected", out) == "大釘\n釘を打った。\n"
    run_semmap("examples", "restore", out, "大釘")
    assert run_semmap("examples", "rejected", out) == "釘を打った。\n"
    with pytest.raises(CommandError, match="not rejected"):
        run_semmap("examples", "restore", out, "大釘")
    with pytest.raises(CommandError, match="one line"):
        run_semmap("examples", "reject", out, " ")


def test_interrupted_write_rejects_no_text(tmp_path):
    out = copy_release(tmp_path)
    Path(make_temporary_path(f"{out}/corrections/rejected-0.txt")).write_text("大釘", "utf-8")
    assert "大釘" not in run_semmap("examples", "rejected", out)
