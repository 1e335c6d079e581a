"""Commands that map chosen nouns without Spark, and draw figures for print."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from semmap_spark.cli.console import ProgressReporter
from semmap_spark.cli.options import ResultsOption, RunOption
from semmap_spark.cli.runs import Config, Out, Overrides, Presets, Sheets, read_settings
from semmap_spark.errors import SemmapError

app = typer.Typer()

_MIN_WIDTH_MM, _MAX_WIDTH_MM = 50, 1200
_CONTENT_ONLY = "nouns.modifiers=content", "nouns.contexts=false"


@app.command("map")
def map_nouns(
    out: Out,
    table: Annotated[
        Path | None, Argument(help="Columns noun, modifier and optionally count.")
    ] = None,
    location: Annotated[
        str | None, Option("--results", metavar="DIR", help="Take the counts from this run.")
    ] = None,
    run: RunOption = None,
    nouns: Annotated[Path | None, Option(metavar="FILE", help="Its nouns to map.")] = None,
    list_column: Annotated[str, Option(metavar="NAME", help="The nouns' column there.")] = "",
    content_only: Annotated[
        bool, Option("--content-only", help="Compare them by content modifiers alone.")
    ] = False,
    presets: Presets = None,
    config: Config = None,
    overrides: Overrides = None,
    sheets: Sheets = None,
) -> None:
    """Map nouns of finished results, or your own table of nouns and modifiers, without Spark."""
    uses_results = location or run or nouns or list_column or content_only
    if uses_results if table else not (location and nouns):
        raise SemmapError(
            "Give either a TABLE, or --results DIR and --nouns FILE with their options."
        )

    from semmap_spark.pipeline.request import RunRequest
    from semmap_spark.pipeline.table_run import map_results, map_table
    from semmap_spark.readers.tables import NOUN
    from semmap_spark.readers.word_lists import read_words
    from semmap_spark.settings import MAX_NOUNS

    settings = read_settings(presets, config, [*(overrides or ()), *_CONTENT_ONLY * content_only])
    listed_nouns = read_words(nouns, NOUN, MAX_NOUNS, list_column) if nouns else None
    request = RunRequest(
        [str(table or location)], settings, listed_nouns, review_paths=sheets or ()
    )
    if table:
        map_table(request, out, ProgressReporter("Training"))
    else:
        map_results(request, run, out, ProgressReporter("Training"))


@app.command("figure")
def draw_figure(
    location: ResultsOption,
    destination: Annotated[Path, Option("--to", metavar="FILE", help="An SVG, PDF or PNG file.")],
    run: RunOption = None,
    width: Annotated[float, Option(metavar="MM", help="The printed width in millimetres.")] = 170,
    greyscale: Annotated[bool, Option("--greyscale", "--grayscale", help="No colour.")] = False,
    language: Annotated[Literal["en", "ja"], Option(help="Of the caption.")] = "en",
    group: Annotated[int | None, Option(metavar="N", help="Only this group of the map.")] = None,
    verb: Annotated[str | None, Option(metavar="WORD", help="This verb's PCA instead.")] = None,
) -> None:
    """Draw the map, one of its groups or a verb's synonyms for print."""
    if not _MIN_WIDTH_MM <= width <= _MAX_WIDTH_MM:
        raise SemmapError(f"--width must be {_MIN_WIDTH_MM} to {_MAX_WIDTH_MM} mm; got {width:g}.")
    if verb is not None and group is not None:
        raise SemmapError("Give either --group or --verb.")

    from semmap_spark.export.figures import FigureStyle, draw_map, draw_verb, save_figure
    from semmap_spark.results.lookup import Results

    style = FigureStyle(width, greyscale, language)
    with Results(location, run) as results:
        if verb is None:
            figure = draw_map(results.map(), style, group)
        else:
            figure = draw_verb(results.verb(verb), style)
    save_figure(figure, destination)
