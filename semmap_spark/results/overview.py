"""What a browser of the results shows beside the entries: the map, the verb list and the record."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from semmap_spark.results.database import Database
from semmap_spark.results.nouns import NounMap, read_map
from semmap_spark.schemas.records import NEAR_DUPLICATES, NON_SENTENCE_REASONS, Notice

_MAX_NOTICES = 2000
_VERBS = """FROM (
    SELECT word, spelling, reading, v1, v2, count AS occurrence_count
    FROM verbs JOIN words ON word = verb
) ORDER BY reading, word"""
_PARTS = """FROM (
    SELECT part AS word, coalesce(spelling, part) AS spelling, coalesce(
        (SELECT reading FROM forms f WHERE f.word = w.id ORDER BY f.count DESC), ''
    ) AS reading
    FROM (SELECT v1 AS part FROM verbs UNION SELECT v2 FROM verbs)
    LEFT JOIN words w ON w.word = part WHERE part != ''
)"""


class VerbSummary(NamedTuple):
    word: str
    spelling: str
    reading: str
    v1: str
    v2: str
    occurrence_count: int


class VerbPart(NamedTuple):
    """The first or second verb of a compound."""

    word: str
    spelling: str
    reading: str


@dataclass
class Overview:
    record: dict[str, Any]
    map: NounMap
    verbs: list[VerbSummary]  # by reading
    parts: list[VerbPart]
    notices: list[Notice]
    dropped_sentences: dict[str, int]  # by reason
    dropped_fragments: dict[str, int]  # what is no sentence, such as a bracketed aside


def read_overview(database: Database) -> Overview:
    sentences, fragments = dict[str, int](), dict[str, int]()
    if corpus := database.record.get("corpus"):
        sentences["repeated"] = corpus["repeats"]
        for reason, summary in corpus["dropped"].items():
            is_fragment = reason in NON_SENTENCE_REASONS - {NEAR_DUPLICATES}
            (fragments if is_fragment else sentences)[reason] = summary["count"]
    return Overview(
        database.record,
        read_map(database),
        database.select(VerbSummary, _VERBS),
        database.select(VerbPart, _PARTS),
        database.select(Notice, "FROM notices LIMIT ?", _MAX_NOTICES),
        sentences,
        fragments,
    )
