"""Commands that show or train the parser."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from semmap_spark.cli.runs import Column, Config, Encoding, Format, Overrides, read_settings
from semmap_spark.errors import SemmapError

if TYPE_CHECKING:
    from semmap_spark.japanese.parser import Parser
    from semmap_spark.schemas.analysis import Analysis
    from semmap_spark.settings import Settings

app = typer.Typer()

InputFile = Annotated[Path | None, Argument(help="A file; standard input without it.")]
_BATCH_CHARACTERS = 400_000

logger = logging.getLogger(__name__)


def open_parser(settings: Settings, weights: Path | None = None) -> Parser:
    from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
    from semmap_spark.japanese.parser import DEFAULT_WEIGHTS, Parser

    dictionary = DictionaryChoice(**dict(settings.dictionary))
    dictionary.warn_unusable_headwords()
    return Parser(dictionary, weights or DEFAULT_WEIGHTS)


def read_batches(file: Path | None, settings: Settings) -> Iterator[list[str]]:
    encoding = settings.input.encoding or "utf-8"
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    stream = TextIOWrapper(file.open("rb") if file else sys.stdin.buffer, codec)
    try:
        while lines := stream.readlines(1 if stream.isatty() else _BATCH_CHARACTERS):
            yield [line.removesuffix("\n") for line in lines]
    except UnicodeError:
        name = file or "The input"
        raise SemmapError(
            f"{name} is not in {encoding}; give its --encoding, such as cp932."
        ) from None


def _read_documents(file: Path | None, settings: Settings) -> Iterator[list[str]]:
    """Read a regular file as a run would, and a pipe as plain lines."""
    if file is None or not file.is_file():
        yield from read_batches(file, settings)
        return
    from semmap_spark.readers.documents import read_documents
    from semmap_spark.readers.input_file import DropCounter
    from semmap_spark.readers.sources import build_source
    from semmap_spark.storage.filesystem import File

    source = build_source(File(str(file), file.stat().st_size, 0), settings.input)
    drops, texts, length = DropCounter(), [], 0
    for document in read_documents(source, file, drops):
        texts.append(document.text)
        if (length := length + len(document.text)) >= _BATCH_CHARACTERS:
            yield texts
            texts, length = [], 0
    yield texts
    for reason, count in drops.counts.items():
        logger.info("Dropped: %s %s", f"{count:,}", reason)


def _report_drops(filter_results: Counter[int]) -> None:
    from semmap_spark.japanese.text.sentences import FilterResult

    del filter_results[FilterResult.KEPT]
    if drops := [f"{n:,} {FilterResult(result).reason}" for result, n in filter_results.items()]:
        logger.info("Dropped: %s", ", ".join(drops))


def _analyze_batches(parser: Parser, batches: Iterator[list[str]]) -> Iterator[Analysis]:
    filter_results = Counter[int]()
    for analysis in map(parser.analyze_text, map("\n".join, batches)):
        filter_results.update(analysis.dropped["filter_result"].to_pylist())
        yield analysis
    _report_drops(filter_results)


def _split_batches(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    """Yield the Japanese sentences of each batch of documents."""
    from semmap_spark.japanese.text.sentences import FilterResult, find_sentences

    filter_results = Counter[int]()
    for text in map("\n".join, batches):
        _, spans, results = find_sentences(text)
        filter_results.update(results.tolist())
        yield [text[start:end] for start, end in spans[results == FilterResult.KEPT].tolist()]
    _report_drops(filter_results)


@app.command("parse")
def print_trees(
    file: InputFile = None,
    lines: Annotated[bool, Option("--lines", help="Take each line as one sentence.")] = False,
    format_: Format = None,
    encoding: Encoding = None,
    column: Column = None,
    config: Config = None,
    overrides: Overrides = None,
) -> None:
    """Print each sentence's bunsetsu and their heads, as JSON lines."""
    settings = read_settings(
        None, config, overrides, format=format_, encoding=encoding, column=column
    )
    parser = open_parser(settings)
    batches = (
        read_batches(file, settings) if lines else _split_batches(_read_documents(file, settings))
    )
    for sentences in filter(None, batches):
        print("\n".join(tree.to_json() for tree in parser.parse_trees(sentences)), flush=True)


@app.command("relations")
def print_relations(
    file: InputFile = None,
    include_all: Annotated[
        bool, Option("--all", help="Also adverbs, clauses, conjuncts, passives and causatives.")
    ] = False,
    format_: Format = None,
    encoding: Encoding = None,
    column: Column = None,
    config: Config = None,
    overrides: Overrides = None,
) -> None:
    """Print head, relation and dependent for every modifier and argument."""
    import pyarrow.compute as pc

    from semmap_spark.japanese.analysis import tabulate_relations

    settings = read_settings(
        None, config, overrides, format=format_, encoding=encoding, column=column
    )
    for analysis in _analyze_batches(open_parser(settings), _read_documents(file, settings)):
        columns = tabulate_relations(analysis, include_all)
        if lines := pc.binary_join_element_wise(*columns, "\t").to_pylist():
            print("\n".join(lines), flush=True)


@app.command()
def train_parser(
    treebanks: Annotated[list[Path], Argument(help="Trees as `semmap parse` prints them.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the weights (.npz).")],
    other_style: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Trees that follow other conventions.")
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Plain text for new word statistics; else the built-in ones."),
    ] = None,
    unlabelled: Annotated[
        Path | None, Option(metavar="FILE", help="A sentence a line, for self-training.")
    ] = None,
    seed: int = 0,
) -> None:
    """Train the parser's weights."""

    from semmap_spark.japanese.parser import DEFAULT_WEIGHTS
    from semmap_spark.japanese.syntax.statistics_training import fit_word_statistics
    from semmap_spark.japanese.syntax.training import train_weights
    from semmap_spark.japanese.syntax.treebank import read_trees
    from semmap_spark.japanese.syntax.weights import load_weights, save_weights

    trees, other_trees = (
        [tree for path in paths for tree in read_trees(path)]
        for paths in (treebanks, other_style or [])
    )
    settings = read_settings(None, None, None)
    if corpus:
        batches = (batch for path in corpus for batch in read_batches(path, settings))
        statistics = fit_word_statistics(_analyze_batches(open_parser(settings), batches), seed)
    else:
        statistics = load_weights(DEFAULT_WEIGHTS).statistics
    lines = list(chain(*read_batches(unlabelled, settings))) if unlabelled else []
    save_weights(out, train_weights(trees, other_trees, statistics, lines, seed))
    logger.info("Wrote %s.", out)
