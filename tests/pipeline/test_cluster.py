"""Real submissions: a standalone cluster on loopback, and a file system that is not local."""

import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pyspark
import pytest
from helpers import BIN, ROOT, SMALL, build_environment, read_counts, wait_until

from semmap_spark import Results

SPARK_HOME = Path(pyspark.__file__).parent


@pytest.fixture
def cluster(tmp_path):
    """The master's address and two workers, whose Python has no packages of its own."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, environment = f"spark://127.0.0.1:{port}", build_environment()
    environment |= {"SPARK_HOME": str(SPARK_HOME), "SPARK_DAEMON_MEMORY": "256m"}
    environment["SPARK_DAEMON_JAVA_OPTS"] = "-Dspark.master.rest.enabled=false"

    def start_daemon(role, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role}"]
        command += ["--host", "127.0.0.1", "--webui-port", "0", *map(str, arguments)]
        return psutil.Popen(command, cwd=tmp_path, env=environment)

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    daemons = [start_daemon("master.Master", "--port", port)]
    try:
        wait_until(is_listening, daemons[0])
        for name in ("one", "two"):
            options = "--cores", 1, "--memory", "1g", "--work-dir", tmp_path / name
            daemons.append(start_daemon("worker.Worker", *options, address))
        yield address, daemons[1:]
    finally:
        for process in [
            p for daemon in daemons for p in (*daemon.children(recursive=True), daemon)
        ]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for name in ("one", "two"):
            shutil.rmtree(tmp_path / name, ignore_errors=True)


def test_standalone_cluster_gives_the_same_results_after_an_executor_dies(
    cluster, corpus, out, tmp_path
):
    (address, workers), archive = cluster, tmp_path / "environment.tar.gz"
    subprocess.run([sys.executable, ROOT / "deploy/pack.py", archive], check=True)
    environment = build_environment() | {"SEMMAP_ARCHIVE": str(archive)}
    options = ["--master", address, "--executor-cores", "1", "--executor-memory", "1g"]
    options += ["--total-executor-cores", "2"]
    arguments = [corpus, "--out", tmp_path / "out", *SMALL]
    command = [ROOT / "deploy/submit.sh", "standalone", "spark_half", *options, "--", *arguments]
    driver = psutil.Popen(command, cwd=tmp_path, env=environment)

    def find_parsing_executor():
        for executor in (child for worker in workers for child in worker.children()):
            with suppress(psutil.Error):
                files = [m.path for p in executor.children(recursive=True) for m in p.memory_maps()]
                if any(file.endswith("system.dic") for file in files):
                    return executor, files
        return None

    executor, files = wait_until(find_parsing_executor, driver, 600)
    executor.kill()
    assert not [file for file in files if file.startswith(str(ROOT))]
    assert driver.wait() == 0
    assert not list(tmp_path.glob("out/published/*"))
    second_half = [BIN / "spark-submit", ROOT / "jobs/driver_half.py", *arguments]
    shutil.unpack_archive(archive, tmp_path / "packed")  # the driver's Python in cluster mode
    environment = build_environment() | {"PYSPARK_DRIVER_PYTHON": f"{tmp_path}/packed/bin/python"}
    environment["SPARK_HOME"] = str(SPARK_HOME)
    subprocess.run(second_half, env=environment, cwd=tmp_path, check=True)
    shutil.rmtree(tmp_path / "packed")
    assert read_counts(tmp_path / "out") == read_counts(out)
    with Results(tmp_path / "out") as actual, Results(out) as expected:
        for table in ("senses", "synonyms", "arguments", "frames", "sense_occurrences"):
            query = f"SELECT * FROM {table}"
            assert actual.database.fetch_rows(query) == expected.database.fetch_rows(query)
    archive.unlink()


def test_input_and_output_on_a_viewfs_mount(corpus, out, tmp_path):
    inputs = shutil.copytree(corpus, tmp_path / "in [1]")
    shutil.copy(corpus / "sample.txt", inputs / "_z.txt")  # Spark hides such names
    mount = f"spark.hadoop.fs.viewfs.mounttable.test.link./data={tmp_path.as_uri()}"
    command = [BIN / "spark-submit", "--conf", mount, ROOT / "jobs/run.py"]
    command += ["viewfs://test/data/in [1]", "--out", "viewfs://test/data/out", *SMALL]
    subprocess.run(command, env=build_environment(), check=True)
    (read, words, pairs), expected = read_counts(tmp_path / "out"), read_counts(out)
    assert read["repeats"] > read["sentences"] == expected[0]["sentences"]
    assert words == expected[1] and [row[:5] for row in pairs] == [row[:5] for row in expected[2]]
    again = subprocess.run(command, env=build_environment(), capture_output=True, text=True)
    assert "Nothing has changed" in again.stdout  # spark-submit joins the two streams
    assert "INFO" not in again.stdout + again.stderr
    assert not list(tmp_path.glob("out/semmap-leases/*.lease"))
