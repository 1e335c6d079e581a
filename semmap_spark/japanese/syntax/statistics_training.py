"""Fitting `WordStatistics` to a parsed corpus."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from semmap_spark.japanese.syntax.network import assign_rows
from semmap_spark.japanese.syntax.statistics import (
    LEVEL_BITS,
    PAIR_TABLE_SIZE,
    VECTOR_SCALE,
    VECTOR_SIZE,
    WordStatistics,
    hash_pair,
    hash_word,
)
from semmap_spark.numeric.arrays import Array, get_columns, normalize_l2, select_top_k
from semmap_spark.numeric.association import compute_log_dice, compute_ppmi
from semmap_spark.numeric.jit import kernel
from semmap_spark.schemas.analysis import Analysis
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation

_MAX_WORDS, _MIN_CONTEXT_COUNT, _MIN_PAIR_COUNT = 50_000, 10, 3
_NORM_SMOOTHING = 30  # shortens the vectors of words with few contexts
_CLASS_COUNTS, _EMBEDDING_SIZE = (32, 255), 64
_CASE_COUNT = Relation.MO + 1  # the simple cases, NO and the adjective relations
# Context types: a Relation to the head, the same from a dependent, and adjacency.
_RELATION_COUNT = Relation.CONJUNCT + 1
_NEXT, _PREVIOUS, _PREDICATE = range(2 * _RELATION_COUNT, 2 * _RELATION_COUNT + 3)
_TYPE_COUNT = _PREDICATE + 1
_PERSONS = "私 彼 彼女 母 父 兄 妹 友達 友人 先生 学生 子供 家族 同僚 客 男 女 社長 医者 仲間 田中"
_THINGS = "本 花 車 机 店 町 問題 話 料理 映画 会議 旅行 計画 時間 仕事 水 値段 方法 部屋 手紙"
_ANIMACY_BINS = -0.15, 0.05, 0.2, 0.35


def fit_word_statistics(analyses: Iterable[Analysis], random_state: int = 0) -> WordStatistics:
    """Embed the commonest words by truncated SVD of PPMI, and quantise their pair counts."""
    slots, *links = map(np.concatenate, zip(*map(_read_mentions, analyses), strict=True))
    frequencies = np.bincount(slots)
    frequencies[0] = 0
    words = np.sort(select_top_k(frequencies, min(_MAX_WORDS, int(np.count_nonzero(frequencies)))))
    rows, frequencies = assign_rows(words), np.append(1, frequencies[words])
    counts = _count_contexts(rows[slots].astype(np.int32), len(frequencies), *links)
    vectors = _embed_words(counts, random_state)
    classes = [
        KMeans(
            min(count, len(vectors)), n_init=1, max_iter=20, random_state=random_state
        ).fit_predict(vectors, sample_weight=np.sqrt(frequencies))
        + 1
        for count in _CLASS_COUNTS
    ]
    person, thing = (
        vectors[rows[_hash_words(seeds.split())]].mean(axis=0) for seeds in (_PERSONS, _THINGS)
    )
    animacy = np.digitize(vectors @ normalize_l2(person - thing), _ANIMACY_BINS) + 1
    cells = counts.tocoo()
    other, context_type = np.divmod(cells.col, _TYPE_COUNT)
    totals = sparse.coo_array((cells.data, (cells.row, context_type))).toarray()
    # The rate of each case among a head's occurrences, as 1 + floor(log2(1024 * rate)).
    case_rates = totals[:, _RELATION_COUNT:][:, :_CASE_COUNT] / frequencies[:, None]
    profiles = np.column_stack([*classes, animacy, 1 + np.log2(1024 * case_rates + 1)])
    profiles[0] = vectors[0] = 0
    # An adjective's subject has no relation, so adjacency stands in for が.
    case = np.where(context_type == _PREDICATE, Relation.GA, context_type)
    case[context_type == _NEXT] = Relation.NONE
    is_pair = (case < _CASE_COUNT) & (cells.data >= _MIN_PAIR_COUNT)
    dependent, case, head = cells.row[is_pair], case[is_pair], other[is_pair]
    dice = compute_log_dice(cells.data[is_pair], frequencies[dependent], frequencies[head])
    levels = np.clip(dice // 2 + 1, 1, (1 << LEVEL_BITS) - 1).astype(np.uint8)
    return WordStatistics(
        rows,
        np.round(normalize_l2(vectors[:, :VECTOR_SIZE]) * VECTOR_SCALE).astype(np.int8),
        profiles.astype(np.uint8),
        _build_pair_table(dependent, case, head, levels),
    )


def _hash_words(words: list[str], is_verb: Array | None = None) -> Array:
    is_verb = np.zeros(len(words), bool) if is_verb is None else is_verb
    stems = [
        word.removesuffix("する") if verb and len(word) > len("愛する") else word
        for word, verb in zip(words, is_verb, strict=True)
    ]
    return _hash_word_array(np.array([crc32(stem.encode()) for stem in stems]), is_verb)


@kernel
def _hash_word_array(hashes: Array, is_verb: Array) -> Array:
    return np.array([hash_word(hashes[i], is_verb[i]) for i in range(len(hashes))], np.int32)


def _read_mentions(analysis: Analysis) -> tuple[Array, ...]:
    """Return each mention's word slot, relation, target and conjunct, and its type of adjacency."""
    kinds = analysis.words["kind"].to_numpy()
    slots = _hash_words(analysis.words["word"].to_pylist(), kinds == Kind.VERB)
    slots[0] = 0
    names = "sentence", "word", "base", "relation", "target", "conjunct"
    sentence, word, base, relation, target, conjunct = get_columns(analysis.mentions, *names)
    has_next, kind = np.diff(sentence, append=-1) == 0, kinds[word]
    is_noun = (kind >= Kind.NOUN) & (kind <= Kind.NUMBER)
    is_adjective = (kind == Kind.I_ADJECTIVE) | (kind == Kind.NA_ADJECTIVE)
    is_predicate = is_adjective & (target == 0) & ~(has_next & np.roll(is_noun, -1))
    is_subject = is_noun & (target == 0) & np.roll(is_predicate, -1)
    adjacency = (has_next * np.where(is_subject, _PREDICATE, _NEXT)).astype(np.uint8)
    target = target * (relation < _RELATION_COUNT)
    return slots[np.where(base > 0, base, word)], relation, target, conjunct, adjacency


