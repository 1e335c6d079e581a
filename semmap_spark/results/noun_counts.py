"""Reading the pairs of chosen nouns from a run, to map them again."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas import Categorical, DataFrame, concat

from semmap_spark.results.database import Database
from semmap_spark.results.engine import ConcordanceEngine
from semmap_spark.results.words import WordRow
from semmap_spark.schemas.corpus import EXAMPLES
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.kinds import KINDS
from semmap_spark.schemas.relations import MODIFIERS

STRUCK_OUT, NOT_JUDGED = "struck out", "not judged"
_KEY = ["head", "relation", "dependent"]
_IN_IDS = "IN (SELECT value FROM json_each(?1))"


class NounCounts(NamedTuple):
    counts: Counts
    reasons: Categorical  # for each row of `counts.pairs`
    examples: pa.Table


class _LinkLists(NamedTuple):
    """A noun's pairs in the concordance, on one side."""

    word: int
    is_head: bool
    sample_size: int
    relations: list[int]
    partners: list[int]
    pair_counts: list[int]


def read_noun_counts(
    database: Database, engine: ConcordanceEngine, nouns: Sequence[WordRow]
) -> NounCounts:
    """Return the stored pairs of `nouns`, and their weaker ones if there is a concordance."""
    pairs = _read_frame(
        database,
        f"""SELECT head, relation, dependent, count, example, TRUE AS listed,
            iif(struck_out, '{STRUCK_OUT}', reason) AS reason
        FROM pairs WHERE head {_IN_IDS} OR dependent {_IN_IDS}""",
        (noun.id for noun in nouns),
    )
    if engine.is_available:
        pairs = concat([pairs, *_count_links(engine, nouns)]).drop_duplicates(_KEY)
    ids = {*pairs["head"].tolist(), *pairs["dependent"].tolist(), *(noun.id for noun in nouns)}
    statement = f"SELECT id, word, spelling, kind, count FROM words WHERE id {_IN_IDS}"
    words = _read_frame(database, statement, ids)
    words["kind"] = Categorical(words["kind"], KINDS).codes
    # The concordance can name a partner that the store lacks.
    pairs = pairs[pairs["head"].isin(words["id"]) & pairs["dependent"].isin(words["id"])]
    reasons = Categorical(pairs["reason"])
    batch = pa.RecordBatch.from_pandas(
        pairs.assign(reason=reasons.codes).astype(np.int64), preserve_index=False
    )
    counts = Counts.from_tables(pa.Table.from_pandas(words), [batch], "id")
    statement = f"SELECT * FROM examples WHERE example {_IN_IDS} ORDER BY example"
    examples = _read_frame(database, statement, pairs["example"].unique().tolist())
    return NounCounts(
        counts,
        Categorical.from_codes(counts.pairs.pop("reason"), reasons.categories),
        pa.Table.from_pandas(examples, EXAMPLES, preserve_index=False),
    )


def _read_frame(database: Database, statement: str, ids: Iterable[int]) -> DataFrame:
    columns, rows = database.stream_rows(statement, json.dumps(list(ids)))
    return DataFrame(rows, columns=columns)


def _count_links(engine: ConcordanceEngine, nouns: Sequence[WordRow]) -> Iterable[DataFrame]:
    """Yield the pairs in the concordance. The counts of a sampled noun are scaled up."""
    frequencies = {noun.id: noun.count for noun in nouns}
    occurrences = f"FROM {{occurrences}} WHERE word IN ({', '.join(map(str, frequencies))})"
    statement = f"""
        SELECT word, is_head, sample_size, list(relation), list(partner), list(pair_count) FROM (
            SELECT word, is_head, relation, partner, count(*) AS pair_count
            FROM (SELECT word, unnest(links, recursive := true) {occurrences})
            WHERE partner NOT IN (-1, word) GROUP BY ALL
        ) JOIN (SELECT word, count(*) AS sample_size {occurrences} GROUP BY ALL) USING (word)
        GROUP BY ALL ORDER BY word, is_head"""
    for row in engine.select(_LinkLists, statement):
        is_sampled = frequencies[row.word] > engine.max_occurrences_each
        scale = frequencies[row.word] / row.sample_size if is_sampled else 1
        yield DataFrame(
            {
                "head": row.word if row.is_head else row.partners,
                "relation": row.relations,
                "dependent": row.partners if row.is_head else row.word,
                "count": np.rint(np.multiply(row.pair_counts, scale)),
                "example": -1,
                "listed": False,
                "reason": np.where(MODIFIERS.contains(np.array(row.relations)), NOT_JUDGED, ""),
            }
        )
