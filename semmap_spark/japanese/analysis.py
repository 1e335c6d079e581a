"""The (head, relation, dependent) pairs that a mention table implies."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.analysis import Analysis
from semmap_spark.schemas.relations import (
    CASES,
    CAUSATIVE_CASES,
    LABELS,
    MODIFIERS,
    PASSIVE_CASES,
    VOICE_CASE_LABELS,
    Relation,
    Usage,
    VerbFeature,
)

_CAUSATIVE = int(VerbFeature.CAUSATIVE)
# For a passive (row 0) and a causative verb (row 1), the relation that each case is counted as.
_VOICE_RELATIONS = np.zeros((2, len(Relation)), np.uint8)
_VOICE_RELATIONS[:, list(map(LABELS.index, VOICE_CASE_LABELS))] = [
    range(family.first, family.last + 1) for family in (PASSIVE_CASES, CAUSATIVE_CASES)
]


class Pairs(NamedTuple):
    """Five int32 arrays of shape (pairs,)."""

    head: Array  # row of the word table
    relation: Array
    dependent: Array  # row of the word table
    mention: Array  # row of the dependent in the mention table
    span: Array  # rows from that mention to the head's


class WordPair(NamedTuple):
    """Two headwords and the label of their relation: ("持ち込む", "を", "荷物")."""

    head: str
    relation: str
    dependent: str


def extract_pairs(mentions: pa.RecordBatch) -> Pairs:
    """Return the pairs to count: for a compound also its base, for conjuncts both directions."""
    names = "word", "base", "use", "features", "relation", "target", "conjunct"
    return Pairs(*_build_pairs(*get_columns(mentions, *names)))


@kernel
def _build_pairs(
    word: Array,
    base: Array,
    use: Array,
    features: Array,
    relation: Array,
    target: Array,
    conjunct: Array,
) -> Array:
    pairs = np.empty((5, 4 * np.count_nonzero(target) + 2 * np.count_nonzero(conjunct)), np.int32)
    count = 0
    for index in range(len(word)):
        span, label = target[index], relation[index]
        if use[index + span] == Usage.SHIFTED:
            label = _VOICE_RELATIONS[int(features[index + span] & _CAUSATIVE > 0), label]
        if span and label and (label != Relation.CLAUSE or use[index] == Usage.PLAIN):
            for head in (word[index + span], base[index + span]):
                for dependent in (word[index], base[index]):
                    if head and dependent:
                        _store_pair(pairs, count, (head, label, dependent, index, span))
                        count += 1
        span = conjunct[index]
        first, second = word[index], word[index + span]
        if span and first and second:
            for head, dependent in ((second, first), (first, second)):
                _store_pair(pairs, count, (head, Relation.CONJUNCT.value, dependent, index, span))
                count += 1
    return pairs[:, :count]


@inline_kernel
def _store_pair(pairs: Array, index: int, pair: tuple[int, int, int, int, int]) -> None:
    pairs[0, index], pairs[1, index], pairs[2, index], pairs[3, index], pairs[4, index] = pair


def tabulate_relations(analysis: Analysis, include_all: bool = False) -> list[pa.Array]:
    """Return the columns of WordPair: modifiers and active arguments, or every relation.

    A phrase (有利に運ぶ) repeats its verb's arguments, each directly after the verb's own pair.
    """
    words, pairs = analysis.words["word"], extract_pairs(analysis.mentions)
    is_case = CASES.contains(pairs.relation)
    rows = np.flatnonzero(is_case | MODIFIERS.contains(pairs.relation) | include_all)
    head_keys = (pairs.mention + pairs.span).astype(np.int64) * len(words) + pairs.head
    is_adverb = (pairs.relation == Relation.ADVERB) & (pairs.span == 1)
    adverbs = np.flatnonzero(is_adverb)[::-1]  # of several pairs with one key, the last counts
    matches = pc.index_in(head_keys, pa.array(head_keys[adverbs])).fill_null(-1).to_numpy()
    phrase_rows = np.flatnonzero(is_case & (matches >= 0))
    prefixes = np.append(np.zeros_like(rows), pairs.dependent[adverbs[matches[phrase_rows]]])
    order = np.argsort(rows := np.append(rows, phrase_rows), kind="stable")
    rows, prefixes = rows[order], words.take(prefixes[order])  # word 0 is the empty string
    heads = pc.binary_join_element_wise(prefixes, words.take(pairs.head[rows]), "")
    return [heads, pa.array(LABELS).take(pairs.relation[rows]), words.take(pairs.dependent[rows])]


def list_relations(analysis: Analysis, include_all: bool = False) -> list[WordPair]:
    columns = (column.to_pylist() for column in tabulate_relations(analysis, include_all))
    return list(map(WordPair._make, zip(*columns, strict=True)))
