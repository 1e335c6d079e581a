"""Commands that print a word's occurrences and a sub-corpus's keywords."""

import csv
import json
import logging
import shutil
import sys
from collections.abc import Iterable
from typing import Annotated, Literal
from unicodedata import east_asian_width

import typer
from typer import Option

from semmap_spark import Results
from semmap_spark.cli.console import CONTROL_CHARACTERS
from semmap_spark.cli.lookups import print_json
from semmap_spark.cli.options import (
    JsonOption,
    RelationOption,
    ResultsOption,
    RunOption,
    SubcorporaOption,
)
from semmap_spark.errors import SemmapError
from semmap_spark.results.entries import Concordance, ConcordanceLine

app = typer.Typer()
logger = logging.getLogger(__name__)

_DEFAULT_COLUMNS, _MIN_CONTEXT_WIDTH, _CONTEXT_SHARE = 160, 20, 0.3
_CSV_COLUMNS = "left", "word", "right", "sense", "relation", "source", "metadata"


@app.command("concordance")
def print_concordance(
    word: str,
    location: ResultsOption,
    run: RunOption = None,
    collocate: Annotated[str | None, Option(metavar="WORD", help="Pairs with this word.")] = None,
    relation: RelationOption = None,
    sense: Annotated[int | None, Option(metavar="N", help="A sense's number.")] = None,
    voice: Annotated[Literal["active", "passive", "causative"] | None, Option()] = None,
    spelling: Annotated[str | None, Option(help="A dictionary form, such as 持込む.")] = None,
    subcorpora: SubcorporaOption = None,
    sort: Annotated[Literal["source", "left", "right", "quality"], Option()] = "source",
    limit: Annotated[int, Option(min=0, help="Lines to print; 0 prints all.")] = 20,
    offset: Annotated[int, Option(min=0, help="Lines to skip.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print JSON lines.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
) -> None:
    """The sentences behind a word, a collocation or a sense."""
    if as_json and as_csv:
        raise SemmapError("Give --json or --csv, not both.")
    with Results(location, run) as results:
        concordance = results.concordance(
            word,
            collocate=collocate,
            relation=relation,
            sense=sense,
            voice=voice,
            spelling=spelling,
            subcorpus=subcorpora or (),
            sort=sort,
            limit=limit,
            offset=offset,
        )
    if as_json:
        for line in concordance.lines:
            print(json.dumps(vars(line), ensure_ascii=False))
    elif as_csv:
        _print_csv(concordance.lines)
    else:
        print(_describe_size(concordance))
        _print_aligned(concordance.lines)
    if (as_json or as_csv) and concordance.sample_size < concordance.word_count:
        logger.info("%s", _describe_size(concordance))


@app.command("keywords")
def print_keywords(
    location: ResultsOption,
    subcorpora: SubcorporaOption,
    run: RunOption = None,
    limit: Annotated[int, Option(min=1, help="Words to print.")] = 30,
    as_json: JsonOption = False,
) -> None:
    """The words that are typical of a sub-corpus, against the rest or a second --subcorpus."""
    focus, *references = subcorpora or [""]
    if len(references) > 1:
        raise SemmapError("Give --subcorpus once, or twice to choose the reference.")
    with Results(location, run) as results:
        keywords = results.keywords(focus, next(iter(references), None), limit)
    if as_json:
        print_json(keywords)
    else:
        from semmap_spark.cli.display import show_table

        columns = "", "Kind", "Count", "Reference count", "Log-likelihood", "Log ratio"
        show_table(f"Keywords of {focus}", columns, ([*vars(k).values()][1:] for k in keywords))


def _describe_size(concordance: Concordance) -> str:
    text = f"{concordance.spelling}: {len(concordance.lines):,} of {concordance.count:,} lines"
    if concordance.sample_size < concordance.word_count:
        sizes = f"{concordance.sample_size:,} of {concordance.word_count:,}"
        text += f", in a fixed random sample of {sizes} occurrences"
    return text


def _split_line(line: ConcordanceLine) -> tuple[str, str, str]:
    return line.text[: line.start], line.text[line.start : line.end], line.text[line.end :]


def _print_csv(lines: Iterable[ConcordanceLine]) -> None:
    from semmap_spark.export.csv_files import escape_cell

    sys.stdout.write("\ufeff")  # as in exported files, for Excel
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for line in lines:
        metadata = json.dumps(line.metadata | line.subcorpora, ensure_ascii=False)
        cells = *_split_line(line), line.sense or "", line.relation or "", line.source, metadata
        writer.writerow(escape_cell(str(cell)) for cell in cells)


def _print_aligned(lines: Iterable[ConcordanceLine]) -> None:
    columns = shutil.get_terminal_size((_DEFAULT_COLUMNS, 0)).columns
    width = max(_MIN_CONTEXT_WIDTH, int(columns * _CONTEXT_SHARE))
    for line in lines:
        left, word, right = _split_line(line)
        left, right = (
            _fit_width(left[::-1], width)[::-1],
            _fit_width(f"【{word}】{right}", width + 10),
        )
        sense = f"{line.sense}  " if line.sense else ""
        print(CONTROL_CHARACTERS.sub(" ", f"{left}{right}  {sense}{line.source}"))


def _fit_width(text: str, width: int) -> str:
    """Truncate or pad `text` to `width` terminal columns."""
    for index, character in enumerate(text):
        size = 2 if east_asian_width(character) in "WF" else 1
        if size > width:
            return text[:index] + " " * width
        width -= size
    return text + " " * width
