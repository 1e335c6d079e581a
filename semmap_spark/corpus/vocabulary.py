"""The most frequent words and phrases, with sums over each word's pairs."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas import Index
from pyspark.sql import functions as F

from semmap_spark.corpus.counting import CountShards
from semmap_spark.corpus.serialization import deserialize_batch, make_row
from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.schemas.corpus import PHRASES, VOCABULARY, WORD_COUNTS
from semmap_spark.schemas.relations import ADJECTIVES, MODIFIERS, Relation

_CANDIDATES = WORD_COUNTS.append(pa.field("listed", pa.bool_()))
_SUMS = pa.schema({"sums": pa.binary()})
_MAX_SUM_TASKS = 64  # the driver receives a table from each
_PHRASE_RELATIONS = Relation.ADVERB, Relation.GA, Relation.WO, Relation.NI


class IndexedPairs(NamedTuple):
    head: Array  # rows of the vocabulary, or -1
    dependent: Array
    relation: Array
    counts: Array
    adjacent: Array

    def match_relations(self, *relations: Relation) -> Array:
        mask: Array = np.isin(np.arange(len(Relation)), relations)[self.relation]
        return mask


type Addends = dict[str, tuple[Array, Array | None]]  # by sum: word rows, and weights or all 1


def select_vocabulary(
    shards: CountShards, listed_words: Sequence[str], min_count: int, max_words: int
) -> pa.Table:
    """Return the `max_words` most frequent words and the `listed_words`, sorted by word."""
    select = partial(_select_candidates, pa.array(listed_words, pa.string()), min_count)
    candidates = shards.map_shards("words", select, _CANDIDATES)
    ranked = candidates.orderBy(F.desc("listed"), F.desc("count"), "word")
    words = ranked.limit(max_words + len(listed_words)).toArrow()
    words = words.sort_by([("count", "descending"), ("word", "ascending")])
    words = words.filter(pc.or_(words["listed"], np.arange(len(words)) < max_words))
    words = words.sort_by("word").combine_chunks()
    sums = _sum_by_word(shards, words)
    return pa.table({name: words[name] for name in WORD_COUNTS.names} | sums, VOCABULARY)


def select_phrases(
    shards: CountShards, vocabulary: pa.Table, min_count: int, max_phrases: int
) -> pa.Table:
    """Return the most frequent pairs of a verb and the adverb or argument directly before it."""
    hashes, sides = vocabulary["hash"].to_numpy(), ("head", "dependent")
    schema = pa.schema(f.with_type(pa.int32()) if f.name in sides else f for f in PHRASES)

    def select_pairs(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        frequent = (batch.filter(pc.field("adjacent") >= min_count) for batch in batches)
        for pairs in _index_pairs(hashes, frequent):
            is_phrase = pairs.match_relations(*_PHRASE_RELATIONS)
            is_known = (pairs.head >= 0) & (pairs.dependent >= 0)
            yield pa.record_batch(pairs._asdict()).filter(is_phrase & is_known)

    candidates = shards.map_shards("pairs", select_pairs, schema)
    ranked = candidates.orderBy(F.desc("adjacent"), "head", "relation", "dependent")
    phrases = ranked.limit(max_phrases).toArrow()
    columns = {name: phrases[name] for name in PHRASES.names}
    return pa.table(columns | {s: vocabulary["word"].take(phrases[s]) for s in sides}, PHRASES)


def _index_pairs(hashes: Array, batches: Iterator[pa.RecordBatch]) -> Iterator[IndexedPairs]:
    vocabulary = Index(hashes)
    for batch in batches:
        words = map(vocabulary.get_indexer, get_columns(batch, "head", "dependent"))
        yield IndexedPairs._make([*words, *get_columns(batch, "relation", "count", "adjacent")])


def _select_candidates(
    listed_words: pa.Array, min_count: int, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for words in batches:
        is_listed = pc.is_in(words["word"], listed_words)
        is_selected = pc.or_(is_listed, pc.greater_equal(words["count"], min_count))
        yield words.append_column("listed", is_listed).filter(is_selected)


def _list_profile_addends(pairs: IndexedPairs) -> Addends:
    def count_occurrences(words: Array, *relations: Relation) -> tuple[Array, Array]:
        rows = np.flatnonzero(pairs.match_relations(*relations))
        return words[rows], pairs.counts[rows]

    return {
        "modifiers": (pairs.head[MODIFIERS.contains(pairs.relation)], None),
        "adjectives": (pairs.head[ADJECTIVES.contains(pairs.relation)], None),
        "clauses": (pairs.head[pairs.relation == Relation.CONTENT], None),
        "objects": count_occurrences(pairs.head, Relation.WO),
        "goals": count_occurrences(pairs.head, Relation.NI),
        "paths": count_occurrences(pairs.head, Relation.KARA, Relation.HE),
        "as_subject": count_occurrences(pairs.dependent, Relation.GA, Relation.WA),
    }


def _sum_by_word(shards: CountShards, words: pa.Table) -> dict[str, Array]:
    """Return, for each name of `_list_profile_addends`, an int64 sum for each of `words`."""
    hashes = words["hash"].to_numpy()

    def sum_shards(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        totals: dict[str, Array] = {}
        for pairs in _index_pairs(hashes, batches):
            for name, (rows, weights) in _list_profile_addends(pairs).items():
                sums = np.bincount(rows + 1, weights, len(hashes) + 1)[1:].astype(np.int64)
                totals[name] = totals.get(name, 0) + sums
        if totals:
            yield make_row(_SUMS, sums=pa.record_batch(totals))

    cells = shards.map_shards("pairs", sum_shards, _SUMS, _MAX_SUM_TASKS).toArrow()["sums"]
    totals = reduce(add, (deserialize_batch(cell).to_pandas() for cell in cells))
    return {name: column.to_numpy() for name, column in totals.items()}
