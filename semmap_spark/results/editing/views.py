"""Temporary tables of corrected rows, and the views that shadow a store's tables with them."""

from collections.abc import Mapping, Sequence

from semmap_spark.results.database import Database, Record
from semmap_spark.results.editing.plan import TOPICS
from semmap_spark.results.editing.rows import SENSE_TABLES
from semmap_spark.results.migration import read_schema
from semmap_spark.review.discovery import DAMAGED_SHEET, UNREADABLE_DIRECTORY

_PAIR_KEY = "head, relation, dependent"
# For the tables that gain rows, the condition on which a stored row remains.
_CONDITIONS = {
    **{n: f"{key} NOT IN (SELECT owner FROM edited_senses)" for n, key in SENSE_TABLES.items()},
    "notices": f"topic NOT IN {(*TOPICS, DAMAGED_SHEET, UNREADABLE_DIRECTORY)}",
}
# For the tables in which only a column changes, its name and its expression.
_EXPRESSIONS = {
    "pairs": ("struck_out", f"({_PAIR_KEY}) IN (SELECT {_PAIR_KEY} FROM edited_pairs)"),
    "groups": ("name", "coalesce((SELECT name FROM edited_groups WHERE owner = stored.id), name)"),
}
_INDEXES = {**SENSE_TABLES, "pairs": _PAIR_KEY}


class CorrectedViews:
    """A table `edited_NAME` has the rows that each `owner`, a corrected word, has in NAME."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._defaults: dict[str, Record] = {}  # by table
        for name in [*_CONDITIONS, *_EXPRESSIONS]:
            values = ", ".join(f"{value} AS `{c}`" for c, value in read_schema()[name].items())
            (self._defaults[name],) = database.fetch_records(f"SELECT {values}")
            self._shadow_table(name)

    def replace_rows(self, owner: str, tables: Mapping[str, Sequence[Record]]) -> None:
        """A row's missing columns get their defaults, and its extra ones are ignored."""
        for name, defaults in self._defaults.items():
            rows = (defaults | row for row in tables.get(name, ()))
            self._database.fetch_rows(f"DELETE FROM edited_{name} WHERE owner = ?", owner)
            cells = [[owner, *map(row.__getitem__, defaults)] for row in rows]
            self._database.insert_rows(f"edited_{name}", cells)

    def _shadow_table(self, name: str) -> None:
        execute, table = self._database.fetch_rows, f"edited_{name}"
        columns, source = ", ".join(f"`{c}`" for c in self._defaults[name]), f"main.`{name}`"
        for (view,) in execute("SELECT sql FROM sqlite_temp_schema WHERE name = ?", name):
            source = f"({str(view).partition(' AS')[2]})"  # a view of `migrate_store`
            execute(f"DROP VIEW `{name}`")
        execute(f"CREATE TEMP TABLE {table} AS SELECT '' AS owner, {columns} FROM {source} LIMIT 0")
        for index, key in enumerate(["owner", _INDEXES.get(name, "owner")]):
            execute(f"CREATE INDEX {table}_{index} ON {table} ({key})")
        if name in _EXPRESSIONS:
            column, expression = _EXPRESSIONS[name]
            select = columns.replace(f"`{column}`", f"{expression} AS {column}")
            select += f" FROM {source} stored"
        else:
            select = f"""{columns} FROM {source} WHERE {_CONDITIONS[name]}
                UNION ALL SELECT {columns} FROM {table}"""
        execute(f"CREATE TEMP VIEW `{name}` AS SELECT {select}")
