"""What identifies a sense across runs: its id, its occurrences, or else its words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from semmap_spark.results.database import Database

type SenseWords = dict[str, dict[int, list[str]]]  # by verb and sense number

SIGNATURE_SIZE = 6  # arguments, and as many synonyms, that describe a sense
ALL_WORDS = 1000
_MIN_OVERLAP = 0.25  # share of a signature that a matching sense has
_MIN_MARGIN = 2  # times the overlap of the second-best sense


class SenseIdRow(NamedTuple):
    verb: str
    sense: int
    id: str | None  # None in format 1 and with the paper's method
    gloss: str | None


class SenseKeysRow(NamedTuple):
    verb: str
    sense: int
    id: str
    keys: bytes  # see senses/alignment.py


class _SenseWordRow(NamedTuple):
    verb: str
    sense: int
    word: str


def read_verb_keys(database: Database, verb: str) -> list[SenseKeysRow]:
    clause = "FROM senses JOIN sense_occurrences USING (verb, sense) WHERE verb = ?"
    return database.select(SenseKeysRow, clause, verb)


def read_sense_keys(database: Database, words: Set[str]) -> dict[str, dict[str, bytes]]:
    """Return the occurrence keys of the senses of `words`, by word and sense id."""
    verbs = words & {*database.select_column("SELECT DISTINCT verb FROM sense_occurrences", str)}
    return {verb: {row.id: row.keys for row in read_verb_keys(database, verb)} for verb in verbs}


def group_sense_words(rows: Iterable[tuple[str, int, str]]) -> SenseWords:
    words: SenseWords = defaultdict(lambda: defaultdict(list))
    for verb, sense, word in rows:
        words[verb][sense].append(word)
    return words


def read_sense_words(
    database: Database, limit: int = SIGNATURE_SIZE, word: str | None = None
) -> SenseWords:
    """Return each sense's first `limit` arguments and first `limit` synonyms, of `word` or all."""
    clause = """FROM (
        SELECT verb, sense, {} AS word,
            row_number() OVER (PARTITION BY verb, sense ORDER BY rank) AS position
        FROM main.{} WHERE {}
    ) WHERE position <= ?2"""
    condition = "TRUE" if word is None else "verb = ?1"
    return group_sense_words(
        row
        for source in (("noun", "arguments"), ("expression", "synonyms"))
        for row in database.select(_SenseWordRow, clause.format(*source, condition), word, limit)
    )


def match_sense(senses: Mapping[int, list[str]], signature: Iterable[str]) -> int | None:
    """Return the sense that has `_MIN_OVERLAP` of `signature`, and leads by `_MIN_MARGIN`."""
    expected = set(signature)
    overlaps = {sense: len(expected.intersection(words)) for sense, words in senses.items()}
    second_best = sorted([0, 0, *overlaps.values()])[-2]
    min_count = max(1, _MIN_OVERLAP * len(expected), min(_MIN_MARGIN * second_best, len(expected)))
    candidates = [sense for sense, count in overlaps.items() if count >= min_count]
    return candidates[0] if len(candidates) == 1 else None
