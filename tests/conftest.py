import os
import shutil

import pytest
from grouped import run_grouped
from helpers import SMALL, run_semmap
from hypothesis import HealthCheck, settings

from semmap_spark import Results
from semmap_spark.corpus.session import start_spark
from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.japanese.parser import Parser
from semmap_spark.sample import generate_sentences

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
# For the S3 server on loopback. Workers inherit these from the JVM, so set them before it starts.
os.environ |= {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}
os.environ |= {"AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=2000
)
settings.load_profile("seeded")

MARKUP = '<img src=x onerror="window.hacked=1">'


@pytest.fixture(scope="session")
def parser():
    return Parser()


@pytest.fixture(scope="session")
def normalizer():
    return Normalizer()


@pytest.fixture(scope="session")
def spark():
    return start_spark()


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The demo's sample, and sentences that a page or a spreadsheet could take for code."""
    directory = tmp_path_factory.mktemp("corpus")
    hostile = [
        f"{MARKUP}と書かれた貼り紙の前で、{n}人が壁に楔形の大釘を打ち込んだ。" for n in range(3)
    ]
    (directory / "sample.txt").write_text("\n".join(generate_sentences()), "utf-8")
    (directory / "=1+1 <b>.txt").write_text("\n".join(hostile), "utf-8")
    return directory


@pytest.fixture(scope="session")
def out(tmp_path_factory, corpus):
    """A finished run, which tests must leave as it is."""
    directory = tmp_path_factory.mktemp("out")
    run_semmap("run", corpus, "--out", directory, *SMALL)
    return directory


@pytest.fixture(scope="session")
def grouped_out(tmp_path_factory):
    """A finished run with sub-corpora, which tests must leave as it is."""
    return run_grouped(tmp_path_factory.mktemp("grouped [1]"))


@pytest.fixture
def output_copy(out, tmp_path):
    """A copy of that run which a test may modify."""
    return shutil.copytree(out, tmp_path / "out")


@pytest.fixture(scope="session")
def results(out):
    with Results(out) as opened:
        yield opened
