"""Sparse counts of each noun's modifiers and other contexts."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from semmap_spark.japanese.morphology.kana import get_kanji
from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.keys import encode_context
from semmap_spark.schemas.relations import (
    ADJECTIVES,
    CASES,
    CLAUSES,
    CONJUNCTS,
    GENITIVES,
    MODIFIERS,
    Family,
)


class ContextType(NamedTuple):
    is_head: bool  # whether the noun is the head of the pair
    family: Family
    weight: float


MODIFIER_TYPES = ContextType(True, ADJECTIVES, 0.3), ContextType(True, GENITIVES, 1.0)
OTHER_CONTEXT_TYPES = (
    ContextType(False, CASES, 1.2),
    ContextType(False, MODIFIERS, 0.6),
    ContextType(True, CONJUNCTS, 0.6),
    ContextType(True, CLAUSES, 0.5),
)
KANJI_WEIGHT = 0.3


class Contexts(NamedTuple):
    """Context counts of `row_count` nouns or senses, as parallel arrays. Repeats are summed."""

    row_count: int
    rows: Array
    words: Array  # the partner, as a row index of `Counts.words`
    relations: Array
    is_head: Array  # whether the row's noun is the head of the pair
    counts: Array


class ContextBlock(NamedTuple):
    context_type: ContextType
    counts: csr_array  # shape (rows, contexts)
    keys: Array  # the sorted `encode_context` keys of the columns


class Features(NamedTuple):
    """One row for each of `nouns`."""

    nouns: list[str]
    matrix: csr_array  # from `Embedding.build_matrix`; the join multiplies its rows
    context_counts: Array  # distinct contexts, shape (nouns,)
    blocks: list[ContextBlock]  # those of `MODIFIER_TYPES` come first


def select_contexts(counts: Counts, nouns: list[str], is_usable: Array) -> Contexts:
    """Return the contexts of `nouns` among the pairs that the boolean `is_usable` selects."""
    noun_rows, parts = counts.index_words(nouns), []
    head, dependent, relation, count = (
        counts.pairs[name].to_numpy() for name in ("head", "dependent", "relation", "count")
    )
    for is_head, noun, partner in ((True, head, dependent), (False, dependent, head)):
        pairs = np.flatnonzero(is_usable & (noun_rows[noun] >= 0))
        columns = noun_rows[noun[pairs]], partner[pairs], relation[pairs]
        parts.append((*columns, np.full(len(pairs), is_head), np.float32(count[pairs])))
    return Contexts(len(nouns), *map(np.concatenate, zip(*parts, strict=True)))


def count_contexts(
    contexts: Contexts, context_type: ContextType, keys: Array | None = None
) -> ContextBlock:
    """Return the counts of one type. Given `keys`, they are the columns, and others are ignored."""
    is_selected = context_type.family.contains(contexts.relations)
    is_selected &= contexts.is_head == context_type.is_head
    context_keys = encode_context(
        contexts.words[is_selected].astype(np.int64), contexts.relations[is_selected]
    )
    keys = np.unique(context_keys) if keys is None else keys
    is_known = np.isin(context_keys, keys)
    rows, columns = contexts.rows[is_selected][is_known], keys.searchsorted(context_keys[is_known])
    entries = contexts.counts[is_selected][is_known], (np.int32(rows), np.int32(columns))
    shape = contexts.row_count, len(keys)
    return ContextBlock(context_type, csr_array(entries, shape, np.float32), keys)


def count_kanji(nouns: list[str]) -> csr_array:
    """Return the binary (nouns, kanji) matrix of the kanji in each noun."""
    kanji = [sorted(get_kanji(noun)) for noun in nouns]
    letters, columns = np.unique([letter for row in kanji for letter in row], return_inverse=True)
    rows = np.arange(len(nouns)).repeat(list(map(len, kanji)))
    entries = np.ones(len(rows), np.float32), (np.int32(rows), np.int32(columns))
    return csr_array(entries, (len(nouns), len(letters)))
