"""Exact counts of every word and pair, summed within each task and then stored in hash shards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import batched

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession

from semmap_spark.corpus.examples import compute_example_keys
from semmap_spark.corpus.frames import map_batches, read_frame, write_frame
from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.corpus.serialization import concat_cells, iter_cells, make_row
from semmap_spark.corpus.shuffle import choose_bucket_count, reduce_buckets, scatter_tables
from semmap_spark.numeric.arrays import Array, find_run_starts, get_columns
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas.corpus import (
    COUNT_SHARDS,
    FORM,
    FORM_COUNTS,
    PAIR_COUNTS,
    PARTIAL_COUNTS,
    WORD_COUNTS,
)
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Usage
from semmap_spark.storage.tables import StoredTable

_BLOCKS_PER_SUM = 32
_SENTENCES_PER_SHARD = 400_000
_MAX_SHARD_GROWTH = 2
_MAX_FORMS = 20
_HASH_MULTIPLIER = 0x5851F42D4C957F2D


@dataclass(frozen=True)
class CountShards:
    """A table of COUNT_SHARDS, with a row for each shard."""

    spark: SparkSession
    table: StoredTable

    @property
    def shard_count(self) -> int:
        return sum(part.row_count for part in self.table.parts.values())

    def has_capacity(self, sentence_count: int) -> bool:
        return sentence_count <= _MAX_SHARD_GROWTH * self.shard_count * _SENTENCES_PER_SHARD

    def map_shards(
        self,
        column: str,
        function: Callable[[Iterator[pa.RecordBatch]], Iterator[pa.RecordBatch]],
        schema: pa.Schema,
        max_tasks: int | None = None,
    ) -> DataFrame:
        """Apply `function` to the `pairs` or the `words` of each task's shards."""
        frame = read_frame(self.spark, self.table).select(column)
        frame = frame.coalesce(max_tasks) if max_tasks else frame
        return map_batches(frame, lambda batches: function(iter_cells(batches, column)), schema)


def count_corpus(
    corpus: ParsedCorpus,
    sentence_count: int,
    output: StoredTable,
    previous: CountShards | None = None,
) -> None:
    """Write the counts of `corpus`, plus any `previous` counts."""
    shard_count = choose_bucket_count(corpus.spark, sentence_count, _SENTENCES_PER_SHARD)
    shard_count = previous.shard_count if previous else shard_count
    columns = ["text"] if corpus.blocked_terms else []
    sums = corpus.map_blocks(partial(_count_blocks, shard_count), PARTIAL_COUNTS, *columns)
    if previous:
        sums = sums.union(read_frame(corpus.spark, previous.table).select(PARTIAL_COUNTS.names))
    write_frame(reduce_buckets(sums, shard_count, _merge_shard, COUNT_SHARDS), output)


def hash_pairs(pairs: pa.RecordBatch) -> Array:
    head, relation, dependent = get_columns(pairs, "head", "relation", "dependent")
    hashes: Array = (head * _HASH_MULTIPLIER + dependent) * _HASH_MULTIPLIER + relation
    return hashes


def _count_blocks(shard_count: int, blocks: Iterator[Block]) -> Iterator[pa.RecordBatch]:
    for group in batched(map(_count_block, blocks), _BLOCKS_PER_SUM, strict=False):
        pairs, forms = map(pa.concat_batches, zip(*group, strict=True))
        pairs, forms = _sum_pairs(pairs), _sum_forms(forms)
        yield scatter_tables(
            shard_count, pairs=(pairs, hash_pairs(pairs)), forms=(forms, forms["hash"].to_numpy())
        )


def _count_block(block: Block) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    hashes = hash_strings(block.words["word"])
    return _list_pairs(block, hashes), _count_forms(block, hashes)


def _list_pairs(block: Block, hashes: Array) -> pa.RecordBatch:
    pairs, example_keys = compute_example_keys(block)
    columns = {
        "head": hashes[pairs.head],
        "relation": pairs.relation.astype(np.int8),
        "dependent": hashes[pairs.dependent],
        "count": np.ones_like(example_keys),
        "adjacent": (pairs.span == 1).astype(np.int64),
        "example": example_keys,
    }
    return pa.record_batch(columns, PAIR_COUNTS)


def _count_forms(block: Block, hashes: Array) -> pa.RecordBatch:
    words = block.words
    usage, *word_columns = get_columns(block.mentions, "use", "word", "base", "ending")

    def count_usage(value: Usage) -> Array:
        mentions = np.flatnonzero(usage == value)
        indices = np.concatenate([column[mentions] for column in word_columns])
        return np.bincount(indices, minlength=len(hashes))

    kind = words["kind"].to_numpy()
    count, shifted = count_usage(Usage.PLAIN), count_usage(Usage.SHIFTED) * (kind == Kind.VERB)
    is_present = count + shifted > 0
    is_present[0] = False  # row 0 stands for no word
    columns = {name: words[name] for name in words.schema.names}
    columns |= {"hash": hashes, "count": count, "shifted": shifted}
    columns["form"] = (
        hashes + 3 * hash_strings(words["spelling"]) + 5 * hash_strings(words["reading"]) + kind
    )
    return pa.record_batch(columns, FORM_COUNTS).filter(is_present)


def _aggregate_rows(table: pa.RecordBatch, keys: Array, **reducers: np.ufunc) -> pa.RecordBatch:
    """Return a row for each key, with the named columns reduced. Sorting beats a hash table."""
    order = np.argsort(keys)
    starts = find_run_starts(keys[order])
    columns = [
        reducers[name].reduceat(table[name].to_numpy()[order], starts)
        if name in reducers
        else table[name].take(order[starts])
        for name in table.schema.names
    ]
    return pa.record_batch(columns, table.schema)


def _sum_pairs(pairs: pa.RecordBatch) -> pa.RecordBatch:
    keys = hash_pairs(pairs)
    return _aggregate_rows(pairs, keys, count=np.add, adjacent=np.add, example=np.minimum)


def _sum_forms(forms: pa.RecordBatch) -> pa.RecordBatch:
    return _aggregate_rows(forms, forms["form"].to_numpy(), count=np.add, shifted=np.add)


def _merge_shard(rows: pa.Table) -> pa.RecordBatch:
    pairs, forms = _sum_pairs(concat_cells(rows["pairs"])), _sum_forms(concat_cells(rows["forms"]))
    words = _merge_forms(forms)
    return make_row(COUNT_SHARDS, bucket=rows["bucket"][0], pairs=pairs, forms=forms, words=words)


def _merge_forms(forms: pa.RecordBatch) -> pa.RecordBatch:
    """Return a row for each word, with the kind, spelling and reading of its most frequent form."""
    forms = forms.sort_by(
        [(name, "descending") for name in ("hash", "count", "spelling", "reading", "kind")]
    )
    starts = find_run_starts(forms["hash"].to_numpy())
    totals = pc.add(forms["count"], forms["shifted"])
    items = forms.drop_columns("count").append_column("count", totals).select(FORM.names)
    lists = pa.ListArray.from_arrays(np.append(starts, len(forms)), items.to_struct_array())
    columns = {name: forms[name].take(starts) for name in forms.schema.names}
    columns |= {name: np.add.reduceat(forms[name], starts) for name in ("count", "shifted")}
    columns["forms"] = pc.list_slice(lists, 0, _MAX_FORMS)
    return pa.record_batch(columns, WORD_COUNTS)
