"""Choosing an example sentence for each pair by a key, and fetching the sentences of keys."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas import Index
from pyspark import Broadcast

from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.frames import write_frame
from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.corpus.serialization import make_row
from semmap_spark.japanese.analysis import Pairs, extract_pairs
from semmap_spark.japanese.text.sentences import MAX_SENTENCE_LENGTH
from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.schemas.corpus import EXAMPLE_BLOCKS, EXAMPLES
from semmap_spark.schemas.keys import SLOT_BITS, encode_context
from semmap_spark.schemas.records import BLOCKED_PENALTY
from semmap_spark.storage.tables import StoredTable

# An example key is a penalty above the sentence's hash, whose low bits are XORed with the pair's
# offset and relation.
_HASH_BITS = 54
_HASH_MASK = (1 << _HASH_BITS) - 1
_PAIR_BITS = MAX_SENTENCE_LENGTH.bit_length() + SLOT_BITS
_MAX_GAP_PENALTY = 40
_PARTIAL_WORD_PENALTY = 10  # for a pair of a compound's base


class _Query(NamedTuple):
    example_keys: Index
    sentence_keys: Index
    sources: SourceIndex


def compute_example_keys(block: Block) -> tuple[Pairs, Array]:
    """Return a block's pairs, and int64 keys that are lowest for the best examples.

    A key depends on its sentence alone, not on the sentence's position in the corpus.
    """
    pairs = extract_pairs(block.mentions)
    sentence, start, end, word = get_columns(block.mentions, "sentence", "start", "end", "word")
    hashes = block.sentences["hash"].to_numpy()[sentence[pairs.mention]]
    penalties = block.read_penalties()[sentence[pairs.mention]]
    gaps = start[pairs.mention + pairs.span] - end[pairs.mention]
    is_partial = pairs.dependent != word[pairs.mention]
    is_partial |= pairs.head != word[pairs.mention + pairs.span]
    penalty = penalties.astype(np.int64) + gaps.clip(0, _MAX_GAP_PENALTY)
    penalty += _PARTIAL_WORD_PENALTY * is_partial
    pair_keys = encode_context(start[pairs.mention].astype(np.int64), pairs.relation)
    return pairs, penalty << _HASH_BITS | (hashes ^ pair_keys) & _HASH_MASK


def fetch_examples(
    corpus: ParsedCorpus, keys: Array, file_names: Mapping[int, str], output: StoredTable
) -> None:
    """Write the sentence of each example key, unless that sentence is blocked."""
    keys = keys[keys >> _HASH_BITS < BLOCKED_PENALTY]
    # A worker keeps a broadcast value, so it builds each hash table once.
    indexes = (Index(values).unique() for values in (keys, _get_sentence_keys(keys)))
    query = _Query._make([*indexes, SourceIndex.from_names(file_names)])
    broadcast = corpus.spark.sparkContext.broadcast(query)
    find_examples = partial(_find_examples, broadcast)
    write_frame(corpus.map_blocks(find_examples, EXAMPLE_BLOCKS, "text", "lines"), output)
    broadcast.destroy()


def _get_sentence_keys(keys: Array) -> Array:
    """Return the bits that an example key shares with its sentence's hash."""
    return (keys & _HASH_MASK) >> _PAIR_BITS


def _find_examples(
    broadcast: Broadcast[_Query], blocks: Iterator[Block]
) -> Iterator[pa.RecordBatch]:
    query = broadcast.value
    for whole_block in blocks:
        sentence_keys = _get_sentence_keys(whole_block.sentences["hash"].to_numpy())
        block = whole_block.select_sentences(query.sentence_keys.get_indexer(sentence_keys) >= 0)
        pairs, keys = compute_example_keys(block)
        if len(matches := np.flatnonzero(query.example_keys.get_indexer(keys) >= 0)) == 0:
            continue
        dependent, head = pairs.mention[matches], pairs.mention[matches] + pairs.span[matches]
        sentence, start, end = get_columns(block.mentions, "sentence", "start", "end")
        columns = {
            "example": keys[matches],
            "source": block.cite_sentences(query.sources, sentence[dependent]),
            "text": block.read_texts(sentence[dependent]),
            "dependent_start": start[dependent],
            "dependent_end": end[dependent],
            "head_start": start[head],
            "head_end": end[head],
        }
        firsts = np.unique(keys[matches], return_index=True)[1]
        yield make_row(EXAMPLE_BLOCKS, examples=pa.record_batch(columns, EXAMPLES).take(firsts))
