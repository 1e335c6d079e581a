"""Context counts and profiles over all occurrences of verbs and phrases."""

from collections.abc import Iterator
from functools import partial
from itertools import batched

import numpy as np
import pyarrow as pa

from semmap_spark.corpus.frames import write_frame
from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.corpus.serialization import concat_cells, iter_cells, make_row
from semmap_spark.corpus.shuffle import (
    choose_bucket_count,
    make_bucket_schema,
    reduce_buckets,
    scatter_tables,
)
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.arrays import Array, find_run_starts, get_columns
from semmap_spark.schemas.corpus import CELL_BUCKETS, CELL_COUNTS
from semmap_spark.schemas.keys import (
    decode_pair,
    decode_slot,
    decode_word,
    encode_context,
    encode_pair,
)
from semmap_spark.schemas.occurrences import (
    CASE_SHIFTING,
    PROFILE_FEATURES,
    ContextCounts,
    Occurrences,
)
from semmap_spark.schemas.relations import CASES, VerbFeature
from semmap_spark.schemas.verbs import VERB_SCHEMAS, WORD
from semmap_spark.storage.tables import StoredTable

_BLOCKS_PER_SUM = 16
_OCCURRENCES_PER_BUCKET = 1_000_000
_FREQUENCY_EXPONENT = 0.25  # a cell's strength is its count over its word's frequency ** this
_COUNTED_FEATURES = {
    "passive": VerbFeature.PASSIVE,
    "causative": VerbFeature.CAUSATIVE,
    "negated": VerbFeature.NEGATED,
    "progressive": VerbFeature.PROGRESSIVE,
}


def count_contexts(
    corpus: ParsedCorpus,
    finder: OccurrenceFinder,
    word_frequencies: Array,
    occurrence_count: int,
    max_cells: int,
    output: StoredTable,
) -> None:
    """Write each expression's `max_cells` strongest context counts, and its profile."""
    bucket_count = choose_bucket_count(corpus.spark, occurrence_count, _OCCURRENCES_PER_BUCKET)
    unsampled = finder._replace(rates=np.ones_like(finder.rates))
    broadcast = corpus.spark.sparkContext.broadcast((unsampled, word_frequencies))

    def scatter_blocks(blocks: Iterator[Block]) -> Iterator[pa.RecordBatch]:
        keys = map(partial(list_cell_keys, broadcast.value[0]), blocks)
        for group in batched(keys, _BLOCKS_PER_SUM, strict=False):
            columns = {}
            for name, parts in zip(CELL_BUCKETS.names, zip(*group, strict=True), strict=True):
                cells, counts = np.unique(np.concatenate(parts), return_counts=True)
                columns[name] = pa.record_batch([cells, counts], CELL_COUNTS), decode_pair(cells)[0]
            yield scatter_tables(bucket_count, **columns)

    def merge_bucket(rows: pa.Table) -> pa.RecordBatch:
        contexts, profiles = (_sum_cells(concat_cells(rows[name])) for name in CELL_BUCKETS.names)
        contexts = select_strongest(contexts, broadcast.value[1], max_cells)
        return make_row(CELL_BUCKETS, contexts=contexts, profiles=profiles)

    scattered = corpus.map_blocks(scatter_blocks, make_bucket_schema(*CELL_BUCKETS.names))
    write_frame(reduce_buckets(scattered, bucket_count, merge_bucket, CELL_BUCKETS), output)
    broadcast.destroy()


def read_context_counts(table: StoredTable, expression_count: int) -> ContextCounts:
    parts = []
    for cells in iter_cells(table.iter_batches(1), "contexts"):
        keys, counts = get_columns(cells, "key", "count")
        rows, slots, words = decode_pair(keys)
        parts.append((rows, encode_context(words, slots), counts.astype(np.float32)))
    rows, keys, counts = map(np.concatenate, zip(*parts, strict=True))
    del parts
    return ContextCounts.from_cells(rows, keys, counts, expression_count)


def read_profiles(table: StoredTable, expressions: pa.Table) -> pa.Table:
    """Return the profiles table of the one-word `expressions`."""
    cells = pa.concat_batches(iter_cells(table.iter_batches(1), "profiles")).sort_by("key")
    rows, features, _ = decode_pair(cells["key"].to_numpy())
    verbs = expressions.take(rows)
    columns = [verbs["expression"], pa.array(PROFILE_FEATURES).take(features), cells["count"]]
    return pa.table(columns, schema=VERB_SCHEMAS.profiles).filter(verbs["kind"].to_numpy() == WORD)


def list_cell_keys(finder: OccurrenceFinder, block: Block) -> tuple[Array, Array]:
    """Return a CELL_COUNTS key for each context, and for each profile feature, in `block`."""
    batch = finder.find_occurrences(block.sentences, block.words, block.mentions)
    expressions, _, features, sizes, contexts = Occurrences.from_batch(batch)
    context_keys = encode_pair(
        expressions.repeat(sizes), decode_slot(contexts), decode_word(contexts)
    )
    # A passive's cases have been converted to the active voice; a causative's cannot be.
    has_active_cases = features & (CASE_SHIFTING ^ VerbFeature.PASSIVE).value == 0
    is_active, relations = features & CASE_SHIFTING.value == 0, batch["relations"].to_numpy()
    masks = {"total": np.ones_like(is_active), "active": is_active}
    masks |= {name: features & flag.value > 0 for name, flag in _COUNTED_FEATURES.items()}
    for case, label in enumerate(CASES.labels, CASES.first):
        masks[label] = is_active & (relations >> case & 1 > 0)
    profile_keys = [
        encode_pair(expressions[masks[name]], index, 0)
        for index, name in enumerate(PROFILE_FEATURES)
    ]
    return context_keys[has_active_cases.repeat(sizes)], np.concatenate(profile_keys)


def select_strongest(cells: pa.RecordBatch, word_frequencies: Array, k: int) -> pa.RecordBatch:
    """Keep `k` of each expression's `cells`, which are sorted by key. Ties go to the lower key."""
    keys, counts = get_columns(cells, "key", "count")
    expressions, _, words = decode_pair(keys)
    strengths = counts / (word_frequencies[words] + 1) ** _FREQUENCY_EXPONENT
    is_kept, starts = np.ones(len(keys), bool), find_run_starts(expressions)
    for start, end in zip(starts, [*starts[1:], len(keys)], strict=False):
        if end - start > k:
            is_kept[start + np.argsort(-strengths[start:end], kind="stable")[k:]] = False
    return cells.filter(is_kept)


def _sum_cells(cells: pa.RecordBatch) -> pa.RecordBatch:
    keys, counts = get_columns(cells, "key", "count")
    order = np.argsort(keys, kind="stable")  # merges the sorted parts
    starts = find_run_starts(keys[order])
    return pa.record_batch(
        [keys[order[starts]], np.add.reduceat(counts[order], starts)], CELL_COUNTS
    )
