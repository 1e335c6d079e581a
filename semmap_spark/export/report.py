"""report.html: the workbench's front end with a snapshot of the main entries, in one file.

Entries are compressed in shards that the page decodes on demand, so it starts fast at any size.
"""

import gzip
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

from semmap_spark.results.collocations import CollocationFilter
from semmap_spark.results.database import Database
from semmap_spark.results.entries import Word
from semmap_spark.results.lookup import Results
from semmap_spark.results.nouns import read_noun
from semmap_spark.results.verbs import read_verb
from semmap_spark.results.words import WordRow
from semmap_spark.web.encoding import encode_json
from semmap_spark.web.page import render_snapshot

_SHARD_SIZE = 100  # entries
_COMPRESSION_LEVEL = 5
_COLLOCATION_BUDGET = 8_000  # of each family, for all nouns and again for all verbs
_MIN_COLLOCATIONS, _MAX_COLLOCATIONS = 5, 20  # of each family in one entry
_COLLOCATIONS_PER_EXAMPLE = 4
_WORDS = "FROM words WHERE word IN (SELECT {} FROM {}) ORDER BY word"


def write_report(results: Results, path: Path) -> None:
    blocks = (
        (name, gzip.compress(encode_json(value), _COMPRESSION_LEVEL, mtime=0))
        for name, value in _iterate_blocks(results)
    )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(render_snapshot(blocks))


def _iterate_blocks(results: Results) -> Iterator[tuple[str, object]]:
    """Yield the name and content of each block that web/static/sources/snapshot.js reads."""
    database = results.database
    limits = _choose_entries(database)
    yield "overview", results.overview()
    yield (
        "index",
        {
            "shard_size": _SHARD_SIZE,
            "words": list(limits),
            "matches": _list_matches(results, list(limits)),
        },
    )
    for number, shard in enumerate(batched(limits.items(), _SHARD_SIZE, strict=False)):
        yield f"entries-{number}", [_read_entry(results, database, *item) for item in shard]


def _choose_entries(database: Database) -> dict[WordRow, int]:
    """Return the words of the snapshot, each with its number of collocations in a family.

    Many verbs get none, since their senses list their arguments. Other synonyms never do.
    """
    nouns, verbs, synonyms = (
        database.select(WordRow, _WORDS.format(*source))
        for source in (("noun", "nouns"), ("verb", "verbs"), ("expression", "synonyms"))
    )
    noun_limit, verb_limit = (
        min(_MAX_COLLOCATIONS, _COLLOCATION_BUDGET // max(1, len(rows))) for rows in (nouns, verbs)
    )
    return (
        dict.fromkeys(synonyms, 0)
        | dict.fromkeys(verbs, verb_limit if verb_limit >= _MIN_COLLOCATIONS else 0)
        | dict.fromkeys(nouns, max(noun_limit, _MIN_COLLOCATIONS))
    )


def _list_matches(results: Results, rows: list[WordRow]) -> dict[str, list[str]]:
    """Return the headwords that a look-up gives for each spelling and reading of `rows`."""
    statement = "SELECT alias FROM aliases WHERE word IN (SELECT value FROM json_each(?))"
    aliases = results.stored.select_column(statement, str, str([row.id for row in rows]))
    texts = {*aliases, *(row.word for row in rows)}
    return {text: [row.word for row in results.finder.list_matches(text)] for text in sorted(texts)}


def _read_entry(results: Results, database: Database, row: WordRow, limit: int) -> Word:
    """Return an entry in which only the strongest collocations keep their examples."""
    read_entry = read_verb if row.kind == "verb" else read_noun
    entry = read_entry(database, row, CollocationFilter(limit))
    results.overlay.load_word(row.word).drop_rejected_examples(entry)
    kept_count = limit // _COLLOCATIONS_PER_EXAMPLE
    for pairs in entry.collocations.values():
        for pair in pairs[kept_count:]:
            pair.example = None
    for sense in getattr(entry, "senses", ()):
        for pair in sense.arguments if sense.examples else ():
            pair.example = None
    return entry
