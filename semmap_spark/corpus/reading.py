"""Reading input files into blocks of text, in parts small enough to keep every core parsing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from semmap_spark.corpus.blocks import BLOCK_CHARACTERS, BlockBuilder
from semmap_spark.corpus.frames import map_batches, read_frame, write_frame
from semmap_spark.corpus.inputs import WorkerFileSystems, open_roots
from semmap_spark.corpus.serialization import iter_rows
from semmap_spark.corpus.session import count_cores
from semmap_spark.corpus.splitting import Split, assign_splits, count_lines, split_source
from semmap_spark.errors import SemmapError, StorageError
from semmap_spark.readers.documents import read_documents
from semmap_spark.readers.input_file import DropCounter
from semmap_spark.readers.sources import Source
from semmap_spark.schemas.blocks import TEXT_BLOCKS, Note
from semmap_spark.schemas.documents import ENCODING, Document
from semmap_spark.storage.filesystem import REMOTE_THREADS, FileSystem, get_root
from semmap_spark.storage.tables import StoredTable

_MIN_PART_BLOCKS, _MAX_PART_BLOCKS, _PARTS_PER_CORE = 4, 16, 32
_BLOCK_BYTES = 3 * BLOCK_CHARACTERS  # in UTF-8
_TASK_BYTES = 192 << 20
# Reasons of notes whose samples are messages. Only an unreadable file may be skipped.
_UNREADABLE, _STORAGE_FAILURE = "unreadable", "storage failure"


class ReadReport(NamedTuple):
    """What was learned about each file, by `Source.key`."""

    errors: dict[int, str]
    encodings: dict[int, str]


def read_sources(spark: SparkSession, sources: Sequence[Source], output: StoredTable) -> ReadReport:
    """Write the text of `sources`, including what precedes the error in an unreadable one."""
    roots = open_roots(source.file.path for source in sources)
    filesystems = WorkerFileSystems.from_driver(spark, roots)
    with ThreadPoolExecutor(REMOTE_THREADS) as pool:
        groups = pool.map(lambda s: split_source(s, roots[get_root(s.file.path)]), sources)
    splits = _number_lines(spark, list(chain(*groups)), filesystems)
    text_bytes, core_count = sum(split.text_bytes for split in splits), count_cores(spark)
    task_count = min(len(splits), core_count * (text_bytes // (_TASK_BYTES * core_count) + 1))
    tasks = assign_splits(splits, task_count)

    def read_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with filesystems.connect() as open_fs:
            for row in iter_rows(batches):
                yield from build_blocks(tasks[row["id"].as_py()], open_fs)

    blocks = map_batches(spark.range(task_count, numPartitions=task_count), read_task, TEXT_BLOCKS)
    part_blocks = text_bytes // (_BLOCK_BYTES * _PARTS_PER_CORE * core_count)
    part_blocks = min(max(part_blocks, _MIN_PART_BLOCKS), _MAX_PART_BLOCKS)
    write_frame(blocks, output, maxRecordsPerFile=part_blocks)
    return _collect_report(spark, output)


def list_part_files(spark: SparkSession, blocks: StoredTable) -> dict[str, list[int]]:
    """Return the keys of the files in each part of `blocks`."""
    rows = read_frame(spark, blocks).select("_metadata.file_name", "files").collect()
    part_files: dict[str, set[int]] = {name: set() for name in blocks.parts}
    for name, files in rows:
        part_files[name].update(files)
    return {name: sorted(files) for name, files in part_files.items()}


def build_blocks(
    splits: Iterable[Split], open_fs: Callable[[str], FileSystem]
) -> Iterator[pa.RecordBatch]:
    """Yield rows of TEXT_BLOCKS. An error becomes a note, which Spark does not retry or wrap."""
    builder = BlockBuilder()
    for split in splits:
        key, drops, encodings = split.source.key, DropCounter(), set[str]()
        try:
            yield from builder.add_documents(key, _read_split(split, open_fs, drops, encodings))
        except SemmapError as error:
            reason = _STORAGE_FAILURE if isinstance(error, StorageError) else _UNREADABLE
            builder.add_note(Note(key, reason, 1, str(error)))
        for encoding in encodings or [""]:  # so that every file has a note
            builder.add_note(Note(key, ENCODING, 1, encoding))
        for reason, count in drops.counts.items():
            builder.add_note(Note(key, reason, count, drops.samples[reason]))
    yield builder.flush()


def _read_split(
    split: Split, open_fs: Callable[[str], FileSystem], drops: DropCounter, encodings: set[str]
) -> Iterator[Document]:
    """Yield the documents with the file's line numbers, and add their encodings to `encodings`."""
    content = split.open_range(open_fs(split.source.file.path))
    for document in read_documents(split.source, content, drops):
        encodings.add(document.metadata.get(ENCODING, ""))
        yield document._replace(number=document.number + split.preceding_line_count)


def _number_lines(
    spark: SparkSession, splits: list[Split], filesystems: WorkerFileSystems
) -> list[Split]:
    """Count the lines before each split, so that citations have the file's line numbers."""

    def count_split(split: Split) -> int:
        with filesystems.connect() as open_fs:
            return count_lines(split, open_fs(split.source.file.path))

    if not (leading := [split for split in splits if split.end < split.source.file.size]):
        return splits
    line_counts = spark.sparkContext.parallelize(leading, len(leading)).map(count_split).collect()
    by_split, totals, numbered = dict(zip(leading, line_counts, strict=True)), Counter[Source](), []
    for split in splits:
        numbered.append(split._replace(preceding_line_count=totals[split.source]))
        totals[split.source] += by_split.get(split, 0)
    return numbered


def _collect_report(spark: SparkSession, blocks: StoredTable) -> ReadReport:
    notes = read_frame(spark, blocks).select(F.inline("notes"))
    notes = notes.where(F.col("reason").isin(_UNREADABLE, _STORAGE_FAILURE, ENCODING))
    errors, encodings = dict[int, str](), dict[int, set[str]]()
    for note in sorted(map(Note._make, notes.collect())):
        if note.reason == _STORAGE_FAILURE:
            raise StorageError(note.sample)
        if note.reason == _UNREADABLE:
            errors[note.file] = note.sample
        elif note.sample:
            encodings.setdefault(note.file, set()).add(note.sample)
    return ReadReport(errors, {file: "+".join(sorted(names)) for file, names in encodings.items()})
