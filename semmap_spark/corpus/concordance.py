"""Building the concordance: each word's occurrences with their pairs, and their sentences.

Executors sort and encode the Parquet files, so that the driver only copies bytes.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from pandas import Index

from semmap_spark.corpus.citations import SourceIndex, decode_metadata, find_documents
from semmap_spark.corpus.frames import write_frame
from semmap_spark.corpus.numbering import SentenceNumbering
from semmap_spark.corpus.occurrences import list_occurrences
from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.corpus.serialization import concat_cells, deserialize_batch, make_row
from semmap_spark.corpus.shuffle import make_bucket_schema, reduce_buckets, scatter_tables
from semmap_spark.corpus.subcorpora import assign_values
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas import concordance as schemas
from semmap_spark.schemas.occurrences import LOCATED_SCHEMA, OCCURRENCE_SCHEMA
from semmap_spark.storage.tables import StoredTable

_OCCURRENCES_PER_BUCKET = 1_500_000
_BLOCKS_PER_SCATTER = 8
_SENTENCES_PER_ROW_GROUP, _ROWS_PER_ROW_GROUP = 2048, 65_536
_SAMPLING_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class ConcordancePlan(NamedTuple):
    word_hashes: Index  # a word's index here is its number in the concordance
    frequencies: Array  # (words,) 0 for a word that is only a partner
    max_occurrences_each: int
    finder: OccurrenceFinder | None  # of the words that have senses
    target_words: Array  # the word of each of the finder's expressions
    sources: SourceIndex
    groupings: Mapping[str, Sequence[str]]  # the values of each field


class _Tables(NamedTuple):
    sentences: pa.RecordBatch
    occurrences: pa.RecordBatch
    counts: pa.RecordBatch
    contexts: pa.RecordBatch


def build_concordance(corpus: ParsedCorpus, plan: ConcordancePlan, output: StoredTable) -> None:
    """Write rows of BUCKETS. Each has a range of words and a range of sentences."""
    context = corpus.spark.sparkContext
    numbering = context.broadcast(SentenceNumbering.from_corpus(corpus, plan.sources))
    sizes = np.minimum(plan.frequencies, plan.max_occurrences_each)
    word_buckets = (sizes.cumsum() - sizes) // _OCCURRENCES_PER_BUCKET
    bucket_count, sentence_count = int(word_buckets[-1]) + 1, int(numbering.value.sizes.sum())
    broadcast = context.broadcast((plan, word_buckets))

    def scatter_blocks(blocks: Iterator[Block]) -> Iterator[pa.RecordBatch]:
        plan, word_buckets = broadcast.value
        parts = (index_block(plan, b, numbering.value.get_numbers(b.row)) for b in blocks)
        for group in batched(parts, _BLOCKS_PER_SCATTER, strict=False):
            tables = _Tables._make(map(pa.concat_batches, zip(*group, strict=True)))._asdict()
            sentences = tables.pop("sentences")
            ranges = sentences["sentence"].to_numpy() * bucket_count // sentence_count
            by_word = {name: (t, word_buckets[t["word"].to_numpy()]) for name, t in tables.items()}
            yield scatter_tables(bucket_count, sentences=(sentences, ranges), **by_word)

    schema = make_bucket_schema(*_Tables._fields)
    scattered = corpus.map_blocks(scatter_blocks, schema, "text", "lines")
    buckets = reduce_buckets(scattered, bucket_count, _encode_bucket, schemas.BUCKETS)
    write_frame(buckets, output)
    broadcast.destroy()
    numbering.destroy()


def index_block(plan: ConcordancePlan, block: Block, numbers: Array) -> _Tables:
    """Return a block's rows of each table. `numbers` has an item for each of its sentences.

    A word with more than `max_occurrences_each` occurrences keeps the sentences whose hash is
    below its rate, so that the samples of different words share their sentences.
    """
    words = block.words
    word_numbers = plan.word_hashes.get_indexer(hash_strings(words["word"]))
    frequencies = np.where(word_numbers < 0, 0, plan.frequencies[word_numbers])
    occurrences = list_occurrences(words, block.mentions, word_numbers, frequencies > 0)
    starts, hashes = get_columns(block.sentences, "start", "hash")
    documents = find_documents(deserialize_batch(block.row["lines"]), starts)
    values = [assign_values(documents, plan.sources, *item) for item in plan.groupings.items()]
    counts = _count_by_value(occurrences, values)
    draws = hashes.astype(np.uint64) * _SAMPLING_MULTIPLIER * 2.0**-64

    def select_sample(table: pa.RecordBatch) -> tuple[pa.RecordBatch, Array]:
        """Return the sampled rows with their sentences' numbers, and those sentences' indices."""
        word, sentence = get_columns(table, "word", "sentence")
        is_kept = draws[sentence] * plan.frequencies[word] <= plan.max_occurrences_each
        table, sentence = table if is_kept.all() else table.filter(is_kept), sentence[is_kept]
        return table.drop_columns("sentence").add_column(1, "sentence", numbers[sentence]), sentence

    occurrences, sentence = select_sample(occurrences)
    occurrences = occurrences.append_column("penalty", block.read_penalties()[sentence])
    for index, column in enumerate(values):
        occurrences = occurrences.append_column(f"subcorpus_{index}", column[sentence])
    rows = np.flatnonzero(np.bincount(sentence))
    sources = block.cite_sentences(plan.sources, rows)
    metadata, indices = decode_metadata(documents.take(rows))
    objects = pa.array(map(orjson.dumps, metadata), pa.string()).take(indices)
    columns = [numbers[rows], block.read_texts(rows), sources, objects]
    contexts, _ = select_sample(_list_contexts(plan, block))
    return _Tables(pa.record_batch(columns, schemas.SENTENCES), occurrences, counts, contexts)


def encode_parquet(table: pa.RecordBatch, row_group_size: int = _ROWS_PER_ROW_GROUP) -> bytes:
    """Return a Parquet file of `table` that has statistics for its first column."""
    flat_names = [name for name in table.schema.names if name not in ("sentence", "text", "links")]
    pq.write_table(
        pa.table(table),
        sink := pa.BufferOutputStream(),
        row_group_size=row_group_size,
        compression="zstd",
        use_dictionary=[*flat_names, *(f"links.list.element.{f.name}" for f in schemas.LINK)],
        column_encoding={"sentence": "DELTA_BINARY_PACKED"},
        write_statistics=table.schema.names[:1],
    )
    return bytes(sink.getvalue())


def _list_contexts(plan: ConcordancePlan, block: Block) -> pa.RecordBatch:
    """Return the occurrences of the targets, for the sense model that the driver trains later."""
    located = pa.RecordBatch.from_pylist([], LOCATED_SCHEMA)
    if plan.finder:
        located = plan.finder.find_occurrences(block.sentences, block.words, block.mentions)
    word = plan.target_words[located["expression"].to_numpy()].astype(np.int32)
    return located.select([*OCCURRENCE_SCHEMA.names, "sentence", "head_start"]).add_column(
        0, "word", word
    )


def _count_by_value(occurrences: pa.RecordBatch, values: Sequence[Array]) -> pa.RecordBatch:
    """Return COUNTS. `values` has, for each grouping, each sentence's value."""
    word, sentence = get_columns(occurrences, "word", "sentence")
    parts = [pa.RecordBatch.from_pylist([], schemas.COUNTS)]
    for field, column in enumerate(values):
        width = int(column.max(initial=0)) + 1
        keys, counts = np.unique_counts(word.astype(np.int64) * width + column[sentence])
        columns = [keys // width, np.full(len(keys), field), keys % width, counts]
        parts.append(pa.record_batch(columns, schemas.COUNTS))
    return pa.concat_batches(parts)


def _encode_bucket(rows: pa.Table) -> pa.RecordBatch:
    tables = _Tables._make(concat_cells(rows[name]) for name in _Tables._fields)
    keys = schemas.COUNTS.names[:-1]
    sums = pa.table(tables.counts).group_by(keys, use_threads=False).aggregate([("count", "sum")])
    counts = sums.select([*keys, "count_sum"]).rename_columns(schemas.COUNTS.names)
    return make_row(
        schemas.BUCKETS,
        bucket=rows["bucket"][0],
        sentences=encode_parquet(tables.sentences.sort_by("sentence"), _SENTENCES_PER_ROW_GROUP),
        occurrences=encode_parquet(_sort_by_word(tables.occurrences)),
        counts=encode_parquet(counts.sort_by([(key, "ascending") for key in keys])),
        contexts=_sort_by_word(tables.contexts),
    )


def _sort_by_word(table: pa.RecordBatch) -> pa.RecordBatch:
    """Sort by word and sentence. The sort is stable, and a sentence's rows are in one order."""
    word, sentence = get_columns(table, "word", "sentence")
    keys = word.astype(np.int64) * (sentence.max(initial=0) + 1) + sentence
    return table.take(np.argsort(keys, kind="stable"))
