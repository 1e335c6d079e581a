"""Signatures that a sentence shares with its templates and near-duplicates.

A sentence is reduced to its content words, less names and numbers, and cut into four segments. A
signature hashes what remains without up to two of the segments. So sentences that differ in any
names and numbers and in at most two other words have a common signature (the pigeonhole principle,
as in Arasu, Ganti and Kaushik's PartEnum).
"""

from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.numeric.arrays import Array, find_run_starts, get_columns
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind

_SEGMENT_COUNT = 4
# For each signature, whether it covers each segment. Shape (signatures, segments).
_COVERAGE = np.array(
    [
        [segment not in omitted for segment in range(_SEGMENT_COUNT)]
        for omitted_count in range(3)
        for omitted in combinations(range(_SEGMENT_COUNT), omitted_count)
    ]
)
_OMITTED_COUNTS = (~_COVERAGE).sum(axis=1)
_IS_PROPER_SUBSET = (_COVERAGE[:, None] <= _COVERAGE).all(axis=2) & ~np.eye(
    len(_COVERAGE), dtype=bool
)
_MASKED_KINDS = Kind.NAME, Kind.NUMBER
_UNINFORMATIVE_KINDS = Kind.OTHER, Kind.PRONOUN

# A strong signature is too specific to recur by chance. A weak one is that of a short sentence.
_MIN_STRONG_CHARACTERS, _MIN_STRONG_WORDS = 10, np.array([3, 3, 4])[_OMITTED_COUNTS]
_MIN_WEAK_CHARACTERS, _MIN_WEAK_WORDS = 7, 2
STRONG_QUOTA = 3  # distinct sentences that are kept for one signature
MIN_WEAK_QUOTA, _WEAK_QUOTA_PER_SENTENCE = 12, 3e-6

# A key is a signature's hash, then a bit that is set for a weak one, then a priority.
PRIORITY_BITS = 24
PRIORITY_MASK = (1 << PRIORITY_BITS) - 1
_HASH_MULTIPLIER = 0x5851F42D4C957F2D


def compute_signature_keys(
    sentences: pa.RecordBatch, words: pa.RecordBatch, mentions: pa.RecordBatch
) -> tuple[Array, Array]:
    """Return the int64 key and the sentence index of each signature of a parsed block.

    The priority comes from the sentence's hash, so it is independent of the order of files.
    """
    kinds, lengths = words["kind"].to_numpy(), pc.utf8_length(words["word"]).to_numpy()
    is_formal = pc.is_in(words["word"], pa.array(FORMAL_NOUNS)).to_numpy(zero_copy_only=False)
    is_informative = ~(np.isin(kinds, _UNINFORMATIVE_KINDS) | is_formal)
    sentence, word = get_columns(mentions, "sentence", "word")
    is_unmasked = ((lengths > 0) & ~np.isin(kinds, _MASKED_KINDS))[word]
    sentence, word = sentence[is_unmasked], word[is_unmasked]
    starts = np.searchsorted(sentence, np.arange(len(sentences) + 1))
    sizes = np.diff(starts)[:, None]
    bounds = starts[:-1, None] + sizes * np.arange(_SEGMENT_COUNT + 1) // _SEGMENT_COUNT

    def sum_covered(values: Array) -> Array:
        """Return the sum of `values` over each signature's words, shape (sentences, signatures)."""
        sums: Array = np.diff(np.append(0, values.cumsum(dtype=np.int64))[bounds]) @ _COVERAGE.T
        return sums

    positions = np.arange(len(word)) - starts[sentence]
    hashes = sum_covered(hash_strings(words["word"])[word] * (2 * positions + 1)) + sizes
    character_counts = sum_covered((lengths * is_informative)[word])
    word_counts = sum_covered(is_informative[word])
    omits_no_empty_segment = ~((np.diff(bounds) == 0) @ ~_COVERAGE.T)
    is_strong = (character_counts >= _MIN_STRONG_CHARACTERS) & (word_counts >= _MIN_STRONG_WORDS)
    is_strong &= omits_no_empty_segment
    is_weak = (character_counts >= _MIN_WEAK_CHARACTERS) & (word_counts >= _MIN_WEAK_WORDS)
    is_weak &= omits_no_empty_segment & ~is_strong & (sizes - sum_covered(np.ones_like(word)) <= 1)
    # Sentences that share a signature also share its subsets, so a strong subset replaces it.
    rows, columns = np.nonzero((is_strong | is_weak) & ~(is_strong @ _IS_PROPER_SUBSET))
    signatures = hashes[rows, columns] * _HASH_MULTIPLIER >> PRIORITY_BITS + 1
    priorities = sentences["hash"].to_numpy()[rows] & PRIORITY_MASK
    return (signatures << 1 | is_weak[rows, columns]) << PRIORITY_BITS | priorities, rows


def find_excess_keys(keys: Array, sentence_count: int) -> Array:
    """Return the distinct `keys` past their signature's quota, in a corpus of `sentence_count`."""
    keys = np.sort(keys)
    keys = keys[find_run_starts(keys)]
    signatures = keys >> PRIORITY_BITS
    starts = find_run_starts(signatures)
    ranks = np.arange(len(keys)) - starts.repeat(np.diff(starts, append=len(keys)))
    weak_quota = max(MIN_WEAK_QUOTA, int(_WEAK_QUOTA_PER_SENTENCE * sentence_count))
    excess_keys: Array = keys[ranks >= np.where(signatures & 1, weak_quota, STRONG_QUOTA)]
    return excess_keys
