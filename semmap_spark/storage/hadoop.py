"""Any file system that Spark can reach, through Hadoop's classes in the driver's JVM."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from uuid import uuid4

from py4j.java_gateway import JavaObject, JVMView
from py4j.protocol import Py4JJavaError

from semmap_spark.errors import SemmapError, StorageError
from semmap_spark.storage.filesystem import REMOTE_THREADS, File, LockCheck, make_temporary_path
from semmap_spark.storage.lease import Lease

_MIN_SPOOLED_BYTES = 64 << 10


class HadoopFileSystem:
    def __init__(self, jvm: JVMView, configuration: JavaObject, uri: str) -> None:
        self._hadoop, self._java = jvm.org.apache.hadoop, jvm.java
        self._path = self._hadoop.fs.Path
        try:
            self._fs = self._path(uri).getFileSystem(configuration)
        except Py4JJavaError as error:
            reason = error.java_exception.getMessage()
            remedy = "; writing to S3 needs s3a:// and its connector" * uri.startswith("s3")
            raise SemmapError(f"Spark cannot reach {uri}: {reason}{remedy}.") from None

    def resolve(self, path: str) -> str:
        return str(self._fs.makeQualified(self._path(path)).toString())

    def expand(self, pattern: str) -> list[str]:
        if self._fs.exists(self._path(pattern)):
            return [self.resolve(pattern)]
        matches = self._fs.globStatus(self._path(pattern)) or []
        return [status.getPath().toString() for status in matches]

    def list_names(self, directory: str) -> list[str]:
        if not self._fs.exists(path := self._path(directory)):
            return []
        return sorted(status.getPath().getName() for status in self._fs.listStatus(path))

    def walk(self, path: str) -> Iterator[File]:
        """List the directories of each level in parallel."""

        def list_entries(directory: str) -> list[File | str]:
            return [
                status.getPath().toString()
                if status.isDirectory()
                else File(
                    status.getPath().toString(), status.getLen(), status.getModificationTime()
                )
                for status in self._fs.listStatus(self._path(directory))
            ]

        directories = [path]
        with ThreadPoolExecutor(REMOTE_THREADS) as pool:
            while directories:
                map_level = pool.map if len(directories) > 1 else map
                entries = list(chain(*map_level(list_entries, directories)))
                yield from (entry for entry in entries if isinstance(entry, File))
                directories = [entry for entry in entries if isinstance(entry, str)]

    def read(self, path: str, size: int | None = None, offset: int = 0) -> bytes:
        try:
            with closing(self._fs.open(self._path(path))) as stream:
                stream.seek(offset)
                if size is None or size < _MIN_SPOOLED_BYTES:
                    return bytes(stream.readNBytes(size) if size else stream.readAllBytes())
                size = min(size, self._fs.getFileStatus(self._path(path)).getLen() - offset)
                return self._spool_bytes(stream, size)
        except Py4JJavaError as error:
            cause = error.java_exception.toString().partition("\n")[0]
            if "FileNotFoundException" in cause or "AccessControlException" in cause:
                raise PermissionError(cause) from error  # of this file alone
            raise StorageError(f"{path} cannot be read ({cause}).") from error

    def _spool_bytes(self, stream: JavaObject, size: int) -> bytes:
        """py4j converts arrays byte by byte, so pass them through Spark's local directory."""
        directory = os.environ.get("SPARK_LOCAL_DIRS", "").partition(",")[0]
        with NamedTemporaryFile(dir=directory if Path(directory).is_absolute() else None) as spool:
            with closing(self._java.io.FileOutputStream(spool.name)) as sink:
                self._hadoop.io.IOUtils.copyBytes(stream, sink, size, False)
            return spool.read()

    def write(self, path: str, data: bytes) -> None:
        temporary = self._path(make_temporary_path(path))
        with closing(self._fs.create(temporary)) as stream:
            stream.write(data)
        if not self._fs.rename(temporary, self._path(path)):
            raise SemmapError(f"{path} could not be written; check the directory's permissions.")

    def upload(self, source: Path, path: str) -> None:
        self._fs.copyFromLocalFile(self._path(f"file://{source}"), self._path(path))

    def fetch(self, path: str, scratch: Path) -> Path:
        copy = scratch / f"{uuid4().hex}{Path(path).suffix}"
        self._fs.copyToLocalFile(False, self._path(path), self._path(f"file://{copy}"), True)
        return copy

    def delete(self, path: str) -> None:
        target = self._path(path)
        if self._fs.exists(target) and (self._fs.isFile(target) or not self.list_names(path)):
            self._fs.delete(target, False)

    def lock(self, directory: str) -> AbstractContextManager[LockCheck]:
        return Lease(self, directory).hold()
