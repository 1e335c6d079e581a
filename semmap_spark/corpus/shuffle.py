"""Hash partitioning of Arrow tables. The JVM moves one row for each bucket, not for each record."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from semmap_spark.corpus.frames import map_batches
from semmap_spark.corpus.serialization import serialize_batch
from semmap_spark.corpus.session import count_cores
from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.corpus import BUCKET


def choose_bucket_count(spark: SparkSession, record_count: int, max_bucket_size: int) -> int:
    """Return the smallest multiple of the core count whose buckets are under `max_bucket_size`."""
    core_count = count_cores(spark)
    return core_count * (record_count // (max_bucket_size * core_count) + 1)


def make_bucket_schema(*columns: str) -> pa.Schema:
    """Return the schema of `scatter_tables` for these keyword arguments."""
    return pa.schema(BUCKET | dict.fromkeys(columns, pa.binary()))


def scatter_tables(bucket_count: int, **columns: tuple[pa.RecordBatch, Array]) -> pa.RecordBatch:
    """Return a row for each bucket, with its part of each (table, hashes) in `columns`."""
    cells: dict[str, object] = {"bucket": np.arange(bucket_count, dtype=np.int32)}
    for name, (table, hashes) in columns.items():
        buckets = (hashes % bucket_count).astype(np.uint16)
        ordered = table.take(np.argsort(buckets, kind="stable"))
        sizes = np.bincount(buckets, minlength=bucket_count)
        spans = zip(sizes.cumsum() - sizes, sizes, strict=True)
        cells[name] = [serialize_batch(ordered.slice(start, size)) for start, size in spans]
    return pa.record_batch(cells)


def reduce_buckets(
    scattered: DataFrame,
    bucket_count: int,
    reducer: Callable[[pa.Table], pa.RecordBatch | pa.Table],
    schema: pa.Schema,
) -> DataFrame:
    """Call `reducer` with all the rows that `scatter_tables` made for each bucket."""

    def reduce_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if rows := list(batches):
            yield from pa.table(reducer(pa.Table.from_batches(rows))).to_batches()

    return map_batches(scattered.repartitionById(bucket_count, "bucket"), reduce_partition, schema)
