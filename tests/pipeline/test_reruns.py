"""The same output, run again as the corpus and the settings change."""

import gzip
import json
import shutil
import subprocess
from contextlib import chdir
from unittest.mock import Mock

import psutil
import pytest
from helpers import (
    BIN,
    SMALL,
    CommandError,
    build_environment,
    read_counts,
    read_record,
    run_semmap,
    wait_until,
)

from semmap_spark import Results
from semmap_spark.corpus.counting import count_corpus
from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.pipeline.stages import counts
from semmap_spark.sample import generate_sentences
from semmap_spark.storage.filesystem import LocalFileSystem


def test_unchanged_run_needs_no_java(corpus, output_copy):
    command = [BIN / "semmap", "run", corpus, "--out", output_copy, *SMALL]
    process = subprocess.run(command, env={"JAVA_HOME": "/none"}, capture_output=True, text=True)
    assert process.returncode == 0 and "Nothing has changed" in process.stderr


def test_rebuilt_map_stage_keeps_the_published_map(corpus, output_copy, capsys):
    shutil.rmtree(next(output_copy.glob("stages/map-*")))
    run_semmap("run", corpus, "--out", output_copy, *SMALL, "--half", "driver")
    log = capsys.readouterr().err
    assert "Drawing the map" in log and "Nothing has changed" in log


def test_setting_rebuilds_only_its_stages_and_runs_can_be_restored(corpus, output_copy):
    first = read_record(output_copy)
    for groups in (2, 3):
        options = "--set", f"nouns.groups={groups}", "--set", "run.keep=2"
        run_semmap("run", corpus, "--out", output_copy, *SMALL, *options)
        assert set(read_record(output_copy)["stages"]) == {"map", "publish"}
        (Results(output_copy).folder / "my notes.txt").write_text("mine")
    now, before = json.loads(run_semmap("history", "list", output_copy, "--json"))
    assert (now["groups"], before["groups"]) == (3, 2)
    assert not (output_copy / "runs" / first["run"]).exists()
    assert len(list(output_copy.glob("stages/map-*"))) == 1
    run_semmap("history", "restore", output_copy, before["run"])
    assert read_record(output_copy)["found"]["groups"] == 2
    run_semmap("run", corpus, "--out", output_copy, *SMALL, "--set", "run.keep=1")
    assert len(list(output_copy.glob("runs/*/results.sqlite"))) == 1
    assert len(list(output_copy.glob("runs/*/my notes.txt"))) == 2


def test_added_changed_and_removed_files_give_the_counts_of_a_fresh_run(tmp_path, monkeypatch):
    (corpus := tmp_path / "corpus[1]").mkdir()
    out, lines = tmp_path / "out[1]", list(generate_sentences())
    removed = [f"{n}匹の麒麟が首を伸ばす。" for n in range(20)]
    for name, file_lines in {
        "_a.txt": lines[::2],
        "b[1].txt": lines[:900] + removed,
        "c": lines[1::4],
        "d": lines[:900:3],
    }.items():
        (corpus / name).write_text("\n".join(file_lines), "utf-8")
    run_semmap("run", corpus, "--out", out, *SMALL)
    assert Results(out).noun("麒麟").count == 20

    (corpus / "b[1].txt").unlink()  # so some unparsed sentences of d become first copies
    (corpus / "c").write_text("\n".join(lines[1::8]), "utf-8")
    monkeypatch.setattr(counts, "count_corpus", counting := Mock(wraps=count_corpus))
    run_semmap("run", corpus, "--out", out, *SMALL, "--half", "spark", "--accept-changes")
    (corpus / "新 しい.txt.gz").write_bytes(gzip.compress("\n".join(lines[300:]).encode()))
    run_semmap("run", corpus, "--out", out, *SMALL)
    is_incremental = [call.args[-1] is not None for call in counting.call_args_list]
    assert is_incremental == [False, True]
    run_semmap("run", corpus, "--out", tmp_path / "fresh", *SMALL)
    assert read_record(out)["files_parsed"] == 1
    assert read_counts(out) == read_counts(tmp_path / "fresh")
    earlier = Results(out, json.loads(run_semmap("history", "list", out, "--json"))[1]["run"])
    assert Results(out).map().groups[0].id in earlier.table("groups")["id"].to_pylist()
    assert Results(out).table("neighbours") == Results(tmp_path / "fresh").table("neighbours")
    assert Results(out).table("synonyms") == Results(tmp_path / "fresh").table("synonyms")
    assert "麒麟" in json.loads(run_semmap("history", "compare", out))["words"]["removed"]


def test_killed_driver_loses_only_unfinished_work(corpus, out, tmp_path):
    """Duplicates make enough slices for one to be cut, and leave the counts as they are."""
    longer = shutil.copytree(corpus, tmp_path / "corpus")
    (longer / "z.txt").write_text(
        (corpus / "sample.txt").read_text("utf-8").join("\n" * 45), "utf-8"
    )
    arguments = [
        "run",
        longer,
        "--out",
        tmp_path / "out",
        *SMALL,
        "--set",
        "run.checkpoint_blocks=1",
    ]
    driver = psutil.Popen([BIN / "semmap", *arguments], env=build_environment())
    (done, *_) = wait_until(lambda: list(tmp_path.glob("out/stages/slice-*/manifest.json")), driver)
    for process in [driver, *driver.children(recursive=True)]:
        process.kill()
    driver.wait()
    parsed = len(list(tmp_path.glob("out/stages/slice-*/manifest.json")))
    run_semmap(*arguments)
    assert done.exists() and len(list(tmp_path.glob("out/stages/slice-*"))) > parsed
    assert read_counts(tmp_path / "out")[1:] == read_counts(out)[1:]


def test_second_run_on_one_output_is_refused(corpus, output_copy):
    with LocalFileSystem().lock(str(output_copy)), pytest.raises(CommandError, match="Another run"):
        run_semmap("run", corpus, "--out", output_copy, *SMALL)


def test_user_dictionary_reaches_the_executors_and_parses_everything(corpus, output_copy, tmp_path):
    entry = "楔形の大釘,5146,5146,-5000,楔形の大釘,名詞,普通名詞,一般,*,*,*,"
    entry += "クサビガタノオオクギ,鎹,*,A,*,*,*,*"
    (tmp_path / "user.csv").write_text(entry + "\n", "utf-8")
    user, (system,) = tmp_path / "user.dic", DictionaryChoice().list_files()
    build = [BIN / "sudachipy", "ubuild", "-s", system, "-o", user, tmp_path / "user.csv"]
    subprocess.run(build, check=True)
    with chdir(tmp_path):
        run_semmap(
            "run", corpus, "--out", output_copy, *SMALL, "--set", 'dictionary.user=["user.dic"]'
        )
    assert Results(output_copy).tag("釘を打ち込む。")  # in another working directory
    assert read_record(output_copy)["files_parsed"] == 2
    assert Results(output_copy).noun("鎹").count == 3
