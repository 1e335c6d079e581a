"""Modifier overlaps and similarities, by a distributed join of blocks of nouns.

A join on the modifier yields a row for every two nouns that share it. Joining blocks and
multiplying inside each pair gives the same sums, without skew from frequent modifiers.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from scipy.sparse import csr_array, load_npz, save_npz

from semmap_spark.corpus.frames import map_batches, write_frame
from semmap_spark.corpus.serialization import iter_rows, make_row
from semmap_spark.corpus.session import count_cores
from semmap_spark.numeric import sparse
from semmap_spark.numeric.sparse import Neighbours
from semmap_spark.schemas.corpus import PRODUCT_BLOCKS
from semmap_spark.storage.tables import StoredTable


def join_rows(
    spark: SparkSession,
    matrix: csr_array,
    k: int | None,
    output: StoredTable,
    block_rows: int = sparse.BLOCK_ROWS,
) -> None:
    """Write each row's `k` largest products with the rows of `matrix`; all if `k` is None."""
    starts, blocks = zip(*sparse.split_row_blocks(matrix, block_rows), strict=True)
    table = pa.table([pa.array(starts, pa.int32()), [*map(_serialize_matrix, blocks)]], ["a", "b"])
    frame = spark.createDataFrame(table)
    left, right = frame.toDF("first_row", "left"), frame.toDF("first_column", "right")
    later_starts = F.explode(F.sequence("first_row", F.lit(starts[-1]), F.lit(block_rows)))
    block_pairs = left.withColumn("first_column", later_starts).join(right, "first_column")
    pair_count = len(blocks) * (len(blocks) + 1) // 2
    task_count = min(pair_count, max(2 * count_cores(spark), len(blocks)))
    multiply = partial(_multiply_blocks, k)
    products = map_batches(block_pairs.repartition(task_count), multiply, PRODUCT_BLOCKS)
    if k is not None:

        def merge_rows(rows: pa.Table) -> pa.Table:
            return pa.table(_make_product_row(rows["first_row"][0], 0, _merge_products(rows, k)))

        products = products.groupBy("first_row").applyInArrow(merge_rows, products.schema)
    write_frame(products, output)


def read_neighbours(table: StoredTable, k: int | None) -> Neighbours:
    """Read what `join_rows` wrote for the same `k`."""
    rows = table.read()
    first_rows = rows["first_row"].to_numpy()
    return sparse.stack_neighbours(
        _merge_products(rows.filter(first_rows == start), k) for start in np.unique(first_rows)
    )


def _serialize_matrix(matrix: csr_array) -> bytes:
    save_npz(file := BytesIO(), matrix, compressed=False)
    return file.getvalue()


def _make_product_row(first_row: int, first_column: int, neighbours: Neighbours) -> pa.RecordBatch:
    np.savez(file := BytesIO(), *neighbours)
    return make_row(
        PRODUCT_BLOCKS, first_row=first_row, first_column=first_column, neighbours=file.getvalue()
    )


def _multiply_blocks(k: int | None, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for row in iter_rows(batches):
        first, second = row["first_row"].as_py(), row["first_column"].as_py()
        left, right = (load_npz(BytesIO(row[side].as_py())) for side in ("left", "right"))
        products = sparse.multiply_rows(left, right)
        yield _make_product_row(first, second, sparse.select_top_products(products, second, k))
        if second != first:
            yield _make_product_row(second, first, sparse.select_top_products(products.T, first, k))


def _merge_products(rows: pa.Table, k: int | None) -> Neighbours:
    archives = (
        np.load(BytesIO(cell.as_py())) for cell in rows.sort_by("first_column")["neighbours"]
    )
    return sparse.merge_neighbours((Neighbours(*archive.values()) for archive in archives), k)
