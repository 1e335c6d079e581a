"""Masks: for each block, a compressed bitmap of the sentences that are not counted."""

import zlib
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from semmap_spark.corpus.frames import read_frame
from semmap_spark.corpus.serialization import Row, concat_cells
from semmap_spark.numeric.arrays import Array, find_run_starts
from semmap_spark.storage.tables import StoredTable

BUCKETS_PER_MASK_TASK = 4
_COLUMN_PREFIX = "mask_"


def encode_mask(block: int, indices: Array) -> dict[str, object]:
    """Return the row of MASKS in which the bits at `indices` are set."""
    bits = np.bincount(indices, minlength=1) > 0
    return {"block": block, "bitmap": zlib.compress(np.packbits(bits)), "count": bits.sum()}


def split_by_block(cells: pa.ChunkedArray) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yield each value of the column `block` in the serialised `cells`, with its rows."""
    rows = concat_cells(cells).sort_by("block")
    starts = find_run_starts(rows["block"].to_numpy()).tolist()
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        yield rows["block"][start].as_py(), rows[start:end]


def join_masks(blocks: DataFrame, *masks: StoredTable) -> DataFrame:
    """Add a column for each table of MASKS, which `decode_masks` reads."""
    for index, table in enumerate(masks):
        bitmap = F.col("bitmap").alias(f"{_COLUMN_PREFIX}{index}")
        bitmaps = read_frame(blocks.sparkSession, table).select("block", bitmap)
        # Without the hint, Spark shuffles the whole corpus once the bitmaps exceed 10 MB.
        blocks = blocks.join(F.broadcast(bitmaps), "block", "left")
    return blocks


def decode_masks(row: Row, sentence_count: int) -> Array:
    """Return whether any mask of `row` has each sentence, shape (sentence_count,)."""
    is_masked = np.zeros(sentence_count, bool)
    for name, cell in row.items():
        if name.startswith(_COLUMN_PREFIX) and cell.is_valid:
            packed = np.frombuffer(zlib.decompress(cell.as_buffer()), np.uint8)
            is_masked |= np.unpackbits(packed, count=sentence_count).view(bool)
    return is_masked


def count_masked(table: StoredTable) -> int:
    """Return the number of sentences in a table of MASKS."""
    return sum(batch["count"].to_numpy().sum().item() for batch in table.iter_batches(1000))
