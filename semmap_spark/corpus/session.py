"""Starting Spark without overriding anything that spark-submit was given, and observing it."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache

from py4j.protocol import Py4JError
from pyspark import SparkConf
from pyspark.sql import SparkSession

from semmap_spark.corpus.java import is_submitted, launch_jvm
from semmap_spark.schemas.progress import ProgressCallback
from semmap_spark.storage.filesystem import FileSystem, LocalFileSystem, is_local
from semmap_spark.storage.hadoop import HadoopFileSystem

# Rows of most stages are blocks of about a megabyte.
_SQL_DEFAULTS = {
    "spark.sql.execution.arrow.maxBytesPerBatch": "2m",
    "spark.sql.parquet.enableVectorizedReader": "false",
    "spark.sql.files.openCostInBytes": "256k",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "2000",
}
# Their cells are compressed already.
_CORE_DEFAULTS = {"spark.shuffle.compress": "false", "spark.shuffle.spill.compress": "false"}
# The JVM only moves large cells, so its optimising compiler would take more time than it saves.
_JAVA_OPTIONS = (
    "-XX:+UseParallelGC -XX:TieredStopAtLevel=1"
    " -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"  # Linux only
)
_UNSUBMITTED_DEFAULTS = {
    "spark.app.name": "semmap-spark",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.memory": "2g",
    "spark.driver.defaultJavaOptions": _JAVA_OPTIONS,
}
_POLL_SECONDS = 1
_REGISTRATION_POLL_SECONDS, _REGISTRATION_TIMEOUT_SECONDS = 2, 30


def start_spark() -> SparkSession:
    defaults = {} if is_submitted() else _UNSUBMITTED_DEFAULTS
    with launch_jvm(SparkConf().setAll(list(defaults.items()))):
        user_conf = SparkConf()
        defaults = defaults | {k: v for k, v in _CORE_DEFAULTS.items() if not user_conf.contains(k)}
        spark = SparkSession.builder.config(map=dict(defaults)).getOrCreate()
    context, core_count = spark.sparkContext, count_cores(spark)
    defaults = _SQL_DEFAULTS | {"spark.sql.files.minPartitionNum": str(2 * core_count)}
    if str(context.master).startswith("local"):
        defaults["spark.sql.shuffle.partitions"] = str(4 * core_count)
        if "PYSPARK_PYTHON" not in os.environ:
            context.pythonExec = sys.executable
    for key, value in defaults.items():
        if not context.getConf().contains(key):
            spark.conf.set(key, value)
    return spark


def start_if_cluster_mode() -> None:
    """YARN fails an application whose driver starts no context, as a run without work would."""
    if SparkConf().get("spark.submit.deployMode") == "cluster":
        start_spark()


def open_filesystem(location: str) -> FileSystem:
    """Return the file system of a path or URI. Only a remote one starts Spark."""
    if is_local(location):
        return LocalFileSystem()
    spark = start_spark()
    return HadoopFileSystem(spark._jvm, spark._jsc.hadoopConfiguration(), location)


def count_cores(spark: SparkSession) -> int:
    """Return the cores that Spark has or was asked for; executors may not have registered yet."""
    context = spark.sparkContext
    requested = 0
    if not str(context.master).startswith("local"):
        requested = count_requested_cores(dict(context.getConf().getAll()))
        if not requested:
            _wait_for_executors(spark)
    return max(context.defaultParallelism, requested)


def count_requested_cores(conf: Mapping[str, str]) -> int:
    """Return the cores that `conf` asks a cluster for, or 0 if it sets no limit."""
    if cores := conf.get("spark.default.parallelism") or conf.get("spark.cores.max"):
        return int(cores)
    is_dynamic = conf.get("spark.dynamicAllocation.enabled", "").lower() == "true"
    max_executors = conf.get("spark.dynamicAllocation.maxExecutors") if is_dynamic else None
    executor_count = int(max_executors or conf.get("spark.executor.instances", "0"))
    return executor_count * int(conf.get("spark.executor.cores", "1"))


@cache
def _wait_for_executors(spark: SparkSession) -> None:
    """Wait until a cluster has some executors and their number has stopped growing."""
    deadline, previous_count = time.monotonic() + _REGISTRATION_TIMEOUT_SECONDS, 0
    while time.monotonic() < deadline:
        count = spark._jsc.sc().statusStore().executorList(True).size() - 1  # less the driver
        if count == previous_count > 0:
            return
        previous_count = count
        time.sleep(_REGISTRATION_POLL_SECONDS)


def count_shuffled_bytes() -> int:
    """Return the bytes that this application has written for shuffles; 0 before Spark starts."""
    if (spark := SparkSession._instantiatedSession) is None:
        return 0
    executors = spark._jsc.sc().statusStore().executorList(False)
    return sum(executors.apply(index).totalShuffleWrite() for index in range(executors.size()))


@contextmanager
def use_one_task_per_file(spark: SparkSession) -> Iterator[None]:
    """Stop Spark from packing small files together, for work that is slow for its input size."""
    key = "spark.sql.files.openCostInBytes"
    original = str(spark.conf.get(key))
    if not spark.sparkContext.getConf().contains(key):
        spark.conf.set(key, "128m")
    try:
        yield
    finally:
        spark.conf.set(key, original)


@contextmanager
def track_tasks(on_progress: ProgressCallback) -> Iterator[None]:
    """Report the completed and total tasks of Spark's active stages, from a thread."""
    stopped = threading.Event()

    def poll_tasks() -> None:
        while not stopped.wait(_POLL_SECONDS):
            if spark := SparkSession._instantiatedSession:
                tracker = spark.sparkContext.statusTracker()
                infos = map(tracker.getStageInfo, tracker.getActiveStageIds())
                if stages := list(filter(None, infos)):
                    completed = sum(stage.numCompletedTasks for stage in stages)
                    on_progress(completed, sum(stage.numTasks for stage in stages))

    def poll_until_failure() -> None:
        with suppress(Py4JError, OSError):  # the main thread reports a dead JVM
            poll_tasks()

    thread = threading.Thread(target=poll_until_failure, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
