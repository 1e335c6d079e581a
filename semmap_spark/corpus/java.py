"""The JVM under Spark: its version, its locale and its log."""

import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from py4j.java_gateway import JVMView
from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway

from semmap_spark.errors import SemmapError

MIN_JAVA_VERSION = 17
_UTF8_LOCALE = "C.UTF-8"
# What a JVM in an ASCII locale makes of a non-ASCII character in an argument.
_MANGLED_TEXT = re.compile(r"\?\?|[^\x00-\x7f]")


def is_submitted() -> bool:
    """Return whether spark-submit started this process, and so its JVM."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


@contextmanager
def launch_jvm(conf: SparkConf) -> Iterator[None]:
    """Start a JVM with `conf` if there is none, for a Spark context made inside this block."""
    interrupt_handler = signal.getsignal(signal.SIGINT)
    if SparkContext._gateway is None and not is_submitted():
        _check_java_version()
        if "utf" not in (os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE", "")).lower():
            os.environ["LC_ALL"] = _UTF8_LOCALE  # Java encodes file names by the locale
        # Failures reach Python as exceptions, so the JVM's own output is only noise.
        streams = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        SparkContext._ensure_initialized(gateway=launch_gateway(conf, streams))  # type: ignore[no-untyped-call]
    yield
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt_handler)  # PySpark's handler re-enters py4j


def prepare_submitted_jvm(arguments: Iterable[str]) -> None:
    """Silence spark-submit's log, and refuse `arguments` that its JVM cannot represent."""
    SparkContext._ensure_initialized()
    jvm: JVMView = SparkContext._jvm
    if not SparkConf().contains("spark.log.level"):  # failures reach Python as exceptions
        utilities = getattr(getattr(jvm.org.apache.spark.util, "Utils$"), "MODULE$")
        utilities.initializeLogIfNecessary(False, True)  # else the context would reset the level
        utilities.setLogLevelIfNeeded("FATAL")
    encoding = jvm.System.getProperty("sun.jnu.encoding")
    if "ANSI" in encoding and (argument := next(filter(_MANGLED_TEXT.search, arguments), None)):
        raise SemmapError(
            f"spark-submit runs in an ASCII locale, so Java cannot represent {argument}; "
            f"set LC_ALL={_UTF8_LOCALE} before it."
        )


def _check_java_version() -> None:
    home, output = os.environ.get("JAVA_HOME"), ""
    if java := shutil.which(f"{home}/bin/java" if home else "java"):
        process = subprocess.run([java, "-version"], capture_output=True, text=True)
        output = process.stdout + process.stderr
        if process.returncode:
            cause = "; ".join(output.strip().splitlines()[:2]) or f"status {process.returncode}"
            raise SemmapError(
                f"Java cannot start ({cause}); check this process's memory limit (ulimit -v)."
            )
    version = re.search(r'version "(\d+)', output)
    if version is None or int(version[1]) < MIN_JAVA_VERSION:
        raise SemmapError(
            f"Spark needs Java {MIN_JAVA_VERSION} or later: install it, for example with "
            "`apt install default-jre-headless`."
        )
