"""Finding templates and near-duplicates by a shuffle of the sentences' signatures."""

from collections.abc import Iterator
from functools import partial
from itertools import batched

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as F

from semmap_spark.corpus.frames import read_frame, write_frame
from semmap_spark.corpus.masks import (
    BUCKETS_PER_MASK_TASK,
    count_masked,
    encode_mask,
    split_by_block,
)
from semmap_spark.corpus.parsed import MAX_DROP_SAMPLES, Block, ParsedCorpus
from semmap_spark.corpus.serialization import concat_cells
from semmap_spark.corpus.session import count_cores
from semmap_spark.corpus.shuffle import (
    choose_bucket_count,
    make_bucket_schema,
    reduce_buckets,
    scatter_tables,
)
from semmap_spark.corpus.signatures import (
    PRIORITY_BITS,
    PRIORITY_MASK,
    compute_signature_keys,
    find_excess_keys,
)
from semmap_spark.numeric.arrays import get_columns
from semmap_spark.schemas.corpus import SAMPLED_MASKS, SIGNATURES
from semmap_spark.schemas.records import DropSummary
from semmap_spark.storage.tables import StoredTable

_SENTENCES_PER_BUCKET = 1_000_000
_BLOCKS_PER_SCATTER = 32
_SCATTERED = make_bucket_schema("signatures")


def find_near_duplicates(
    corpus: ParsedCorpus, sentence_count: int, output: StoredTable
) -> DropSummary:
    """Write SAMPLED_MASKS of the sentences past a signature's quota."""
    bucket_count = choose_bucket_count(corpus.spark, sentence_count, _SENTENCES_PER_BUCKET)
    task_count = max(count_cores(corpus.spark), bucket_count // BUCKETS_PER_MASK_TASK)
    keys = corpus.map_blocks(partial(_scatter_signatures, bucket_count), _SCATTERED)
    select_excess = partial(_select_excess, sentence_count, task_count)
    excess = reduce_buckets(keys, bucket_count, select_excess, _SCATTERED)
    write_frame(reduce_buckets(excess, task_count, _build_masks, SAMPLED_MASKS), output)
    count = count_masked(output)
    return DropSummary(count, _fetch_samples(corpus, output) if count else [])


def _scatter_signatures(bucket_count: int, blocks: Iterator[Block]) -> Iterator[pa.RecordBatch]:
    for group in batched(map(_list_signatures, blocks), _BLOCKS_PER_SCATTER, strict=False):
        signatures = pa.concat_batches(group)
        hashes = signatures["key"].to_numpy() >> PRIORITY_BITS + 1
        yield scatter_tables(bucket_count, signatures=(signatures, hashes))


def _list_signatures(block: Block) -> pa.RecordBatch:
    keys, indices = compute_signature_keys(block.sentences, block.words, block.mentions)
    return pa.record_batch([keys, pa.repeat(block.row["block"], len(keys)), indices], SIGNATURES)


def _select_excess(sentence_count: int, task_count: int, rows: pa.Table) -> pa.RecordBatch:
    """Return a bucket's excess signatures, scattered by block."""
    signatures = concat_cells(rows["signatures"])
    excess_keys = find_excess_keys(signatures["key"].to_numpy(), sentence_count)
    excess = signatures.filter(pc.is_in(signatures["key"], pa.array(excess_keys)))
    return scatter_tables(task_count, signatures=(excess, excess["block"].to_numpy()))


def _build_masks(rows: pa.Table) -> pa.Table:
    masks = []
    for block, excess in split_by_block(rows["signatures"]):
        keys, indices = get_columns(excess, "key", "index")
        # Samples are ordered by priority first, which does not depend on the block.
        orders = (keys & PRIORITY_MASK) << PRIORITY_BITS | keys >> PRIORITY_BITS & PRIORITY_MASK
        by_order = np.argsort(orders)
        _, firsts = np.unique(orders[by_order] >> PRIORITY_BITS, return_index=True)
        sampled = by_order[firsts[:MAX_DROP_SAMPLES]]
        samples = [{"order": orders[row], "index": indices[row]} for row in sampled]
        masks.append(encode_mask(block, indices) | {"samples": samples})
    return pa.Table.from_pylist(masks, SAMPLED_MASKS)


def _fetch_samples(corpus: ParsedCorpus, masks: StoredTable) -> list[str]:
    candidates = read_frame(corpus.spark, masks).select("block", F.inline("samples"))
    distinct = candidates.dropDuplicates(["order"]).orderBy("order").limit(MAX_DROP_SAMPLES)
    locations = [(row["block"], row["index"]) for row in distinct.collect()]
    return sorted(set(corpus.fetch_sentences(locations)))
