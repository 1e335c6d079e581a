"""Arrow batches as cells of Spark rows.

A Spark row for each relation would cost the JVM more time than parsing costs Python.
"""

from collections.abc import Iterable, Iterator

import pyarrow as pa

type Row = dict[str, pa.Scalar]


def serialize_batch(batch: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())


def deserialize_batch(cell: pa.Scalar) -> pa.RecordBatch:
    options = pa.ipc.IpcReadOptions(use_threads=False)
    return pa.ipc.open_stream(cell.as_buffer(), options=options).read_next_batch()


def concat_cells(cells: Iterable[pa.Scalar]) -> pa.RecordBatch:
    return pa.concat_batches(map(deserialize_batch, cells))


def iter_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[Row]:
    for batch in batches:
        for index in range(batch.num_rows):
            yield {name: batch[name][index] for name in batch.schema.names}


def iter_cells(batches: Iterable[pa.RecordBatch], column: str) -> Iterator[pa.RecordBatch]:
    """Yield the deserialised cells of one column."""
    return (deserialize_batch(cell) for batch in batches for cell in batch[column])


def make_row(schema: pa.Schema, **cells: object) -> pa.RecordBatch:
    """Return a batch of one row. A cell that is itself a batch is serialised."""

    def make_column(field: pa.Field) -> pa.Array:
        cell = cells[field.name]
        if isinstance(cell, pa.Scalar):
            return pa.repeat(cell, 1).cast(field.type)
        is_batch = isinstance(cell, pa.RecordBatch)
        return pa.array([serialize_batch(cell) if is_batch else cell], field.type)

    return pa.record_batch(list(map(make_column, schema)), schema)
