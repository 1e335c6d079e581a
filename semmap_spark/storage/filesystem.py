"""The file system interface, and its local implementation, which needs no Java."""

import fcntl
import glob
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol
from uuid import uuid4

from semmap_spark.errors import LockBusyError, LockLostError

LOCK_FILE = "semmap.lock"
REMOTE_THREADS = 16  # concurrent requests to a file system
_URI_ROOT = re.compile(r"(?!file:)[a-zA-Z][a-zA-Z0-9+.-]+:(//[^/]*|(?=/))")

type LockCheck = Callable[[], None]  # raises LockLostError unless this process holds the lock


class File(NamedTuple):
    path: str
    size: int
    modified: int


class FileSystem(Protocol):
    def resolve(self, path: str) -> str:
        """Return the absolute form of `path`."""

    def expand(self, pattern: str) -> list[str]:
        """Return `pattern` itself if that path exists, else its matches as a glob."""

    def list_names(self, directory: str) -> list[str]:
        """Return the sorted entry names of `directory`, or [] if it is missing."""

    def walk(self, path: str) -> Iterator[File]:
        """Yield the file at `path`, or every file below that directory."""

    def read(self, path: str, size: int | None = None, offset: int = 0) -> bytes:
        """Return up to `size` bytes from `offset`; by default, the whole file."""

    def write(self, path: str, data: bytes) -> None:
        """Create a file atomically."""

    def upload(self, source: Path, path: str) -> None:
        """Copy the local file `source` to `path`."""

    def fetch(self, path: str, scratch: Path) -> Path:
        """Return a local path with the content of `path`, copied into `scratch` if remote."""

    def delete(self, path: str) -> None:
        """Delete a file, or a directory if it is empty."""

    def lock(self, directory: str) -> AbstractContextManager[LockCheck]:
        """Exclude other processes from `directory` until this one leaves the context or dies."""


def is_local(location: str) -> bool:
    return not _URI_ROOT.match(location)


def get_root(location: str) -> str:
    """Return the scheme and authority of a URI, with a slash: "s3://bucket/", "viewfs:/" or "/"."""
    return f"{match[0]}/" if (match := _URI_ROOT.match(location)) else "/"


def make_temporary_path(path: str) -> str:
    return f"{path}.{uuid4().hex[:8]}.draft"


class LocalFileSystem:
    def resolve(self, path: str) -> str:
        if path.startswith("file:"):
            path = "/" + path.removeprefix("file:").lstrip("/")
        return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111

    def expand(self, pattern: str) -> list[str]:
        pattern = self.resolve(pattern)
        if Path(pattern).exists():
            return [pattern]
        return glob.glob(pattern, recursive=True, include_hidden=True)  # noqa: PTH207

    def list_names(self, directory: str) -> list[str]:
        try:
            return sorted(path.name for path in Path(directory).iterdir())
        except FileNotFoundError, NotADirectoryError:
            return []

    def walk(self, path: str, ancestors: tuple[Path, ...] = ()) -> Iterator[File]:
        entry = Path(path)
        if not entry.is_dir():
            status = (
                entry.stat() if entry.exists() else entry.lstat()
            )  # the reader names a dead link
            yield File(path, status.st_size, status.st_mtime_ns)
        elif (target := entry.resolve()) not in ancestors:  # symbolic links can form a cycle
            for child in entry.iterdir():
                yield from self.walk(str(child), (*ancestors, target))

    def read(self, path: str, size: int | None = None, offset: int = 0) -> bytes:
        with Path(path).open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def write(self, path: str, data: bytes) -> None:
        _write_atomically(BytesIO(data), path)

    def upload(self, source: Path, path: str) -> None:
        with source.open("rb") as file:
            _write_atomically(file, path)

    def fetch(self, path: str, scratch: Path) -> Path:
        return Path(path)

    def delete(self, path: str) -> None:
        if Path(path).is_dir():
            with suppress(OSError):
                Path(path).rmdir()
        else:
            Path(path).unlink(missing_ok=True)

    @contextmanager
    def lock(self, directory: str) -> Iterator[LockCheck]:
        path = Path(directory, LOCK_FILE)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:

            def check_lock() -> None:
                # Once the file is deleted, another process can lock a new one of the same name.
                if not path.exists() or not os.path.samestat(path.stat(), os.fstat(file.fileno())):
                    raise LockLostError(directory)

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LockBusyError(directory) from None
            yield check_lock


def _write_atomically(source: BinaryIO, path: str) -> None:
    temporary = Path(make_temporary_path(path))
    temporary.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("wb") as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file)  # else a power cut could leave the renamed file empty
    temporary.replace(path)
