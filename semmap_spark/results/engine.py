"""SQL over a run's concordance files, with DuckDB. It is imported on the first query."""

import glob
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from semmap_spark.errors import SemmapError
from semmap_spark.results.database import DamagedStoreError, Database
from semmap_spark.results.history import CONCORDANCE_TABLES, get_concordance_name
from semmap_spark.results.words import WordRow

if TYPE_CHECKING:
    import pyarrow
    from duckdb import DuckDBPyConnection

_ROWS_PER_FETCH = 2048
_MAX_PUSHED_KEYS = 1000  # a join on at most this many sentences reads only their row groups


class Subcorpus(NamedTuple):
    """The indices of a grouping and of one of its values."""

    field: int
    value: int


def quote_text(text: str) -> str:
    """Return an SQL literal. A bound parameter would make DuckDB import pandas."""
    printable = text.replace("\0", "").encode(errors="replace").decode()
    # A literal brace could be taken for the start of a table's name.
    return "('" + printable.replace("'", "''").replace("{", "' || chr(123) || '") + "')"


def format_stored_senses(word: WordRow) -> str:
    return f"SELECT * FROM {{senses}} WHERE word = {word.id}"


class ConcordanceEngine:
    """Statements name the tables of schemas/concordance.py in braces: `FROM {sentences}`."""

    def __init__(self, directory: Path, database: Database) -> None:
        self._directory, self._record = directory.absolute(), database.record
        summary = self._record.get("concordance", {})
        self._bucket_count: int = summary.get("bucket_count", 0)
        self.max_occurrences_each: int = summary.get("max_occurrences_each", 0)
        # Returns a statement for one word's rows of SENSES. `Results` makes it apply corrections.
        self.format_senses: Callable[[WordRow], str] = format_stored_senses
        self.groupings: dict[str, list[str]] = self._record.get("groupings", {})

    @property
    def is_available(self) -> bool:
        return self._absence is None

    def require_files(self) -> None:
        if self._absence:
            raise SemmapError(f"The run in {self._directory} {self._absence}.")

    def find_subcorpus(self, name: str) -> Subcorpus:
        """Return the sub-corpus whose `name` is FIELD=VALUE."""
        self.require_files()
        field, equals, value = name.partition("=")
        if not equals:
            raise SemmapError(f"Write the sub-corpus {name!r} as FIELD=VALUE.")
        if field not in self.groupings:
            fields = ", ".join(self.groupings) or "nothing"
            raise SemmapError(f"The run is grouped by {fields}; run again with --group-by {field}.")
        if value not in (values := self.groupings[field]):
            raise SemmapError(f"There is no sub-corpus {name}; {field} has {', '.join(values)}.")
        return Subcorpus(list(self.groupings).index(field), values.index(value))

    def select[Row](self, row_type: type[Row], statement: str) -> Iterator[Row]:
        """Yield the rows of `statement`, whose columns are the fields of `row_type` in order."""
        with self._open_cursor() as cursor:
            cursor.execute(self._expand_tables(statement))
            while rows := cursor.fetchmany(_ROWS_PER_FETCH):
                yield from (row_type(*row) for row in rows)

    def fetch_table(self, statement: str) -> pyarrow.Table:
        with self._open_cursor() as cursor:
            return cursor.sql(self._expand_tables(statement)).to_arrow_table()

    def _expand_tables(self, statement: str) -> str:
        for table, scan in self._scans.items():
            statement = statement.replace(f"FROM {{{table}}}", f"FROM {scan}")
        return statement

    @contextmanager
    def _open_cursor(self) -> Iterator[DuckDBPyConnection]:
        self.require_files()
        import duckdb

        try:
            with self._connection.cursor() as cursor:
                cursor.execute(f"SET dynamic_or_filter_threshold = {_MAX_PUSHED_KEYS}")
                yield cursor
        except duckdb.OutOfMemoryException, duckdb.ParserException, duckdb.BinderException:
            raise
        except duckdb.Error as error:
            raise DamagedStoreError(self._directory, error) from None

    def close(self) -> None:
        if "_connection" in vars(self):
            self._connection.close()

    @cached_property
    def _absence(self) -> str | None:
        if "corpus" not in self._record:
            return "maps a table, so it has no sentences"
        if not self._bucket_count:
            return "is from release 0.1.0 and has no concordance; run again with this release"
        names = (name for table in CONCORDANCE_TABLES for name in self._list_names(table))
        if missing := next((n for n in names if not (self._directory / n).is_file()), None):
            return f"lacks {missing}; copy its whole directory, or run again"
        return None

    @cached_property
    def _scans(self) -> dict[str, str]:
        directory = glob.escape(str(self._directory))
        paths = {
            table: ", ".join(quote_text(f"{directory}/{name}") for name in self._list_names(table))
            for table in CONCORDANCE_TABLES
        }
        return {t: f"read_parquet([{p}], hive_partitioning = false)" for t, p in paths.items()}

    @cached_property
    def _connection(self) -> DuckDBPyConnection:
        import duckdb

        config: dict[str, Any] = {
            "autoinstall_known_extensions": "false",
            "temp_directory": f"{tempfile.gettempdir()}/semmap-{uuid4().hex}",
        }
        return duckdb.connect(config=config).execute("SET GLOBAL parquet_metadata_cache = true")

    def _list_names(self, table: str) -> list[str]:
        return [get_concordance_name(table, bucket) for bucket in range(self._bucket_count)]
