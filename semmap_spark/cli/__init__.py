"""The command line. Commands import what they need when called, so that look-ups start fast."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from semmap_spark.cli import (
    concordance,
    corrections,
    evaluate,
    examples,
    export,
    history,
    lookups,
    runs,
    serve,
    text,
)
from semmap_spark.cli import map as map_commands
from semmap_spark.cli.console import configure_logging, ensure_unicode
from semmap_spark.cli.failures import explain_error
from semmap_spark.cli.options import StrictGroup

app = typer.Typer(
    cls=StrictGroup,
    help="Semantic maps of Japanese nouns, and synonyms of compound verbs sense by sense.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (runs, map_commands, serve, export, lookups, concordance, text):
    app.add_typer(commands.app)
app.add_typer(history.app, name="history")
app.add_typer(corrections.app, name="corrections")
app.add_typer(examples.app, name="examples")
app.add_typer(evaluate.app, name="evaluate")


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"semmap-spark {version('semmap-spark')}")
        raise typer.Exit


@app.callback()
def declare_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Declare the options that precede a command."""


def main(arguments: Sequence[str] | None = None) -> None:
    ensure_unicode()
    configure_logging()
    try:
        if "PYSPARK_GATEWAY_PORT" in os.environ:  # set by spark-submit
            from semmap_spark.corpus.java import prepare_submitted_jvm
            from semmap_spark.corpus.session import start_if_cluster_mode

            prepare_submitted_jvm(arguments or sys.argv[1:])
            start_if_cluster_mode()
        app(arguments, prog_name="semmap")
    except SystemExit as stop:
        if stop.code == 130:  # Typer's status for KeyboardInterrupt
            print("Interrupted; finished stages and earlier results are kept.", file=sys.stderr)
        raise
    except Exception as error:
        if message := explain_error(error):
            sys.exit(message)
        raise
