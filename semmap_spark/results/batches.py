"""Reading an exported table in Arrow batches, of all words or of some."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import batched

import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.errors import SemmapError
from semmap_spark.results.database import Database, Value
from semmap_spark.results.engine import ConcordanceEngine
from semmap_spark.results.subcorpora import format_counts
from semmap_spark.results.tables import (
    PAIR_TABLES,
    QUERIES,
    SUBCORPUS_COUNTS,
    TABLE_NAMES,
    WORD_COLUMNS,
    PairTable,
)
from semmap_spark.schemas.relations import LABELS

_ROWS_PER_BATCH, _HEADS_PER_BATCH = 200_000, 400
_DICE_SCALE = 2**40  # SQLite prints integers much faster than floats
_PAIR_COLUMNS = {name: name for name in ("head", "relation", "dependent", "count")}
_PAIR_COLUMNS["dice"] = f"CAST(dice * {_DICE_SCALE} AS INTEGER)"
# Word ids ascend with their words.
_PAIR_ORDER = [("head", "ascending"), ("dice", "descending"), ("dependent", "ascending")]
_LISTED = "(SELECT value FROM json_each(?))"


class TableReader:
    """Reads the rows that concern the headwords `words`, or all rows if that is None."""

    def __init__(
        self, database: Database, engine: ConcordanceEngine, words: Collection[str] | None = None
    ) -> None:
        self.database, self._engine, self._words = database, engine, words

    def iter_table(self, name: str) -> Iterator[pa.Table]:
        """Yield at least one batch. A column without values has the null type."""
        if name not in TABLE_NAMES:
            raise SemmapError(f"There is no table {name!r}; choose from {', '.join(TABLE_NAMES)}.")
        if name == SUBCORPUS_COUNTS:
            return self._iter_subcorpus_counts()
        if name in PAIR_TABLES:
            return self._iter_pairs(PAIR_TABLES[name])
        return self.iter_query(QUERIES[name])

    def iter_query(self, statement: str, *parameters: Value) -> Iterator[pa.Table]:
        """A row's headword is in its first column among `WORD_COLUMNS`, if it has one."""
        names = self.database.stream_rows(
            f"SELECT * FROM ({statement}) LIMIT 0", *parameters
        ).columns
        if self._words is not None and (key := next((n for n in names if n in WORD_COLUMNS), None)):
            statement = f"SELECT * FROM ({statement}) WHERE {key} IN {_LISTED}"
            parameters += (json.dumps(list(self._words)),)
        rows = self.database.stream_rows(statement, *parameters).rows
        batches = batched(rows, _ROWS_PER_BATCH, strict=False)
        yield _build_table(names, next(batches, ()))
        yield from (_build_table(names, batch) for batch in batches)

    def _fetch_columns(self, columns: dict[str, str], clause: str, *parameters: Value) -> pa.Table:
        """Return the non-null SQL expressions `columns` as text, making no object for each cell."""
        joined = ", ".join(f"group_concat({value}, char(0))" for value in columns.values())
        (texts,) = self.database.fetch_rows(f"SELECT {joined} {clause}", *parameters)
        cells = (pc.split_pattern(pa.array([text], pa.string()), "\0").flatten() for text in texts)
        return pa.table(list(cells), list(columns))

    @cached_property
    def _vocabulary(self) -> pa.Table:
        """The `word` and `spelling` of the stored words, each in the row of its id."""
        words = self._fetch_columns({n: n for n in ("id", "word", "spelling")}, "FROM words")
        return words.take(
            pc.inverse_permutation(ids := words["id"].cast("int32"), pc.max(ids).as_py())
        )

    def _iter_pairs(self, table: PairTable) -> Iterator[pa.Table]:
        """Arrow sorts the pairs and joins their words several times faster than SQLite."""
        head, relation, dependent = table.columns
        statement = f"SELECT {head}, id FROM {head}s JOIN words ON word = {head} ORDER BY 1"
        heads = [id_ for batch in self.iter_query(statement) for id_ in batch["id"].to_pylist()]
        for ids in list(batched(heads, _HEADS_PER_BATCH, strict=False)) or [()]:
            pairs = self._fetch_columns(
                _PAIR_COLUMNS | table.extra_columns,
                f"FROM pairs WHERE head IN {_LISTED} AND relation BETWEEN ? AND ?",
                *(json.dumps(ids), table.family.first, table.family.last),
            )
            types = {n: "int64" if n in _PAIR_COLUMNS else "string" for n in pairs.column_names}
            pairs = pairs.cast(pa.schema(types)).sort_by(_PAIR_ORDER)
            partners = self._vocabulary.take(pairs["dependent"])
            yield pa.table(
                {
                    head: self._vocabulary["word"].take(pairs["head"]),
                    relation: pa.array(LABELS).take(pairs["relation"]),
                    dependent: partners["word"],
                    "count": pairs["count"],
                    "spelling": partners["spelling"],
                    "log_dice": (pairs["dice"].to_numpy() / (_DICE_SCALE / 100) + 0.5) // 1 / 100,
                    **{name: pairs[name] for name in table.extra_columns},
                }
            )

    def _iter_subcorpus_counts(self) -> Iterator[pa.Table]:
        names = ["field", "value", "word", "count", "per_million"]
        yield _build_table(names, [])
        for index, (field, values) in enumerate(self._engine.groupings.items()):
            counts = self._engine.fetch_table(format_counts(f"field = {index}"))
            labels = pa.repeat(field, len(counts)), pa.array(values).take(counts["value"])
            words = self._vocabulary["word"].take(counts["word"])
            table = pa.table([*labels, words, *counts.columns[3:]], names)
            if self._words is not None:
                table = table.filter(pc.is_in(words, pa.array(self._words, pa.string())))
            yield table


def _build_table(names: Sequence[str], rows: Sequence[Sequence[Value]]) -> pa.Table:
    return pa.table([[row[index] for row in rows] for index in range(len(names))], list(names))
