"""A block's text, which is stored as Zstandard-compressed UTF-8 and addressed in code points."""

from compression import zstd
from functools import cached_property

import numpy as np
import pyarrow as pa

from semmap_spark.corpus.serialization import Row
from semmap_spark.japanese.text.scripts import NEWLINE
from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.numeric.jit import kernel


def compress_text(text: str) -> bytes:
    return zstd.compress(text.encode(), level=1)


def decompress_text(row: Row) -> str:
    return BlockText(row).data.decode()


class BlockText:
    """The column `text` of a block's `row`. Slicing it makes no Python strings."""

    def __init__(self, row: Row) -> None:
        self._row = row

    @cached_property
    def data(self) -> bytes:
        return zstd.decompress(self._row["text"].as_buffer())

    def slice_sentences(self, sentences: pa.RecordBatch) -> pa.Array:
        """Return the text from each `start` to its `end`. The spans must ascend."""
        bounds, _ = self.locate_offsets(np.stack(get_columns(sentences, "start", "end"), 1).ravel())
        buffers = map(pa.py_buffer, (np.append(np.int32(0), bounds), self.data))
        pieces = pa.StringArray.from_buffers(len(bounds), *buffers)  # gaps and sentences in turn
        return pieces.take(np.arange(1, len(bounds), 2))

    def locate_offsets(self, offsets: Array) -> tuple[Array, Array]:
        """Return the number of bytes, and of newlines, before each of the ascending `offsets`."""
        return _locate_offsets(np.frombuffer(self.data, np.uint8), offsets.astype(np.int32))


@kernel
def _locate_offsets(data: Array, offsets: Array) -> tuple[Array, Array]:
    byte_counts, line_counts = np.empty_like(offsets), np.empty_like(offsets)
    position = character_count = line_count = 0
    for index, offset in enumerate(offsets):
        while character_count < offset:
            byte = data[position]
            line_count += byte == NEWLINE
            position += 3 if byte >> 4 == 0xE else 1 + (byte >= 0xC0) + 2 * (byte >= 0xF0)
            character_count += 1
        byte_counts[index], line_counts[index] = position, line_count
    return byte_counts, line_counts
