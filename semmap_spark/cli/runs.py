"""Commands that make results."""

import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from semmap_spark.cli.console import ProgressReporter
from semmap_spark.errors import SemmapError
from semmap_spark.readers.registry import FORMAT_NAMES

if TYPE_CHECKING:
    from semmap_spark.settings import Settings

app = typer.Typer()

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files, directories, globs or URIs.")
]
Out = Annotated[str, Option(metavar="DIR", help="A directory or URI for the stages and results.")]
Presets = Annotated[
    list[str] | None, Option("--preset", metavar="NAME", help="paper, or small for little text.")
]
Config = Annotated[Path | None, Option(metavar="FILE", help="Settings in TOML.")]
Overrides = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting.")]
Format = Annotated[
    str | None,
    Option("--format", metavar="NAME", help=f"One of {FORMAT_NAMES}."),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp932 or euc-jp.")]
Column = Annotated[str | None, Option(metavar="NAME", help="The text column's name or number.")]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="GLOB", help="Files or directories to skip.")
]
Sheets = Annotated[
    list[Path] | None,
    Option("--corrections", metavar="PATH", help="A review sheet, or a directory of them."),
]


def read_settings(
    presets: Presets, config: Config, overrides: Overrides, **reading: object
) -> Settings:
    from semmap_spark.settings import load_settings

    if isinstance(globs := reading.get("exclude"), list):  # they add to the configured ones
        reading["exclude"] = [
            *load_settings(presets or (), config, overrides or ()).input.exclude,
            *globs,
        ]
    reading_overrides = [
        f"input.{key}={json.dumps(value, ensure_ascii=False)}"
        for key, value in reading.items()
        if value
    ]
    return load_settings(presets or (), config, [*(overrides or ()), *reading_overrides])


@app.command("demo")
def run_demo(out: Out = "semmap-demo") -> None:
    """Run everything on a small model-written sample."""
    from semmap_spark.results.history import History
    from semmap_spark.sample import write_sample
    from semmap_spark.storage.filesystem import LocalFileSystem

    record = History(LocalFileSystem(), out).read_current_record()
    if record and "semmap-demo-" not in record["inputs"][0]:
        raise SemmapError(
            f"{out} holds other results, which the demo would replace; choose another --out."
        )
    with tempfile.TemporaryDirectory(prefix="semmap-demo-") as directory:
        write_sample(Path(directory, "model-written-sample.txt"))
        overrides = ["nouns.count=60", "nouns.min_contexts=6"]
        run_corpus([directory], out, presets=["small"], overrides=overrides)


@app.command("run")
def run_corpus(
    inputs: Inputs,
    out: Out,
    presets: Presets = None,
    config: Config = None,
    overrides: Overrides = None,
    nouns: Annotated[Path | None, Option(metavar="FILE", help="The nouns to map.")] = None,
    verbs: Annotated[Path | None, Option(metavar="FILE", help="The verbs to analyse.")] = None,
    list_column: Annotated[
        str, Option(metavar="NAME", help="The words' column in those lists.")
    ] = "",
    format_: Format = None,
    encoding: Encoding = None,
    column: Column = None,
    exclude: Exclude = None,
    skip_unreadable: Annotated[
        bool, Option("--skip-unreadable", help="Count unreadable files instead of stopping.")
    ] = False,
    group_by: Annotated[
        list[str] | None,
        Option(metavar="FIELD", help="Make sub-corpora by a metadata field, or by directory."),
    ] = None,
    sheets: Sheets = None,
    accept_changes: Annotated[
        bool, Option("--accept-changes", help="Publish although the corpus shrank or drops rose.")
    ] = False,
    half: Annotated[
        Literal["both", "spark", "driver"], Option(help="Run one half alone.")
    ] = "both",
) -> None:
    """Analyse a corpus, redoing only what changed since the last run."""
    from semmap_spark.readers.tables import NOUN, VERB
    from semmap_spark.readers.word_lists import read_words
    from semmap_spark.settings import MAX_NOUNS, MAX_VERBS

    if group_by:
        fields = json.dumps(group_by, ensure_ascii=False)
        overrides = [*(overrides or ()), f"concordance.group_by={fields}"]
    settings = read_settings(
        presets,
        config,
        overrides,
        format=format_,
        encoding=encoding,
        column=column,
        exclude=exclude,
        skip_unreadable=skip_unreadable,
    )
    listed_nouns = read_words(nouns, NOUN, MAX_NOUNS, list_column) if nouns else None
    listed_verbs = read_words(verbs, VERB, MAX_VERBS, list_column) if verbs else None

    from semmap_spark.pipeline.request import RunRequest
    from semmap_spark.pipeline.run import run_pipeline

    request = RunRequest(inputs, settings, listed_nouns, listed_verbs, sheets or (), accept_changes)
    run_pipeline(request, out, None if half == "both" else half, ProgressReporter)


@app.command("estimate")
def print_estimate(
    inputs: Inputs,
    presets: Presets = None,
    config: Config = None,
    overrides: Overrides = None,
    format_: Format = None,
    encoding: Encoding = None,
    column: Column = None,
    exclude: Exclude = None,
) -> None:
    """Parse a sample, and project a full run's core-hours, storage and memory."""
    from semmap_spark.pipeline.estimate import estimate_run
    from semmap_spark.pipeline.request import RunRequest

    settings = read_settings(
        presets,
        config,
        overrides,
        format=format_,
        encoding=encoding,
        column=column,
        exclude=exclude,
    )
    print(json.dumps(vars(estimate_run(RunRequest(inputs, settings))), indent=2))
