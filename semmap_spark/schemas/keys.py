"""The codec that packs word indices and a relation into one integer key.

Keys sort by their fields, from the first to the last.
"""

from enum import IntEnum

import numpy as np

from semmap_spark.numeric.arrays import Array

SLOT_BITS = 6
SLOT_COUNT = 1 << SLOT_BITS
_WORD_BITS = 28
HEAD_FLAG = 32  # added to the `Relation` of a context word that is the target's head


class Slot(IntEnum):
    """A context word's position around a target. Lower values are `Relation` values."""

    ENDING = SLOT_COUNT - 4
    BEFORE = SLOT_COUNT - 3
    AFTER = SLOT_COUNT - 2
    NEARBY = SLOT_COUNT - 1


def encode_context(word: Array, slot: Array | int) -> Array:
    """Pack word indices with a `Slot` or `Relation`, in the dtype of `word`."""
    return word << SLOT_BITS | slot


def decode_word(context: Array) -> Array:
    """Return the word indices of `encode_context` keys."""
    return context >> SLOT_BITS


def decode_slot(context: Array) -> Array:
    """Return the slots or relations of `encode_context` keys."""
    return context & SLOT_COUNT - 1


def encode_pair(head: Array, relation: Array | int, dependent: Array | int) -> Array:
    """Pack word indices below 2 ** 28 and their relation into int64 keys."""
    return encode_context(head.astype(np.int64), relation) << _WORD_BITS | dependent


def decode_pair(keys: Array) -> tuple[Array, Array, Array]:
    """Return the heads (int32), relations (int8) and dependents (int32) of `encode_pair` keys."""
    contexts = keys >> _WORD_BITS
    return (
        decode_word(contexts).astype(np.int32),
        decode_slot(contexts).astype(np.int8),
        (keys & (1 << _WORD_BITS) - 1).astype(np.int32),
    )
