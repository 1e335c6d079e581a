"""Commands that measure quality. Each prints JSON."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from semmap_spark import Results, SemmapError
from semmap_spark.cli.lookups import print_json
from semmap_spark.cli.options import ResultsOption, RunOption
from semmap_spark.cli.runs import Config, Overrides, read_settings
from semmap_spark.cli.text import open_parser

app = typer.Typer(help="Score the parser, a map, senses or synonyms.", no_args_is_help=True)


@app.command("parser")
def evaluate_parser(
    treebank: Annotated[Path, Argument(help="Trees as `semmap parse` prints them.")],
    weights: Annotated[Path | None, Option(metavar="FILE", help="From train-parser.")] = None,
    config: Config = None,
    overrides: Overrides = None,
) -> None:
    """Bunsetsu F1 and link accuracy."""
    from semmap_spark.japanese.syntax.treebank import read_trees, score_trees

    gold = read_trees(treebank)
    parsed = open_parser(read_settings(None, config, overrides), weights).parse_trees(
        [t.text for t in gold]
    )
    print_json({name: round(score, 4) for name, score in score_trees(gold, parsed).items()})


@app.command("map")
def evaluate_map(
    classes: Annotated[Path, Argument(help="A table with the columns noun and class.")],
    location: ResultsOption,
    run: RunOption = None,
) -> None:
    """How often neighbours on the map share a class."""
    from semmap_spark.evaluation.noun_map import score_map

    with Results(location, run) as results, results.database.detect_damage():
        print_json(score_map(results, classes) | results.record.get("map", {}))


@app.command("senses")
def evaluate_senses(
    sentences: Annotated[Path, Argument(help="A table with the columns verb, sense and text.")],
    location: ResultsOption,
    run: RunOption = None,
) -> None:
    """How well tagged senses agree with labelled sentences."""
    from semmap_spark.evaluation.senses import score_senses

    with Results(location, run) as results, results.database.detect_damage():
        print_json(score_senses(results, sentences))


@app.command("synonyms")
def evaluate_synonyms(
    thesaurus: Annotated[
        Path | None, Argument(help="Columns verb, synonym and optionally sense.")
    ] = None,
    location: Annotated[
        str | None, Option("--results", metavar="DIR", help="The --out of a run.")
    ] = None,
    run: RunOption = None,
    antonyms: Annotated[
        Path | None, Option(metavar="FILE", help="Columns verb and antonym.")
    ] = None,
    judgements: Annotated[
        list[Path] | None, Option(metavar="SHEET", help="A review sheet with a judge's labels.")
    ] = None,
) -> None:
    """Precision against a thesaurus, or the shares of judges' labels."""
    from semmap_spark.evaluation.synonyms import score_synonyms
    from semmap_spark.review.judgements import summarize_judgements

    if bool(thesaurus) != bool(location) or not (thesaurus or judgements):
        raise SemmapError("Give a thesaurus with --results, or sheets with --judgements.")
    scores: dict[str, object] = {**summarize_judgements(judgements)} if judgements else {}
    if thesaurus and location:
        with Results(location, run) as results, results.database.detect_damage():
            scores |= score_synonyms(results, thesaurus, antonyms)
    print_json(scores)
