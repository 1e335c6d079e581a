"""Commands on the earlier results of one output directory."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from semmap_spark.cli.lookups import print_json
from semmap_spark.cli.options import JsonOption, OutputArgument
from semmap_spark.errors import SemmapError
from semmap_spark.results.changes import compare_runs
from semmap_spark.results.database import Database
from semmap_spark.results.history import STORE, History
from semmap_spark.storage.filesystem import FileSystem, LocalFileSystem, is_local

app = typer.Typer(help="List, compare, restore and delete earlier results.", no_args_is_help=True)
logger = logging.getLogger(__name__)


def open_history(output_directory: str) -> tuple[FileSystem, History]:
    fs: FileSystem = LocalFileSystem()
    if not is_local(output_directory):
        from semmap_spark.corpus.session import open_filesystem

        fs = open_filesystem(output_directory)
    history = History(fs, fs.resolve(output_directory))
    history.require_runs()
    return fs, history


@contextmanager
def _lock_history(output_directory: str) -> Iterator[History]:
    fs, _ = open_history(output_directory)
    with fs.lock(root := fs.resolve(output_directory)) as check_lock:
        yield History(fs, root, check_lock)


@app.command("list")
def list_runs(output_directory: OutputArgument, as_json: JsonOption = False) -> None:
    """List the kept runs, the current one first."""
    from semmap_spark.cli.display import show_table

    _, history = open_history(output_directory)
    rows = []
    for index, run in enumerate(history.list_runs()):
        if (record := history.read_record(run)) is None:
            logger.warning("The record of run %s is missing or damaged.", run)
        else:
            sentences = record.get("corpus", {}).get("sentences", 0)
            rows.append(
                {"run": run, "current": index == 0, "sentences": sentences} | record["found"]
            )
    if as_json:
        print_json(rows)
    elif rows:
        show_table("Runs", rows[0], (row.values() for row in rows))


@app.command("compare")
def print_comparison(
    output_directory: OutputArgument,
    old: Annotated[str | None, Argument(help="By default, the run before the current one.")] = None,
    new: Annotated[str | None, Argument(help="By default, the current run.")] = None,
) -> None:
    """Print the words and senses that were added and removed, as JSON."""
    fs, history = open_history(output_directory)
    runs = history.list_runs()
    if old is None and len(runs) < 2:
        raise SemmapError(f"{output_directory} has only one run, so there is nothing to compare.")
    compared = map(history.require_run, (old or runs[1], new or runs[0]))
    with tempfile.TemporaryDirectory() as scratch:
        paths = (f"{history.get_directory(run)}/{STORE}" for run in compared)
        print_json(compare_runs(*(Database(fs.fetch(path, Path(scratch))) for path in paths)))


@app.command("restore")
def restore_run(output_directory: OutputArgument, run: str) -> None:
    """Make an earlier run the current one."""
    with _lock_history(output_directory) as history, tempfile.TemporaryDirectory() as scratch:
        if path := history.find_damaged_file(history.require_run(run), Path(scratch)):
            raise SemmapError(f"{path} is missing or damaged, so that run cannot be restored.")
        history.mark_current(run)
    logger.info("%s is now the current run.", run)


@app.command("delete")
def delete_runs(
    output_directory: OutputArgument, runs: Annotated[list[str], Argument(metavar="RUN...")]
) -> None:
    """Delete earlier runs, with the sentences that they quote."""
    with _lock_history(output_directory) as history:
        if (current := history.list_runs()[0]) in set(map(history.require_run, runs)):
            raise SemmapError(
                f"{current} is the current run; first run again, or restore another one."
            )
        for run in runs:
            history.delete_run(run)
            logger.info("Deleted %s.", run)
