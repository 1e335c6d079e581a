"""Presenting a store of an earlier format as the current one, without modifying its file."""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

SCHEMA_PATH = Path(__file__).with_name("schema.sql")


def migrate_store(connection: sqlite3.Connection, version: int) -> None:
    """Shadow the tables of format `version` by temporary views with the columns of schema.sql.

    `format-{version}.sql` defines the views that can be derived. Any other missing table is
    empty, and any other missing column has its default value, so adding either needs no new format.
    """
    if (path := SCHEMA_PATH.with_name(f"format-{version}.sql")).exists():
        connection.executescript(path.read_text("utf-8"))
    derived = {name for (name,) in connection.execute("SELECT name FROM sqlite_temp_schema")}
    stored = _read_columns(connection)
    for table, defaults in read_schema().items():
        columns = stored.get(table, {})
        if table not in derived and columns.keys() != defaults.keys():
            values = ", ".join(
                f"`{name}`" if name in columns else f"{default} AS `{name}`"
                for name, default in defaults.items()
            )
            source = f"FROM main.`{table}`" if columns else "WHERE FALSE"
            connection.execute(f"CREATE TEMP VIEW `{table}` AS SELECT {values} {source}")


@cache
def read_schema() -> dict[str, dict[str, str]]:
    """Return the SQL expression of each column's default value, by table and column."""
    with closing(sqlite3.connect(":memory:")) as reference:
        reference.executescript(SCHEMA_PATH.read_text("utf-8").partition("-- Indexes")[0])
        return _read_columns(reference)


def _read_columns(connection: sqlite3.Connection) -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = {}
    for table, column, default in connection.execute(
        "SELECT t.name, c.name, coalesce(c.dflt_value, 'NULL') "
        "FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c WHERE t.type = 'table'"
    ):
        tables.setdefault(table, {})[column] = default
    return tables
