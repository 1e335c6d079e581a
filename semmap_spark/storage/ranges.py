"""Seekable streams over a range of a file's bytes, on any file system."""

import io
from dataclasses import dataclass, field
from typing import IO, Literal

from semmap_spark.storage.filesystem import FileSystem


@dataclass
class FileRange:
    """Bytes `start` to `end` of `path`, fetched in aligned chunks. The last chunk is cached."""

    fs: FileSystem
    path: str
    start: int
    end: int
    chunk_size: int = 8 << 20
    chunk_start: int = field(default=-1, init=False)  # relative to `start`
    _chunk: bytes = field(default=b"", init=False, repr=False)

    def open(self, mode: Literal["rb"] = "rb", /) -> IO[bytes]:
        return io.BufferedReader(_RangeStream(self))

    def read_chunk(self, position: int) -> memoryview:
        """Return the bytes from `position`, which is relative to `start`, to its chunk's end."""
        chunk_start = position - position % self.chunk_size
        if chunk_start != self.chunk_start:
            size = min(self.chunk_size, self.end - self.start - chunk_start)
            chunk = self.fs.read(self.path, size, self.start + chunk_start)
            if len(chunk) < size:
                raise EOFError("it became shorter during the run")
            self._chunk, self.chunk_start = chunk, chunk_start
        return memoryview(self._chunk)[position - chunk_start :]


class _RangeStream(io.RawIOBase):
    def __init__(self, file_range: FileRange) -> None:
        self._range, self._size, self._position = file_range, file_range.end - file_range.start, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if (position := offset + (0, self._position, self._size)[whence]) < 0:
            raise OSError(f"negative position {position}")
        self._position = position
        return position

    def readinto(self, buffer: memoryview, /) -> int:  # type: ignore[override]
        if self._position >= self._size:
            return 0
        data = self._range.read_chunk(self._position)[: len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
