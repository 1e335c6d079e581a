"""Commands that make, list and undo the corrections of an output directory."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from semmap_spark.cli.history import open_history
from semmap_spark.cli.lookups import print_json
from semmap_spark.cli.options import JsonOption, OutputArgument
from semmap_spark.review.corrections import SenseKey

if TYPE_CHECKING:
    from semmap_spark.review.ledger import Ledger
    from semmap_spark.review.log import CorrectionLog, Entry

_SENSE_WORD_COUNT = 3

app = typer.Typer(help="Make, list and undo reviewers' corrections.", no_args_is_help=True)


def _open_ledger(location: str) -> Ledger:
    """Return the ledger, with its changed sheets merged if it is writable."""
    from semmap_spark.results.editing.anchoring import find_anchors
    from semmap_spark.review.ledger import Ledger

    fs, _ = open_history(location)
    ledger = Ledger(fs, root := fs.resolve(location))
    with suppress(OSError):
        ledger.update(partial(find_anchors, fs, root))
    return ledger


def _print_rows(title: str, rows: Sequence[dict[str, object]], as_json: bool) -> None:
    from semmap_spark.cli.display import show_table

    if as_json:
        print_json(rows)
    elif rows:
        show_table(title, rows[0], (map(_format_cell, row.values()) for row in rows))
    else:
        print(f"{title}: none.")


def _format_cell(value: object) -> str:
    """Shorten a sense to its id and first words. An edit has no sheet."""
    key = SenseKey("", "" if value is None else str(value))
    return " ".join([key.id, *key.words[:_SENSE_WORD_COUNT]]) if key.id else key.description


def _describe_entry(entry: Entry, log: CorrectionLog) -> dict[str, object]:
    return entry.correction._asdict() | {"sheet": log.get_sheet_path(entry)}


def _print_changes(title: str, log: CorrectionLog, min_version: int, as_json: bool = False) -> None:
    rows = [
        {"version": version, "time": time, "change": "added" if is_added else "ended"}
        | _describe_entry(entry, log)
        for entry, is_added, version, time in log.changes
        if version >= min_version
    ]
    _print_rows(title, rows, as_json)


@app.command("list")
def list_corrections(location: OutputArgument, as_json: JsonOption = False) -> None:
    """The corrections in force, each with the sheet that made it."""
    log = _open_ledger(location).read_log()
    rows = [_describe_entry(entry, log) for entry in log.list_in_force()]
    _print_rows("Corrections", rows, as_json)


@app.command("history")
def list_changes(location: OutputArgument, as_json: JsonOption = False) -> None:
    """Every correction that was added or ended, by ledger version."""
    _print_changes("Changes", _open_ledger(location).read_log(), 0, as_json)


@app.command("apply")
def apply_edits(
    location: OutputArgument,
    content: Annotated[str, Argument(metavar="JSON", help="An edit, or an array of edits.")],
) -> None:
    """Make edits, as one ledger version."""
    from semmap_spark import Editor, Results
    from semmap_spark.review.edits import parse_edits

    with Results(location) as results:
        version = Editor(results).apply(parse_edits(content))
        log = results.overlay.source.require_ledger().read_log()
    _print_changes("Changes", log, version.number)


@app.command("undo")
def undo_version(
    location: OutputArgument,
    version: Annotated[
        int | None, Argument(help="From `semmap corrections history`; by default, the last.")
    ] = None,
) -> None:
    """Revert the changes of one ledger version."""
    log = _open_ledger(location).undo(version)
    _print_changes("Changes", log, log.version)


@app.command("remove")
def remove_corrections(
    location: OutputArgument,
    word: Annotated[str, Argument(help="As `semmap corrections list` prints it.")],
    target: Annotated[
        str | None, Argument(help="A target or a sense's id; by default, all.")
    ] = None,
) -> None:
    """End corrections without editing the sheet that made them."""
    log = _open_ledger(location).remove(word, target)
    _print_changes("Changes", log, log.version)
