"""Spark data frames over stored tables. Every Spark schema is derived from an Arrow schema."""

import gc
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import pyarrow as pa
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from semmap_spark.storage.tables import StoredTable

type BatchFunction = Callable[[Iterable[pa.RecordBatch]], Iterator[pa.RecordBatch]]

# Rows hold compressed cells of a megabyte, on which these features only cost time.
_WRITE_OPTIONS: dict[str, str | bool] = {
    "compression": "none",
    "parquet.enable.dictionary": False,
    "parquet.column.statistics.enabled": False,
}
_READ_OPTIONS = {"parquet.page.verify-checksum.enabled": True}


def qualify_path(path: str) -> str:
    """Make a path without a scheme local, whatever the cluster's default file system."""
    return f"file://{path}" if path.startswith("/") else path


def escape_glob(path: str) -> str:
    """Return `path` in a form that Spark does not expand as a glob."""
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", qualify_path(path))


def _read_paths(spark: SparkSession, schema: pa.Schema, paths: Sequence[str]) -> DataFrame:
    reader = spark.read.schema(from_arrow_schema(schema)).options(**_READ_OPTIONS)
    return reader.parquet(*map(escape_glob, paths))


def read_frame(spark: SparkSession, *tables: StoredTable) -> DataFrame:
    """Return the union of `tables`, which have one schema."""
    return _read_paths(spark, tables[0].schema, [table.path for table in tables])


def read_parts(spark: SparkSession, table: StoredTable, parts: Iterable[str]) -> DataFrame:
    return _read_paths(spark, table.schema, [f"{table.path}/{part}" for part in parts])


def write_frame(frame: DataFrame, table: StoredTable, **options: str | int) -> None:
    """Write `frame`, and check that the driver sees every row that executors wrote."""
    observation = Observation()
    observed = frame.observe(observation, F.count("*").alias("row_count"))
    observed.write.options(**_WRITE_OPTIONS, **options).parquet(qualify_path(table.path))
    table.register_parts(observation.get.get("row_count", 0))


def map_batches(frame: DataFrame, function: BatchFunction, schema: pa.Schema) -> DataFrame:
    """Apply `function` to each partition. Its output is cast to `schema`, by column name."""

    def map_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield from (batch.select(schema.names).cast(schema) for batch in function(batches))
        _freeze_heap(len(sys.modules))

    return frame.mapInArrow(map_partition, from_arrow_schema(schema))


@cache
def _freeze_heap(module_count: int) -> None:
    """Exempt live objects from garbage collection, once for each number of imported modules.

    A worker collects after every task, which takes 0.2 s with numba and pandas imported.
    """
    gc.collect()
    gc.freeze()
