"""Commands that look words up and tag text."""

import json
import sys
from typing import Annotated

import typer
from typer import Option

from semmap_spark import Results
from semmap_spark.cli.options import (
    JsonOption,
    RelationOption,
    ResultsOption,
    RunOption,
    SubcorporaOption,
)
from semmap_spark.cli.runs import Encoding, read_settings
from semmap_spark.cli.text import InputFile, read_batches
from semmap_spark.errors import SemmapError

app = typer.Typer()

LimitOption = Annotated[int, Option(min=1, help="Collocations of each kind.")]
MinCountOption = Annotated[int, Option(min=1, help="Occurrences that a collocation needs.")]
SubcorpusOption = Annotated[str | None, Option(metavar="FIELD=VALUE", help="From --group-by.")]


def print_json(value: object) -> None:
    print(json.dumps(value, default=vars, ensure_ascii=False, indent=2))


def _print_entry(results: Results, entry: object, as_json: bool) -> None:
    with results.stored.detect_damage():
        if as_json:
            print_json(entry)
        else:
            from semmap_spark.cli.display import show_entry

            show_entry(entry)


@app.command("noun")
def look_up_noun(
    word: str,
    location: ResultsOption,
    run: RunOption = None,
    limit: LimitOption = 10,
    subcorpus: SubcorpusOption = None,
    relation: RelationOption = None,
    min_count: MinCountOption = 1,
    as_json: JsonOption = False,
) -> None:
    """A noun's position on the map, neighbours, collocations and examples."""
    with Results(location, run) as results:
        entry = results.noun(
            word, limit, subcorpus=subcorpus, relation=relation, min_count=min_count
        )
        _print_entry(results, entry, as_json)


@app.command("verb")
def look_up_verb(
    word: str,
    location: ResultsOption,
    run: RunOption = None,
    limit: LimitOption = 10,
    subcorpus: SubcorpusOption = None,
    relation: RelationOption = None,
    min_count: MinCountOption = 1,
    as_json: JsonOption = False,
) -> None:
    """A verb's senses, synonyms, case frames, examples and profile."""
    with Results(location, run) as results:
        entry = results.verb(
            word, limit, subcorpus=subcorpus, relation=relation, min_count=min_count
        )
        _print_entry(results, entry, as_json)


@app.command("compare")
def compare_words(
    first: str,
    location: ResultsOption,
    second: Annotated[str | None, typer.Argument()] = None,
    subcorpora: SubcorporaOption = None,
    run: RunOption = None,
    limit: LimitOption = 15,
    as_json: JsonOption = False,
) -> None:
    """What two words share, and what sets them apart; or one word in two sub-corpora."""
    with Results(location, run) as results:
        match second, subcorpora or []:
            case str(word), []:
                comparison = results.compare(first, word, limit)
            case None, [left, right]:
                comparison = results.compare_subcorpora(first, left, right, limit)
            case _:
                raise SemmapError("Give two words, or one word and --subcorpus twice.")
        _print_entry(results, comparison, as_json)


@app.command("tag")
def tag_text(
    location: ResultsOption,
    file: InputFile = None,
    run: RunOption = None,
    encoding: Encoding = None,
) -> None:
    """Print each line with the senses of its verbs, as JSON lines."""
    with Results(location, run) as results:
        results.tag_lines(())  # fails before any input is read if the run cannot tag
        for lines in read_batches(file, read_settings(None, None, None, encoding=encoding)):
            for line, occurrences in zip(lines, results.tag_lines(lines), strict=True):
                record = {"text": line, "occurrences": [item._asdict() for item in occurrences]}
                print(json.dumps(record, ensure_ascii=False))
            sys.stdout.flush()
