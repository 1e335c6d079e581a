"""Dividing input files into splits, and splits into tasks of equal work."""

import heapq
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.readers.archives import ZIP_MAGIC
from semmap_spark.readers.documents import inspect_file
from semmap_spark.readers.input_file import DropCounter, InputFile
from semmap_spark.readers.sources import COMPRESSION_SUFFIXES, Source
from semmap_spark.storage.filesystem import FileSystem
from semmap_spark.storage.ranges import FileRange

SPLIT_BYTES = 128 << 20
_PROBE_BYTES = 256 << 10
_COMPRESSION_RATIO = 3
_FILE_OVERHEAD_BYTES = 32 << 10


class Split(NamedTuple):
    source: Source
    start: int
    end: int
    preceding_line_count: int = 0

    @property
    def text_bytes(self) -> int:
        """An estimate of the decompressed size."""
        path = self.source.file.path.lower()
        ratio = (
            _COMPRESSION_RATIO if path.endswith((*COMPRESSION_SUFFIXES, ".zip", ".parquet")) else 1
        )
        return ratio * (self.end - self.start) // self.source.shard[1]

    def open_range(self, fs: FileSystem) -> FileRange:
        return FileRange(fs, self.source.file.path, self.start, self.end)


def split_source(source: Source, fs: FileSystem) -> list[Split]:
    """Split a large Parquet file by row groups, and a large file of lines at newlines."""
    path, size, _ = source.file
    count = -(-size // SPLIT_BYTES)
    if count > 1 and source.format.has_row_groups:
        return [Split(source._replace(shard=(index, count)), 0, size) for index in range(count)]
    bounds = {0, size}
    if count > 1 and not path.lower().endswith(COMPRESSION_SUFFIXES):
        with suppress(SemmapError, OSError):  # the task that reads the file reports it
            content = FileRange(fs, path, 0, size, _PROBE_BYTES)
            file, head = inspect_file(InputFile(source, content, DropCounter()))
            is_json_array = file.source.format.has_columns and b"[" in head.partition(b"{")[0]
            is_wide = file.encoding.startswith(("utf-16", "utf-32"))
            is_line_based = file.source.format.is_line_based and not head.startswith(ZIP_MAGIC)
            if is_line_based and not (is_wide or is_json_array):
                for offset in range(size // count, size - size // count // 2, size // count):
                    if (index := fs.read(path, _PROBE_BYTES, offset).find(b"\n")) >= 0:
                        bounds.add(offset + index + 1)
    return [Split(source, start, end) for start, end in pairwise(sorted(bounds))]


def count_lines(split: Split, fs: FileSystem) -> int:
    """Count newlines as text mode does: LF, CR and CRLF."""
    line_count = 0
    with split.open_range(fs).open() as stream:
        while data := stream.read(_PROBE_BYTES):
            data += stream.readline(1) if data.endswith(b"\r") else b""
            line_count += data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
    return line_count


def assign_splits(splits: Iterable[Split], task_count: int) -> Sequence[list[Split]]:
    """Give each split, from the largest, to the task with the least work so far."""
    tasks: list[list[Split]] = [[] for _ in range(task_count)]
    loads = [(0, index) for index in range(task_count)]
    for split in sorted(splits, key=lambda split: -split.text_bytes):
        load, index = loads[0]
        tasks[index].append(split)
        heapq.heapreplace(loads, (load + split.text_bytes + _FILE_OVERHEAD_BYTES, index))
    return tasks
