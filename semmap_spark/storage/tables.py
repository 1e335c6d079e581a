"""A directory of Parquet parts, with the size and row count of each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from semmap_spark.errors import SemmapError
from semmap_spark.storage.filesystem import REMOTE_THREADS, FileSystem

_TRAILER_BYTES = 8  # of a Parquet file: the footer's length, then the magic number
_BLOCK_BATCH_ROWS = 8


@dataclass(frozen=True)
class Part:
    size: int
    row_count: int
    digest: str = ""  # of the content, if the driver wrote the part


@dataclass
class StoredTable:
    fs: FileSystem
    path: str
    schema: pa.Schema
    scratch: Path
    parts: dict[str, Part] = field(default_factory=dict)  # by file name

    def write(self, table: pa.Table) -> None:
        """Store `table`, cast to the schema, as the next part."""
        sink = pa.BufferOutputStream()
        table = table.select(self.schema.names).cast(self.schema).combine_chunks()
        pq.write_table(table, sink, write_page_checksum=True)
        data, name = sink.getvalue().to_pybytes(), f"part-{len(self.parts):05}.parquet"
        self.fs.write(f"{self.path}/{name}", data)
        self.parts[name] = Part(len(data), len(table), blake2b(data, digest_size=8).hexdigest())

    def register_parts(self, expected_row_count: int) -> None:
        """Record the parts that executors wrote, which must hold `expected_row_count` rows."""
        sizes = self._list_sizes()
        with ThreadPoolExecutor(REMOTE_THREADS) as pool:
            row_counts = list(pool.map(self._count_rows, sizes, sizes.values()))
        if sum(row_counts) != expected_row_count:
            raise SemmapError(
                f"Executors wrote {expected_row_count:,} rows to {self.path}, but the driver finds "
                f"{sum(row_counts):,} there; give an --out that every machine shares."
            )
        self.parts = dict(
            zip(sizes, map(Part, sizes.values(), row_counts, strict=True), strict=True)
        )

    def iter_batches(self, row_count: int = _BLOCK_BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        """Yield batches of at most `row_count` rows; the default suits rows that hold blocks."""
        for name in self.parts:
            try:
                local_path = self.fs.fetch(f"{self.path}/{name}", self.scratch)
                with pq.ParquetFile(local_path, page_checksum_verification=True) as file:
                    yield from file.iter_batches(row_count)
            except Exception as error:
                error.add_note(f"while reading {self.path}/{name}")
                raise
            if local_path.parent == self.scratch:
                local_path.unlink()

    def read(self) -> pa.Table:
        """Return the whole table, whose size must be bounded."""
        batches = self.iter_batches(1 + sum(part.row_count for part in self.parts.values()))
        tables = [pa.table(batch).cast(self.schema) for batch in batches]
        return pa.concat_tables([self.schema.empty_table(), *tables]).combine_chunks()

    def find_changed_part(self) -> str | None:
        """Return the path of a part that is missing, unexpected or of another size, if any."""
        expected = {name: part.size for name, part in self.parts.items()}
        changed = expected.items() ^ self._list_sizes().items()
        return f"{self.path}/{min(changed)[0]}" if changed else None

    def is_corrupt(self) -> bool:
        """Decode every page and verify its checksum. An I/O or memory error is no corruption."""
        try:
            row_count = sum(map(len, self.iter_batches()))
        except Exception as error:
            is_decoding_error = isinstance(error, OSError) and error.errno is None
            is_invalid = isinstance(error, pa.ArrowInvalid) or "ChecksumException" in str(error)
            return is_decoding_error or is_invalid
        return row_count != sum(part.row_count for part in self.parts.values())

    def _list_sizes(self) -> dict[str, int]:
        files = self.fs.walk(self.path) if self.fs.list_names(self.path) else ()
        sizes = {file.path.rpartition("/")[2]: file.size for file in sorted(files)}
        return {name: size for name, size in sizes.items() if name.endswith(".parquet")}

    def _count_rows(self, name: str, size: int) -> int:
        path, footer_end = f"{self.path}/{name}", size - _TRAILER_BYTES
        footer_size = int.from_bytes(self.fs.read(path, 4, footer_end), "little")
        footer = self.fs.read(path, offset=footer_end - footer_size)
        return int(pq.read_metadata(pa.BufferReader(footer)).num_rows)
