"""Each word's strongest pairs by logDice: the bounded selection that the driver reads."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas import Index, unique
from pyspark import Broadcast

from semmap_spark.corpus.counting import CountShards, hash_pairs
from semmap_spark.corpus.frames import write_frame
from semmap_spark.corpus.serialization import concat_cells, iter_cells, make_row
from semmap_spark.corpus.shuffle import make_bucket_schema, reduce_buckets, scatter_tables
from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.numeric.association import MAX_LOG_DICE, compute_log_dice
from semmap_spark.schemas.corpus import (
    COLLOCATION_BLOCKS,
    COLLOCATIONS,
    RARE_WORD_BLOCKS,
    RARE_WORDS,
)
from semmap_spark.schemas.keys import SLOT_BITS, encode_context
from semmap_spark.schemas.relations import (
    ADJECTIVES,
    CASES,
    CASES_AND_ADVERBS,
    CAUSATIVE_CASES,
    CLAUSES,
    PASSIVE_CASES,
    Relation,
)
from semmap_spark.storage.tables import StoredTable

NO_EXAMPLE = -1
_RELATIONS = np.arange(len(Relation))
# Relations of one family share a ranking.
_SHARED_RANKINGS = ADJECTIVES, CASES, PASSIVE_CASES, CAUSATIVE_CASES
_FAMILIES = np.select(
    [family.contains(_RELATIONS) for family in _SHARED_RANKINGS],
    [family.first for family in _SHARED_RANKINGS],
    _RELATIONS,
)
_RANKINGS = np.unique(_FAMILIES, return_inverse=True)[1]
_IS_RANKED = {
    "head": _RELATIONS != Relation.NONE,
    "dependent": (CASES_AND_ADVERBS.last >= _RELATIONS) | CLAUSES.contains(_RELATIONS),
}
# A sort key holds, from the high bits: word, ranking, side, quantised logDice deficit, pair hash.
_HASH_BITS, _DEFICIT_BITS = 20, 16
_SIDE_SHIFT = _HASH_BITS + _DEFICIT_BITS
_WORD_SHIFT = _SIDE_SHIFT + SLOT_BITS
_MAX_DEFICIT, _DEFICIT_STEPS = 31, 2048


class PairQuotas(NamedTuple):
    """Each field has an item for each vocabulary word. The last three apply to each family."""

    hashes: Array
    frequencies: Array
    min_counts: Array  # of a pair
    kept_counts: Array
    listed_counts: Array  # the first pairs, which look-ups show
    example_counts: Array  # the first pairs, which get an example


def rank_pairs(shards: CountShards, quotas: PairQuotas, output: StoredTable) -> None:
    """Write each word's strongest pairs. A pair that both of its words keep is written twice."""
    broadcast, bucket_count = shards.spark.sparkContext.broadcast(quotas), shards.shard_count
    scatter = partial(_scatter_pairs, broadcast, bucket_count)
    entries = shards.map_shards("pairs", scatter, make_bucket_schema("pairs"))
    select = partial(_select_strongest, broadcast)
    write_frame(reduce_buckets(entries, bucket_count, select, COLLOCATION_BLOCKS), output)
    broadcast.destroy()


def fetch_rare_words(
    shards: CountShards, collocations: StoredTable, vocabulary_hashes: Array, output: StoredTable
) -> None:
    """Write the words of `collocations` that are outside the vocabulary."""
    vocabulary, batches = Index(vocabulary_hashes), iter_cells(collocations.iter_batches(), "pairs")
    columns = (column for pairs in batches for column in get_columns(pairs, "head", "dependent"))
    rare_hashes = [hashes[vocabulary.get_indexer(hashes) < 0] for hashes in columns]
    broadcast = shards.spark.sparkContext.broadcast(unique(np.concatenate(rare_hashes)))

    def select_words(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        index = Index(broadcast.value)
        for words in batches:
            is_selected = index.get_indexer(words["hash"].to_numpy()) >= 0
            yield make_row(
                RARE_WORD_BLOCKS, words=words.select(RARE_WORDS.names).filter(is_selected)
            )

    write_frame(shards.map_shards("words", select_words, RARE_WORD_BLOCKS), output)
    broadcast.destroy()


def _scatter_pairs(
    broadcast: Broadcast[PairQuotas], bucket_count: int, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Send each pair, with a sort key, to the bucket of each of its two words."""
    quotas = broadcast.value
    vocabulary = Index(quotas.hashes)
    for pairs in batches:
        relation, count = get_columns(pairs, "relation", "count")
        words = {side: vocabulary.get_indexer(pairs[side].to_numpy()) for side in _IS_RANKED}
        frequencies = (np.where(w < 0, count, quotas.frequencies[w]) for w in words.values())
        deficit = (MAX_LOG_DICE + 1 - compute_log_dice(count, *frequencies)).clip(0, _MAX_DEFICIT)
        tie_breaker = hash_pairs(pairs) >> 2 * _HASH_BITS & (1 << _HASH_BITS) - 1
        order = (deficit * _DEFICIT_STEPS).astype(np.int64) << _HASH_BITS | tie_breaker
        indices, keys = [], []
        for side_index, (side, word) in enumerate(words.items()):
            is_ranked = (
                (word >= 0) & (count >= quotas.min_counts[word]) & _IS_RANKED[side][relation]
            )
            indices.append(rows := np.flatnonzero(is_ranked))
            ranking = encode_context(word[rows], 2 * _RANKINGS[relation[rows]] + side_index)
            keys.append(ranking << _SIDE_SHIFT | order[rows])
        key = np.concatenate(keys)
        entries = pairs.drop_columns("adjacent").take(np.concatenate(indices))
        yield scatter_tables(
            bucket_count, pairs=(entries.append_column("key", key), key >> _WORD_SHIFT)
        )


def _select_strongest(broadcast: Broadcast[PairQuotas], rows: pa.Table) -> pa.RecordBatch:
    """Equal keys share a rank, so the result does not depend on the order of `rows`."""
    quotas, entries = broadcast.value, concat_cells(rows["pairs"])
    order = np.argsort(entries["key"])
    keys = entries["key"].to_numpy()[order]
    rank = keys.searchsorted(keys) - keys.searchsorted(keys >> _SIDE_SHIFT << _SIDE_SHIFT)
    word = keys >> _WORD_SHIFT
    is_kept = rank < quotas.kept_counts[word]
    entries, rank, word = entries.take(order[is_kept]), rank[is_kept], word[is_kept]
    columns = {name: entries[name] for name in entries.schema.names}
    columns["example"] = np.where(
        rank < quotas.example_counts[word], columns["example"], NO_EXAMPLE
    )
    columns["listed"] = (rank < quotas.listed_counts[word]).astype(np.int8)
    return make_row(COLLOCATION_BLOCKS, pairs=pa.record_batch(columns, COLLOCATIONS))
