"""Reading from S3 and the other file systems of `pyarrow.fs`, without Java."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from glob import has_magic, translate
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from pyarrow import fs as arrow_fs

from semmap_spark.errors import SemmapError, StorageError
from semmap_spark.storage.filesystem import File, LockCheck

# Input with these schemes needs no Spark connector. Others keep the cluster's Hadoop settings.
INPUT_SCHEMES = "s3://", "gs://"
_RETRY_DELAYS_SECONDS = 0.2, 1, 4
_TIMEOUT_SECONDS = 60
_FETCH_BYTES = 32 << 20


class ObjectStore:
    """A read-only `FileSystem` for one bucket or host. Workers receive it pickled."""

    def __init__(self, uri: str) -> None:
        scheme, _, location = uri.partition("://")
        authority = location.partition("/")[0]
        self._root = f"{scheme}://{authority}"
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
        try:
            if scheme in ("s3", "s3a"):  # `from_uri` would ask AWS even about another endpoint
                region = region or (
                    "us-east-1" if endpoint else arrow_fs.resolve_s3_region(authority)
                )
                self._fs, self._prefix = (
                    arrow_fs.S3FileSystem(
                        endpoint_override=endpoint, region=region, request_timeout=_TIMEOUT_SECONDS
                    ),
                    authority,
                )
            else:
                self._fs, prefix = arrow_fs.FileSystem.from_uri(f"{self._root}/")
                self._prefix = prefix.rstrip("/")
        except (OSError, pa.ArrowException) as error:
            raise SemmapError(
                f"pyarrow.fs cannot reach {uri} ({error}); copy it to this machine."
            ) from None

    def resolve(self, path: str) -> str:
        return path.rstrip("/")

    def expand(self, pattern: str) -> list[str]:
        pattern = self.resolve(pattern)
        if self._get_info(pattern).type != arrow_fs.FileType.NotFound:
            return [pattern]
        if not has_magic(pattern):
            return []
        directory = re.split(r"[*?\[]", pattern)[0].rpartition("/")[0]
        regex = re.compile(translate(pattern, recursive=True, include_hidden=True))
        paths = (self._get_uri(info) for info in self._list_entries(directory, recursive=True))
        return list(filter(regex.match, paths))

    def list_names(self, directory: str) -> list[str]:
        return sorted(info.base_name for info in self._list_entries(directory, recursive=False))

    def walk(self, path: str) -> Iterator[File]:
        info = self._get_info(path)
        for entry in [info] if info.is_file else self._list_entries(path, recursive=True):
            if entry.is_file:  # a listing has milliseconds, but a single object only seconds
                yield File(self._get_uri(entry), entry.size, (entry.mtime_ns or 0) // 10**9)

    def read(self, path: str, size: int | None = None, offset: int = 0) -> bytes:
        def read_range() -> bytes:
            with self._fs.open_input_file(self._get_key(path)) as file:
                return bytes(file.read_at(file.size() - offset if size is None else size, offset))

        return _retry_request(read_range, path)

    def fetch(self, path: str, scratch: Path) -> Path:
        copy = scratch / f"{uuid4().hex}{Path(path).suffix}"
        with copy.open("wb") as file:
            for offset in range(0, self._get_info(path).size or 0, _FETCH_BYTES):
                file.write(self.read(path, _FETCH_BYTES, offset))
        return copy

    def write(self, path: str, data: bytes) -> None:
        raise self._make_read_only_error()

    def upload(self, source: Path, path: str) -> None:
        raise self._make_read_only_error()

    def delete(self, path: str) -> None:
        raise self._make_read_only_error()

    def lock(self, directory: str) -> AbstractContextManager[LockCheck]:
        raise self._make_read_only_error()

    def _make_read_only_error(self) -> SemmapError:
        return SemmapError(f"Writing to {self._root} needs a Spark connector, such as s3a://.")

    def _get_key(self, uri: str) -> str:
        return self._prefix + uri.removeprefix(self._root)

    def _get_uri(self, info: arrow_fs.FileInfo) -> str:
        return self._root + str(info.path).removeprefix(self._prefix)

    def _get_info(self, path: str) -> arrow_fs.FileInfo:
        return _retry_request(lambda: self._fs.get_file_info(self._get_key(path)), path)

    def _list_entries(self, directory: str, recursive: bool) -> list[arrow_fs.FileInfo]:
        key = self._get_key(directory)
        selector = arrow_fs.FileSelector(key, allow_not_found=True, recursive=recursive)
        return list(_retry_request(lambda: self._fs.get_file_info(selector), directory))


def _retry_request[Result](request: Callable[[], Result], path: str) -> Result:
    delays = iter(_RETRY_DELAYS_SECONDS)
    while True:
        try:
            return request()
        except FileNotFoundError:
            raise
        except OSError as error:
            if "ACCESS_DENIED" in str(error) or (delay := next(delays, None)) is None:
                raise StorageError(
                    f"{path} cannot be read ({error}); check the credentials and the endpoint."
                ) from None
            time.sleep(delay)
