"""The file systems of input files, as the driver and as Python workers open them."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from glob import glob

from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from pyspark.sql import SparkSession

from semmap_spark.corpus.session import open_filesystem
from semmap_spark.storage.filesystem import FileSystem, get_root
from semmap_spark.storage.hadoop import HadoopFileSystem
from semmap_spark.storage.object_store import INPUT_SCHEMES, ObjectStore

_JAVA_OPTIONS = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


def open_input_filesystem(location: str) -> FileSystem:
    return (
        ObjectStore(location) if location.startswith(INPUT_SCHEMES) else open_filesystem(location)
    )


def open_roots(paths: Iterable[str]) -> dict[str, FileSystem]:
    """Return the driver's file system for each `get_root` of `paths`."""
    return {root: open_input_filesystem(root) for root in set(map(get_root, paths))}


@dataclass(frozen=True)
class WorkerFileSystems:
    """Lets a task open its own inputs. For a Hadoop file system it starts a small JVM."""

    picklable: dict[str, FileSystem]  # by root
    hadoop_xml: str = ""
    class_path: str = ""

    @classmethod
    def from_driver(cls, spark: SparkSession, roots: dict[str, FileSystem]) -> WorkerFileSystems:
        picklable = {root: fs for root, fs in roots.items() if not isinstance(fs, HadoopFileSystem)}
        if len(picklable) == len(roots) or not (jvm := spark._jvm):
            return cls(picklable)
        writer = jvm.java.io.StringWriter()
        spark._jsc.hadoopConfiguration().writeXml(writer)
        return cls(picklable, writer.toString(), jvm.System.getProperty("java.class.path"))

    @contextmanager
    def connect(self) -> Iterator[Callable[[str], FileSystem]]:
        """Yield a function from a path to its file system."""
        with ExitStack() as stack:
            get_gateway = cache(lambda: stack.enter_context(self._launch_jvm()))

            @cache
            def open_root(root: str) -> FileSystem:
                if root in self.picklable:
                    return self.picklable[root]
                jvm = get_gateway().jvm
                configuration = jvm.org.apache.hadoop.conf.Configuration()
                configuration.addResource(
                    jvm.java.io.ByteArrayInputStream(self.hadoop_xml.encode())
                )
                return HadoopFileSystem(jvm, configuration, root)

            yield lambda path: open_root(get_root(path))

    @contextmanager
    def _launch_jvm(self) -> Iterator[JavaGateway]:
        """Use YARN's class path, the executor's Spark and --jars, and the driver's class path."""
        spark_jars = f"{os.environ.get('SPARK_HOME', '')}/jars/*"
        paths = os.environ.get("CLASSPATH"), spark_jars, "./*", self.class_path
        class_path = os.pathsep.join(filter(None, paths))
        jars = (path for entry in class_path.split(os.pathsep) for path in glob(entry))  # noqa: PTH207
        port, token, process = launch_gateway(
            jarpath=next(path for path in jars if "py4j" in path and path.endswith(".jar")),
            classpath=class_path,
            javaopts=_JAVA_OPTIONS,
            java_path=shutil.which(f"{os.environ.get('JAVA_HOME')}/bin/java") or "java",
            die_on_exit=True,
            enable_auth=True,
            return_proc=True,
        )
        gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token))
        try:
            yield gateway
        finally:
            gateway.close()
            process.kill()
            process.wait()