def _count_contexts(
    words: Array, word_count: int, relation: Array, target: Array, conjunct: Array, adjacency: Array
) -> sparse.csr_array:
    """Return counts of shape (word_count, word_count * _TYPE_COUNT)."""
    shape = word_count, word_count * _TYPE_COUNT
    counts = sparse.csr_array(shape, dtype=np.float32)
    for distance, forward, backward in (
        (target, relation, relation + _RELATION_COUNT),
        (conjunct, Relation.CONJUNCT, Relation.CONJUNCT),
        (adjacency > 0, adjacency, _PREVIOUS),
    ):
        other = words[np.arange(len(words)) + distance]
        mask = (distance > 0) & (words > 0) & (other > 0)
        for row, column, context_type in ((words, other, forward), (other, words, backward)):
            indices = row[mask], (column * _TYPE_COUNT + context_type)[mask]
            counts += sparse.csr_array((np.ones(mask.sum(), np.float32), indices), shape)
    return counts


def _embed_words(counts: sparse.csr_array, random_state: int) -> Array:
    """Return centred unit vectors of shape (words, _EMBEDDING_SIZE)."""
    weights = compute_ppmi(counts[:, np.flatnonzero(counts.sum(axis=0) >= _MIN_CONTEXT_COUNT)])
    weights = (
        sparse.diags_array(1 / np.sqrt((weights * weights).sum(axis=1) + _NORM_SMOOTHING)) @ weights
    )
    left, values, _ = randomized_svd(weights, _EMBEDDING_SIZE, n_iter=4, random_state=random_state)
    vectors = left * np.sqrt(values)
    return normalize_l2(vectors - vectors.mean(axis=0))


@kernel
def _build_pair_table(dependent: Array, case: Array, head: Array, levels: Array) -> Array:
    """Fill the hash table; on a collision the pair with the higher level stays."""
    table = np.zeros(PAIR_TABLE_SIZE, np.uint8)
    for pair in np.argsort(levels):
        index, checksum = hash_pair(dependent[pair], case[pair], head[pair])
        table[index] = checksum << LEVEL_BITS | levels[pair]
    return table
