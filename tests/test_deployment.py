"""The parts of the deployment files that run without a cluster."""

import os
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import pyspark
import pytest
from helpers import ROOT

JARS = Path(pyspark.__file__).with_name("jars")


@pytest.fixture
def submit(tmp_path):
    """Run submit.sh against a spark-submit that prints its driver's Python and its arguments."""
    (mock := tmp_path / "spark-submit").write_text(
        '#!/bin/sh\nprintf "%s\\n" "${PYSPARK_DRIVER_PYTHON-unset}" "$@"\n'
    )
    mock.chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYSPARK_DRIVER_PYTHON": "/gateway"}
    environment["SEMMAP_ARCHIVE"] = str(mock)

    def run_script(*arguments):
        command = [ROOT / "deploy/submit.sh", *arguments]
        process = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)
        return (process.stdout + process.stderr).decode().splitlines()

    return run_script


def test_yarn_cluster_mode_ships_files_and_uses_packed_python(submit, tmp_path):
    for name in ("動詞 表.txt", "a.toml"):
        (tmp_path / name).touch()
    options = "--deploy-mode", "cluster", "--files", "user.dic"
    arguments = "hdfs:///in", "--verbs", tmp_path / "動詞 表.txt", "--config=a.toml"
    driver_python, *command = submit("yarn", "run", *options, "--", *arguments)
    assert driver_python == "unset"
    assert "spark.yarn.appMasterEnv.PYSPARK_PYTHON=./environment/bin/python" in command
    assert command[-8:] == [
        *("--files", f"{tmp_path}/動詞 表.txt#0-動詞 表.txt,a.toml#1-a.toml,user.dic"),
        *(f"{ROOT}/jobs/run.py", "hdfs:///in", "--verbs", "0-動詞 表.txt", "--config", "1-a.toml"),
    ]
    assert submit("yarn", "run", "--", "in")[0] == "/gateway"
    assert "needs yarn" in submit("standalone", "run", *options, "--", "in")[0]


def test_s3a_settings_are_added_only_for_s3a_paths(submit):
    assert f"{ROOT}/conf/s3a.conf" in submit("kubernetes", "run", "--", "in", "--out=s3a://b/out")
    assert f"{ROOT}/conf/s3a.conf" not in submit("kubernetes", "run", "--", "s3://b/in")


def test_image_tag_and_connector_match_installed_versions():
    for name in ("deploy/Dockerfile", "deploy/cronjob.yaml", "conf/spark-kubernetes.conf"):
        assert f"semmap-spark:{version('semmap-spark')}" in (ROOT / name).read_text()
    dockerfile = (ROOT / "deploy/Dockerfile").read_text()
    hadoop_version = re.search(r"hadoop-aws:([\d.]+)", dockerfile)[1]
    assert (JARS / f"hadoop-client-api-{hadoop_version}.jar").exists()
    assert f"spark-hadoop-cloud_2.13:{pyspark.__version__}" in dockerfile
