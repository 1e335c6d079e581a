"""A locked output directory, and a Spark session that starts on first use."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyspark.sql import SparkSession

from semmap_spark.corpus.session import open_filesystem, start_spark
from semmap_spark.results.database import Database
from semmap_spark.results.history import STORE, History
from semmap_spark.storage.filesystem import LOCK_FILE, FileSystem, LockCheck
from semmap_spark.storage.lease import LEASE_DIRECTORY
from semmap_spark.storage.stages import StageStore

_ENTRIES = "stages/", "runs/", "published/", "corrections/", LOCK_FILE, f"{LEASE_DIRECTORY}/"


@dataclass
class Workspace:
    fs: FileSystem
    root: str
    scratch: Path  # a local temporary directory
    check_lock: LockCheck

    @cached_property
    def spark(self) -> SparkSession:
        return start_spark()

    @cached_property
    def store(self) -> StageStore:
        return StageStore(self.fs, f"{self.root}/stages", self.scratch, self.check_lock)

    @property
    def history(self) -> History:
        return History(self.fs, self.root, self.check_lock)

    @property
    def managed_prefixes(self) -> list[str]:
        """The paths that runs write, which are never input."""
        return [f"{self.root}/{name}" for name in _ENTRIES]

    def open_database(self, run: str) -> closing[Database]:
        """Open the results of a published `run`, without corrections."""
        path = f"{self.history.get_directory(run)}/{STORE}"
        return closing(Database(self.fs.fetch(path, self.scratch)))


@contextmanager
def open_workspace(output_directory: str) -> Iterator[Workspace]:
    fs = open_filesystem(output_directory)
    root = fs.resolve(output_directory).rstrip("/")
    with tempfile.TemporaryDirectory(prefix="semmap-") as scratch, fs.lock(root) as check_lock:
        yield Workspace(fs, root, Path(scratch), check_lock)
