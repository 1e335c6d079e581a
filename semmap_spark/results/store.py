"""Writing results.sqlite, from which look-ups, exports and the report are made."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas import DataFrame

from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.numeric.arrays import Array
from semmap_spark.results.database import FORMAT
from semmap_spark.results.migration import SCHEMA_PATH
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.kinds import ENDING_PREFIX, KINDS
from semmap_spark.schemas.nouns import NounTables
from semmap_spark.schemas.records import Notice
from semmap_spark.schemas.relations import MODIFIERS
from semmap_spark.schemas.verbs import CANDIDATE, VerbTables

_ROWS_PER_BATCH, _ROWS_PER_STATEMENT = 50_000, 200
# A verb's count includes its occurrences as the base of a longer one (歩く in 歩き出す),
# which have no features of their own.
_COMPLETE_PROFILES = """
    INSERT INTO profiles SELECT verb, 'compound', w.count - p.count
    FROM profiles p JOIN words w ON word = verb WHERE feature = 'total' AND w.count > p.count;
    UPDATE profiles SET count = profiles.count + c.count FROM profiles c
    WHERE (c.verb, c.feature, profiles.feature) = (profiles.verb, 'compound', 'total');"""
_WORD_COLUMNS = ["id", "word", "spelling", "kind", "count", "looked_up"]
_PAIR_COLUMNS = ["head", "relation", "dependent", "count", "dice", "example", "reason"]


def write_store(
    path: Path,
    record: Mapping[str, object],
    *,
    counts: Counts,
    examples: pa.Table | None,
    noun_tables: NounTables[pa.Table] | None,
    verb_tables: VerbTables[pa.Table] | None,
    taxonomy: pa.Table | None,
    noun_sense_tables: Mapping[str, pa.Table],
    notices: Sequence[Notice],
    normalizer: Normalizer,
) -> None:
    """Each field of `noun_tables` and `verb_tables` fills the table of that name in schema.sql.

    `counts.pairs` must have the column `reason`.
    `noun_sense_tables` are appended to the tables of their names.
    """
    is_stored_pair = _select_pairs(
        counts,
        noun_tables.nouns["noun"].to_pylist() if noun_tables else [],
        verb_tables.verbs["verb"].to_pylist() if verb_tables else [],
    )
    words = counts.words.reset_index()
    words["id"], words["kind"] = words.index, np.array(KINDS, object)[words["kind"]]
    words["looked_up"] = words["forms"].notna() if "forms" in words else True
    if "shifted" in words:  # the words of a corpus
        words["count"] += words["shifted"].fillna(0).astype(np.int64)
        words["looked_up"] &= ~words["word"].str.startswith(ENDING_PREFIX)
    is_stored_word = words["looked_up"].to_numpy(copy=True)
    for side in ("head", "dependent"):
        is_stored_word[counts.pairs[side].to_numpy()[is_stored_pair]] = True
    forms = _list_forms(words[words["looked_up"]], normalizer)
    aliases = forms.melt(["word", "headword"], ["spelling", "reading"], value_name="alias")
    aliases = aliases[aliases["alias"] != aliases["headword"]].sort_values(["word", "alias"])
    tables = {
        "examples": examples or pa.table({}),
        "taxonomy": taxonomy or pa.table({}),
        "record": pa.table({"json": [json.dumps(record, ensure_ascii=False)]}),
        "forms": pa.table(forms[forms["count"] > 0].drop(columns="headword").to_dict("series")),
        "aliases": pa.table(aliases[["alias", "word"]].drop_duplicates().to_dict("series")),
        "notices": pa.Table.from_pylist([notice._asdict() for notice in notices]),
        **(noun_tables._asdict() if noun_tables else {}),
        **(verb_tables._asdict() if verb_tables else {}),
    }
    if verb_tables:
        is_weak = pc.field("relation") == CANDIDATE
        tables["candidates"] = verb_tables.synonyms.filter(is_weak)
        tables["synonyms"] = verb_tables.synonyms.filter(~is_weak)
    for name, table in noun_sense_tables.items():
        tables[name] = pa.concat_tables([tables.get(name, table[:0]), table])
    if "arguments" in tables:
        is_stored_word |= words["word"].isin(tables["arguments"]["noun"].to_pylist()).to_numpy()
    batches = {
        "words": _stream_rows(words, is_stored_word, _WORD_COLUMNS),
        "pairs": _stream_rows(counts.pairs, is_stored_pair, _PAIR_COLUMNS),
        **{name: table.to_batches(_ROWS_PER_BATCH) for name, table in tables.items()},
    }
    tables_sql, _, indexes_sql = SCHEMA_PATH.read_text("utf-8").partition("-- Indexes")
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA threads=2;")
        database.executescript(f"PRAGMA user_version={FORMAT}; {tables_sql}")
        for name, table_batches in batches.items():
            for batch in filter(len, table_batches):
                _insert_batch(database, name, batch)
        database.executescript(indexes_sql + _COMPLETE_PROFILES)


def replace_record(path: Path, record: Mapping[str, object]) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous=OFF")
        database.execute("UPDATE record SET json = ?", [json.dumps(record, ensure_ascii=False)])


def _select_pairs(counts: Counts, nouns: list[str], verbs: list[str]) -> Array:
    """Return a mask of the listed pairs, the modifiers of `nouns` and the dependents of `verbs`."""
    is_noun, is_verb = counts.index_words(nouns) >= 0, counts.index_words(verbs) >= 0
    head, relation, listed = (counts.pairs[n].to_numpy() for n in ("head", "relation", "listed"))
    mask: Array = listed | np.where(MODIFIERS.contains(relation), is_noun[head], is_verb[head])
    return mask


def _list_forms(words: DataFrame, normalizer: Normalizer) -> DataFrame:
    """Return the `count` of each `word` (an id), `headword`, `spelling` and `reading`."""
    keys = ["word", "headword", "spelling", "reading"]
    forms = words.rename(columns={"id": "word", "word": "headword"})
    if "forms" in words:
        forms = DataFrame(
            (
                (word, headword, form["spelling"], form["reading"], form["count"])
                for word, headword, items in forms[["word", "headword", "forms"]].to_numpy()
                for form in items
            ),
            columns=[*keys, "count"],
        )
    else:  # the words of a user's table have no occurrences
        forms = forms.assign(reading=list(map(normalizer.get_reading, forms["spelling"])))
    return forms.groupby(keys, as_index=False)["count"].sum()


def _stream_rows(frame: DataFrame, mask: Array, columns: list[str]) -> Iterator[pa.RecordBatch]:
    """Yield `frame.loc[mask, columns]` in batches, without copying it whole."""
    for start in range(0, len(frame), _ROWS_PER_BATCH):
        rows = slice(start, start + _ROWS_PER_BATCH)
        selected = frame[rows].loc[mask[rows], columns]
        yield from pa.Table.from_pandas(selected, preserve_index=False).to_batches()


def _insert_batch(database: sqlite3.Connection, table: str, batch: pa.RecordBatch) -> None:
    """Multi-row statements take half the time of `executemany`."""
    names, width = ", ".join(f'"{name}"' for name in batch.schema.names), batch.num_columns
    columns = (column.to_numpy(zero_copy_only=False).tolist() for column in batch.columns)
    cells, row = list(chain.from_iterable(zip(*columns, strict=True))), ",".join("?" * width)
    for start in range(0, len(cells), _ROWS_PER_STATEMENT * width):
        parameters = cells[start : start + _ROWS_PER_STATEMENT * width]
        values = ",".join([f"({row})"] * (len(parameters) // width))
        database.execute(f"INSERT INTO {table} ({names}) VALUES {values}", parameters)
