"""Sampling the occurrences of expressions by hash, and reading the sample in parts.

A stored row is one bucket. Its `shuffled` cell has the occurrences whose key falls in the bucket,
and its `cited` cell those of the targets whose row does, with their sentences. The number of
buckets depends only on the sample's size, so the order is the same on any number of cores.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import batched
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.contexts import read_context_counts
from semmap_spark.corpus.frames import write_frame
from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.corpus.serialization import concat_cells, iter_cells, make_row
from semmap_spark.corpus.shuffle import make_bucket_schema, reduce_buckets, scatter_tables
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.corpus import OCCURRENCE_BUCKETS
from semmap_spark.schemas.occurrences import (
    CITED_SCHEMA,
    OCCURRENCE_SCHEMA,
    ContextCounts,
    Occurrences,
)
from semmap_spark.storage.tables import StoredTable

_OCCURRENCES_PER_BUCKET = 250_000
_BLOCKS_PER_SCATTER = 16


class SamplingPlan(NamedTuple):
    finder: OccurrenceFinder
    is_target: Array  # (expressions,)
    sources: SourceIndex


def sample_occurrences(
    corpus: ParsedCorpus,
    finder: OccurrenceFinder,
    expressions: pa.Table,
    file_names: Mapping[int, str],
    output: StoredTable,
) -> None:
    """Write a sample of each expression's occurrences, at its `rate`."""
    frequency, is_target = (expressions[name].to_numpy() for name in ("frequency", "target"))
    plan = SamplingPlan(finder, is_target, SourceIndex.from_names(file_names))
    broadcast = corpus.spark.sparkContext.broadcast(plan)
    bucket_count = int((finder.rates * frequency).sum()) // _OCCURRENCES_PER_BUCKET + 1

    def scatter_blocks(blocks: Iterator[Block]) -> Iterator[pa.RecordBatch]:
        samples = (sample_block(broadcast.value, block) for block in blocks)
        for group in batched(samples, _BLOCKS_PER_SCATTER, strict=False):
            shuffled, cited = map(pa.concat_batches, zip(*group, strict=True))
            yield scatter_tables(
                bucket_count,
                shuffled=(shuffled, shuffled["key"].to_numpy()),
                cited=(cited, cited["expression"].to_numpy()),
            )

    schema = make_bucket_schema(*OCCURRENCE_BUCKETS.names)
    scattered = corpus.map_blocks(scatter_blocks, schema, "text", "lines")
    buckets = reduce_buckets(scattered, bucket_count, merge_bucket, OCCURRENCE_BUCKETS)
    write_frame(buckets, output)
    broadcast.destroy()


def sample_block(plan: SamplingPlan, block: Block) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """Return the sample of all expressions, and that of the targets with citations."""
    sample = plan.finder.find_occurrences(block.sentences, block.words, block.mentions)
    located = sample.filter(plan.is_target[sample["expression"].to_numpy()])
    rows = located["sentence"].to_numpy()
    sources, penalties = block.cite_sentences(plan.sources, rows), block.read_penalties()[rows]
    columns = [*located.columns, block.read_texts(rows), sources, penalties]
    return sample.select(OCCURRENCE_SCHEMA.names), pa.record_batch(columns, CITED_SCHEMA)


def merge_bucket(rows: pa.Table) -> pa.RecordBatch:
    """Return one row of `OCCURRENCE_BUCKETS`."""
    sample = concat_cells(rows["shuffled"])
    keys = sample["key"].to_numpy()
    # The high bits of a key are not random, since they decided whether it was kept.
    shuffled = sample.take(np.lexsort([keys, keys.astype(np.uint32)]))
    cited = concat_cells(rows["cited"]).sort_by([("expression", "ascending"), ("key", "ascending")])
    return make_row(OCCURRENCE_BUCKETS, shuffled=shuffled, cited=cited)


@dataclass(frozen=True)
class SampleReader:
    """The `OccurrenceSample` in a table from `sample_occurrences`. It holds one bucket."""

    table: StoredTable

    def read_shuffled(self) -> Iterator[Occurrences]:
        return map(Occurrences.from_batch, iter_cells(self.table.iter_batches(1), "shuffled"))

    def read_by_word(self, targets: Array) -> Iterator[tuple[int, pa.RecordBatch]]:
        bucket_count = sum(part.row_count for part in self.table.parts.values())
        for bucket, cited in enumerate(iter_cells(self.table.iter_batches(1), "cited")):
            expressions = cited["expression"].to_numpy()
            for target in targets[targets % bucket_count == bucket].tolist():
                start, stop = expressions.searchsorted([target, target + 1])
                yield target, cited[start:stop]


@dataclass(frozen=True)
class OccurrenceReader(SampleReader):
    """The `OccurrenceSource` of a sample and its expressions' context counts."""

    contexts: StoredTable  # from `count_contexts`
    expression_count: int

    def read_context_counts(self) -> ContextCounts:
        return read_context_counts(self.contexts, self.expression_count)
