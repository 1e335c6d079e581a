"""Completing a comparison from the concordance, since only a word's strongest pairs are stored."""

import json
from dataclasses import replace
from typing import NamedTuple

from semmap_spark.results.collocations import FAMILIES, PairRow, encode_relation
from semmap_spark.results.concordance import Query
from semmap_spark.results.database import Database
from semmap_spark.results.entries import Word

# The frequency in logDice omits passives and causatives, as the counts in `forms` do.
_WORDS = """FROM (
    SELECT id, word, spelling,
        coalesce((SELECT sum(count) FROM forms WHERE forms.word = id), count) AS frequency
    FROM words WHERE word IN (SELECT value FROM json_each(?))
)"""


class _WordFrequency(NamedTuple):
    id: int
    word: str
    spelling: str
    frequency: int


class _LinkCount(NamedTuple):
    relation: int
    is_head: bool
    partner: int
    pair_count: int


def add_weak_pairs(database: Database, query: Query, entry: Word, other: Word) -> None:
    """Add to `entry`, the word of `query`, its unstored pairs that `other` has too.

    Where the concordance holds a sample of the word, their counts are scaled up.
    """
    import numpy as np

    from semmap_spark.numeric.association import compute_log_dice

    names = {entry.word, *(pair.word for pairs in other.collocations.values() for pair in pairs)}
    words = {r.word: r for r in database.select(_WordFrequency, _WORDS, json.dumps([*names]))}
    ids = ", ".join(str(row.id) for row in words.values())
    rows = replace(query, links=f"partner IN ({ids}) AND partner != word").format_rows()
    statement = f"SELECT relation, is_head, partner, count(*) FROM ({rows}) GROUP BY ALL"
    counts = {link[:3]: link.pair_count for link in query.engine.select(_LinkCount, statement)}
    scale = entry.count / max(1, query.count_sample())
    for family, pairs in other.collocations.items():
        side, stored = FAMILIES[family][0], entry.collocations.setdefault(family, [])
        stored_keys = {(pair.word, pair.relation) for pair in stored}
        for pair in (pair for pair in pairs if (pair.word, pair.relation) not in stored_keys):
            partner, relation = words[pair.word], encode_relation(pair.relation)
            if count := round(scale * counts.get((relation, side == "head", partner.id), 0)):
                frequencies = np.array([count, words[entry.word].frequency, partner.frequency])
                dice = float(compute_log_dice(*frequencies))
                row = PairRow(partner.word, partner.spelling, "", relation, count, dice)
                stored.append(row.to_collocation(side))
