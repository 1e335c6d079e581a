"""The command that exports results."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from semmap_spark.cli.options import OutputArgument, RunOption

app = typer.Typer()


@app.command("export")
def export_run(
    location: OutputArgument,
    destination: Annotated[Path, Option("--to", metavar="DIRECTORY", help="Where to write.")],
    run: RunOption = None,
    with_distances: Annotated[
        bool, Option("--distances", help="Add the nouns' distance matrix.")
    ] = False,
    verbs: Annotated[
        list[str] | None, Option("--picture", metavar="VERB", help="Add this verb's PCA plot.")
    ] = None,
    word_list: Annotated[
        Path | None, Option("--words", metavar="FILE", help="Export only these words.")
    ] = None,
    format_name: Annotated[
        Literal["csv", "tei"], Option("--format", help="tei writes dictionary.xml in TEI Lex-0.")
    ] = "csv",
) -> None:
    """Write tables, review sheets, figures, vectors and the report; or a dictionary."""
    from semmap_spark.export.exporter import export_results

    export_results(
        location,
        destination,
        run=run,
        with_distances=with_distances,
        plotted_verbs=verbs or (),
        word_list=word_list,
        format_name=format_name,
    )
