"""Finding duplicate sentences before they are parsed, by a shuffle of their hashes."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial, reduce
from itertools import batched

import numpy as np
import pyarrow as pa
from pandas import Series
from pyspark.sql import DataFrame

from semmap_spark.corpus.block_text import decompress_text
from semmap_spark.corpus.citations import find_documents
from semmap_spark.corpus.frames import map_batches, write_frame
from semmap_spark.corpus.masks import BUCKETS_PER_MASK_TASK, encode_mask, split_by_block
from semmap_spark.corpus.serialization import Row, concat_cells, deserialize_batch, iter_rows
from semmap_spark.corpus.session import count_cores
from semmap_spark.corpus.shuffle import (
    choose_bucket_count,
    make_bucket_schema,
    reduce_buckets,
    scatter_tables,
)
from semmap_spark.japanese.text.cleaning import hash_sentences
from semmap_spark.numeric.arrays import get_columns
from semmap_spark.schemas.corpus import COPIES, MASKS
from semmap_spark.storage.tables import StoredTable

_BLOCKS_PER_BUCKET, _BLOCKS_PER_SCATTER = 100, 32
_SCATTERED = make_bucket_schema("copies")


def find_duplicates(
    inputs: Sequence[tuple[DataFrame, Set[int]]],
    block_count: int,
    file_order: Sequence[int],
    output: StoredTable,
) -> None:
    """Write MASKS of all copies of each sentence but the first, with files in `file_order`.

    Each of `inputs` has rows of TEXT_BLOCKS or PARSED_BLOCKS, and the files to keep of them.
    A mask indexes the sentences that remain in its block without the other files.
    """
    spark = inputs[0][0].sparkSession
    bucket_count = choose_bucket_count(spark, block_count, _BLOCKS_PER_BUCKET)
    task_count = max(count_cores(spark), bucket_count // BUCKETS_PER_MASK_TASK)
    ranks = Series(range(len(file_order)), file_order)

    def scatter_input(blocks: DataFrame, files: Set[int]) -> DataFrame:
        content = "sentences" if "sentences" in blocks.columns else "text"
        scatter = partial(_scatter_copies, ranks[sorted(files)], bucket_count)
        return map_batches(blocks.select("block", "lines", content), scatter, _SCATTERED)

    copies = reduce(DataFrame.union, (scatter_input(*item) for item in inputs))
    later = reduce_buckets(
        copies, bucket_count, partial(_select_later_copies, task_count), _SCATTERED
    )
    write_frame(reduce_buckets(later, task_count, _build_masks, MASKS), output)


def _scatter_copies(
    file_ranks: Series, bucket_count: int, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    parts = (_list_copies(file_ranks, row) for row in iter_rows(batches))
    for group in batched(parts, _BLOCKS_PER_SCATTER, strict=False):
        copies = pa.concat_batches(group)
        yield scatter_tables(bucket_count, copies=(copies, copies["hash"].to_numpy()))


def _list_copies(file_ranks: Series, row: Row) -> pa.RecordBatch:
    """Return COPIES for a block's sentences of the files that index `file_ranks`."""
    if "sentences" in row:
        starts, hashes = get_columns(deserialize_batch(row["sentences"]), "start", "hash")
    else:
        starts, hashes = hash_sentences(decompress_text(row))
    files, positions = get_columns(
        find_documents(deserialize_batch(row["lines"]), starts), "file", "position"
    )
    indices = file_ranks.index.get_indexer(files)
    is_kept, count = indices >= 0, np.count_nonzero(indices >= 0)
    location = file_ranks.to_numpy()[indices[is_kept]], positions[is_kept], np.arange(count)
    return pa.record_batch([hashes[is_kept], *location, pa.repeat(row["block"], count)], COPIES)


def _select_later_copies(task_count: int, rows: pa.Table) -> pa.RecordBatch:
    """Return all but the first copy of each of a bucket's sentences, scattered by block."""
    copies = concat_cells(rows["copies"])
    copies = copies.filter(Series(copies["hash"]).duplicated(keep=False).to_numpy())
    order = np.lexsort(get_columns(copies, "index", "position", "file"))
    is_later = Series(copies["hash"].to_numpy()[order]).duplicated().to_numpy()
    later = copies.select(["block", "index"]).take(order[is_later])
    return scatter_tables(task_count, copies=(later, later["block"].to_numpy()))


def _build_masks(rows: pa.Table) -> pa.Table:
    groups = split_by_block(rows["copies"])
    masks = [encode_mask(block, copies["index"].to_numpy()) for block, copies in groups]
    return pa.Table.from_pylist(masks, MASKS)
