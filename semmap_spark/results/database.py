"""Read-only, thread-safe access to results.sqlite, with typed rows."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, starmap
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.results.migration import migrate_store
from semmap_spark.schemas.relations import LABELS

FORMAT = 2
_ROWS_PER_FETCH = 5000

type Value = str | int | float | bytes | None
type Record = dict[str, Any]  # a row by column name, for code that serves several tables


class DamagedStoreError(SemmapError):
    def __init__(self, path: Path, cause: object) -> None:
        detail = ascii(str(cause).partition("\n")[0][:80])
        super().__init__(
            f"{path} is damaged ({detail}); copy it again, or repeat the run to rebuild it."
        )


class RowStream(NamedTuple):
    columns: list[str]
    rows: Iterator[tuple[Value, ...]]


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?immutable=1&mode=ro"
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False, autocommit=True)
    connection.execute("PRAGMA temp_store=MEMORY")
    connection.create_function("encode_relation", 1, LABELS.index, deterministic=True)
    return connection


@cache
def _format_columns(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)


class _AccessGuard:
    """Serialises the use of a connection, and reports SQLite's errors as damage."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self._lock.release()
        is_misuse = isinstance(error, sqlite3.ProgrammingError)  # such as a query after `close`
        if isinstance(error, (sqlite3.DatabaseError, UnicodeDecodeError)) and not is_misuse:
            raise DamagedStoreError(self._path, error) from None


class Database:
    def __init__(self, path: Path) -> None:
        self.path, self._access = path, _AccessGuard(path)
        with self._access:
            self._connection = _connect(path)
            self.version, page_size, page_count = (
                self._connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("user_version", "page_size", "page_count")
            )
        if self.version > FORMAT:
            raise SemmapError(f"{path} is from a newer semmap-spark; upgrade to open it.")
        if (size := path.stat().st_size) < max(page_count, 1) * page_size:
            raise DamagedStoreError(path, f"truncated to {size} bytes")
        if self.version < 1:
            raise DamagedStoreError(path, f"format {self.version}")
        with self._access:
            migrate_store(self._connection, self.version)
        try:
            (text,) = self.select_column("SELECT json FROM record", str)
            self.record: dict[str, Any] = json.loads(text)
        except (ValueError, TypeError) as error:
            raise DamagedStoreError(path, error) from None

    def close(self) -> None:
        with self._access:
            self._connection.close()

    def fetch_rows(self, statement: str, *parameters: Value) -> list[tuple[Value, ...]]:
        with self._access:
            return self._connection.execute(statement, parameters).fetchall()

    def fetch_records(self, statement: str, *parameters: Value) -> list[Record]:
        columns, rows = self.stream_rows(statement, *parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def insert_rows(self, table: str, rows: Sequence[Sequence[Value]]) -> None:
        """`table` must be temporary."""
        with self._access:
            if rows:
                marks = ", ".join("?" * len(rows[0]))
                self._connection.executemany(f"INSERT INTO temp.{table} VALUES ({marks})", rows)

    def select[Row](self, row_type: type[Row], clause: str, *parameters: Value) -> list[Row]:
        """Run `SELECT {the fields of row_type} {clause}`, for a NamedTuple or a dataclass."""
        columns = _format_columns(vars(row_type)["__match_args__"])
        rows = self.fetch_rows(f"SELECT {columns} {clause}", *parameters)
        return list(starmap(row_type, rows))

    def select_grouped[Row](
        self, row_type: type[Row], key_column: str, clause: str, *parameters: Value
    ) -> defaultdict[Value, list[Row]]:
        """Return the rows of `select`, grouped by the value of `key_column`."""
        columns = _format_columns((key_column, *vars(row_type)["__match_args__"]))
        groups = defaultdict[Value, list[Row]](list)
        for key, *values in self.fetch_rows(f"SELECT {columns} {clause}", *parameters):
            groups[key].append(row_type(*values))
        return groups

    def select_column[T](self, statement: str, value_type: type[T], *parameters: Value) -> list[T]:
        """Return the values of a one-column `statement`, which must be of `value_type`."""
        rows = self.fetch_rows(statement, *parameters)
        values = [value for (value,) in rows if isinstance(value, value_type)]
        if len(values) < len(rows):
            raise DamagedStoreError(self.path, f"expected {value_type.__name__} values")
        return values

    def stream_rows(self, statement: str, *parameters: Value) -> RowStream:
        with self._access:
            cursor = self._connection.execute(statement, parameters)

        def fetch_batch() -> list[tuple[Value, ...]]:
            with self._access:
                return cursor.fetchmany(_ROWS_PER_FETCH)

        rows = chain.from_iterable(iter(fetch_batch, []))
        return RowStream([name for name, *_ in cursor.description], rows)

    @contextmanager
    def detect_damage(self) -> Iterator[None]:
        """Report an exception as damage if the store fails its check.

        SQLite can return wrong rows from a damaged page without raising an error itself.
        """
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            check = "PRAGMA integrity_check(1)"
            if isinstance(error, SemmapError) or self.fetch_rows(check) == [("ok",)]:
                raise
            raise DamagedStoreError(self.path, "integrity check failed") from None
