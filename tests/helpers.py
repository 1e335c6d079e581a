import csv
import json
import os
import sys
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from semmap_spark import Results
from semmap_spark.cli import main
from semmap_spark.storage.filesystem import LocalFileSystem
from semmap_spark.storage.tables import StoredTable

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SMALL = ["--preset", "small", "--set", "nouns.count=60"]


class CommandError(Exception):
    """A command ended with a message and a non-zero status."""


def run_semmap(*arguments):
    """Returns the standard output of a command, run in this process so that Spark starts once."""
    with redirect_stdout(StringIO()) as printed:
        try:
            main(list(map(str, arguments)))
        except SystemExit as end:
            if end.code:
                raise CommandError(end.code) from None
    return printed.getvalue()


def build_environment():
    """Returns the environment for a subprocess that starts its own Spark session."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYSPARK")}
    return kept | {"PATH": f"{BIN}:{os.environ['PATH']}"}


def wait_until(condition, process, timeout=180):
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)
    return found


def read_record(out):
    with Results(out) as results:
        return json.loads((results.folder / "run.json").read_bytes())


def read_counts(out):
    """Every published count, with its example."""
    with Results(out) as results:
        pairs = results.database.fetch_rows(
            "SELECT h.word, relation, d.word, p.count, text, source FROM pairs p "
            "JOIN words h ON h.id = head JOIN words d ON d.id = dependent "
            "LEFT JOIN examples USING (example) ORDER BY 1, 2, 3"
        )
        words = results.database.fetch_rows("SELECT word, spelling, count FROM words ORDER BY word")
        return results.record["corpus"], words, pairs


def create_table(path, schema):
    return StoredTable(LocalFileSystem(), str(path), schema, path.parent)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
