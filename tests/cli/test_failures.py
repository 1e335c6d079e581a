"""Hostile environments and interruptions end in a result or in one sentence."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess

import pytest
from helpers import BIN, ROOT, SMALL, build_environment, run_semmap, wait_until

from semmap_spark import Results
from semmap_spark.cli.failures import explain_error

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "SPARK_LOCAL_IP": "127.0.0.1"}


def run_process(*command, **options):
    options.setdefault("env", build_environment())
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_version_option_prints_the_version():
    assert run_semmap("--version").startswith("semmap-spark 0.")


def test_japanese_paths_and_output_work_in_an_ascii_locale(corpus, tmp_path):
    inputs, output_directory = shutil.copytree(corpus, tmp_path / "文章"), tmp_path / "結果"
    environment = ASCII_LOCALE | {"PATH": os.environ["PATH"]}
    arguments = inputs, "--out", output_directory, *SMALL, "--set", "verbs.enabled=false"
    run = run_process(BIN / "semmap", "run", *arguments, env=environment)
    assert run.returncode == 0 and "結果" in run.stderr
    assert "WARN" not in run.stderr and "\r" not in run.stderr
    lookup = run_process(
        BIN / "semmap", "noun", "気持ち", "--results", output_directory, env=environment
    )
    assert Results(output_directory).noun("気持ち").neighbours[0].spelling in lookup.stdout


def test_spark_submit_in_an_ascii_locale_names_the_remedy(corpus, tmp_path):
    command = BIN / "spark-submit", ROOT / "jobs/run.py", corpus, "--out", tmp_path / "結果"
    run = run_process(*command, env=build_environment() | {"LC_ALL": "C"})
    assert run.returncode and "set LC_ALL=C.UTF-8" in run.stdout
    assert not list(tmp_path.iterdir())


def test_interrupt_prints_one_sentence(corpus, tmp_path):
    command = [BIN / "semmap", "run", corpus, "--out", tmp_path, *SMALL]
    options = {"stderr": subprocess.PIPE, "text": True, "process_group": 0}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # may be ignored
    run = subprocess.Popen(command, env=build_environment(), **options)
    wait_until(lambda: list(tmp_path.glob("stages/text-*")), run)
    os.killpg(run.pid, signal.SIGINT)
    log = run.communicate()[1]
    assert run.returncode == 130 and log.splitlines()[-1].startswith("Interrupted")
    assert "Traceback" not in log and "\tat " not in log


def test_memory_limit_is_not_reported_as_a_missing_java(corpus, tmp_path):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    environment = build_environment() | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
    command = BIN / "semmap", "run", corpus, "--out", tmp_path
    run = run_process(*command, env=environment, preexec_fn=limit_memory)
    assert run.returncode and "memory limit" in run.stderr.splitlines()[-1]
    assert "Traceback" not in run.stderr and "Java 17" not in run.stderr


def test_full_disk_is_explained_whichever_library_reports_it(spark):
    def write_in_executor(rows):
        with open("/dev/full", "wb", buffering=0) as file:  # noqa: PTH123
            file.write(b"x")

    def write_in_jvm():
        spark._jvm.java.io.FileOutputStream("/dev/full").write(1)

    def write_in_sqlite():
        sqlite3.connect(":memory:").executescript("PRAGMA max_page_count=1; CREATE TABLE t (x)")

    for write in (
        lambda: spark.range(1).foreachPartition(write_in_executor),
        write_in_jvm,
        write_in_sqlite,
    ):
        with pytest.raises(Exception) as raised:
            write()
        assert explain_error(raised.value).startswith("A disk is full")
    assert explain_error(ZeroDivisionError()) is None
