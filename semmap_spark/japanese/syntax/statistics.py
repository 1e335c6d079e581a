"""Corpus statistics that the dependency parser uses as features: word classes and associations."""

from typing import NamedTuple

import numpy as np

from semmap_spark.japanese.syntax.network import hash_feature
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.hashing import mix_hashes
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.numeric.prefetch import prefetch_item

VECTOR_SIZE, VECTOR_SCALE = 32, 127
# The columns of `WordStatistics.profiles`. Column CASE_RATES + r is for the Relation r.
COARSE_CLASS, FINE_CLASS, ANIMACY, CASE_RATES = range(4)
PAIR_TABLE_SIZE = 1 << 22
LEVEL_BITS = 3
_WORD_TEMPLATE = 999
_SIMILARITY_LEVELS = 8


class WordStatistics(NamedTuple):
    """Row 0 is for an unknown word, and is zero."""

    rows: Array  # (SLOT_COUNT,) uint16 row for each value of `hash_word`
    vectors: Array  # (words + 1, VECTOR_SIZE) int8 unit vectors times VECTOR_SCALE
    profiles: Array  # (words + 1, CASE_RATES + cases) uint8
    # (PAIR_TABLE_SIZE,) uint8 hash table: a checksum, then LEVEL_BITS bits of quantised logDice
    pairs: Array


@inline_kernel
def hash_word(word: int, is_verb: bool) -> int:
    """Return the slot of a token's `word` hash. A verbal noun with する counts as a verb."""
    return hash_feature(_WORD_TEMPLATE + is_verb, word)


@inline_kernel
def hash_pair(dependent: int, case: int, head: int) -> tuple[int, int]:
    """Return the index in `WordStatistics.pairs` and the checksum of two rows and a case."""
    value = mix_hashes(dependent << 8 | case, head)
    return value & PAIR_TABLE_SIZE - 1, value >> 32 & 0xFF >> LEVEL_BITS


@inline_kernel
def get_association(statistics: WordStatistics, dependent: int, case: int, head: int) -> int:
    """Return the pair's level from 1 to 7, 0 if it was not seen, or -1 for an unknown word."""
    if not (dependent and head):
        return -1
    index, checksum = hash_pair(dependent, case, head)
    entry = statistics.pairs[index]
    return int(entry & (1 << LEVEL_BITS) - 1) if entry >> LEVEL_BITS == checksum else 0


@inline_kernel
def prefetch_word(statistics: WordStatistics, row: int) -> None:
    prefetch_item(statistics.vectors, row * VECTOR_SIZE)
    prefetch_item(statistics.profiles, row * statistics.profiles.shape[1])


@inline_kernel
def compute_similarity(statistics: WordStatistics, first: int, second: int) -> int:
    """Return floor(8 * cosine) clipped to 0..7, or -1 for an unknown word."""
    if not (first and second):
        return -1
    left, right, product = statistics.vectors[first], statistics.vectors[second], np.int32(0)
    for unit in range(VECTOR_SIZE):
        product = np.int32(product + left[unit] * right[unit])  # int32 sums are vectorised
    level = int(product) * _SIMILARITY_LEVELS // VECTOR_SCALE**2
    return min(max(level, 0), _SIMILARITY_LEVELS - 1)
