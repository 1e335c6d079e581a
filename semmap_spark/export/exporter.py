"""Exporting a run's results."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Literal
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa

from semmap_spark.errors import SemmapError
from semmap_spark.export.csv_files import write_csv
from semmap_spark.export.directory import ExportDirectory
from semmap_spark.export.run_files import copy_run_files
from semmap_spark.export.sheets import build_sheets
from semmap_spark.export.workbook import write_sheet
from semmap_spark.readers.tables import NOUN, VERB
from semmap_spark.readers.word_lists import read_words
from semmap_spark.results import history
from semmap_spark.results.batches import TableReader
from semmap_spark.results.database import DamagedStoreError
from semmap_spark.results.entries import Verb
from semmap_spark.results.lookup import Results
from semmap_spark.results.tables import PAIR_TABLES, TABLE_NAMES
from semmap_spark.review.log import SheetState
from semmap_spark.review.sheets import COLUMNS, SHEET_ID
from semmap_spark.storage.checksums import compute_checksum

_MAX_LISTED_WORDS, _MAX_LOGGED_WORDS = 100_000, 20
_DISTANCES_PER_BATCH = 20_000_000
_UNMATCHED = "unmatched-words.csv"

logger = logging.getLogger(__name__)


def export_results(
    location: str,
    destination: Path,
    *,
    run: str | None = None,
    with_distances: bool = False,
    plotted_verbs: Sequence[str] = (),
    word_list: Path | None = None,
    format_name: Literal["csv", "tei"] = "csv",
) -> None:
    with Results(location, run) as results, results.stored.detect_damage():
        listed = word_list and read_words(word_list, (*NOUN, *VERB), _MAX_LISTED_WORDS)
        verbs = list(map(results.verb, plotted_verbs))
        directory = ExportDirectory(destination, results.record["run"])
        words = _match_words(results, listed, directory, format_name == "tei") if listed else None
        advice = ""
        if format_name == "tei":
            from semmap_spark.export.tei import write_dictionary

            directory.write_file(
                "dictionary.xml", partial(write_dictionary, results.database, words)
            )
        else:
            reader = TableReader(results.database, results.engine, words)
            write_tables = partial(_write_tables, reader, directory)
            with ThreadPoolExecutor(1) as pool:  # SQLite and Arrow make these without the GIL
                pair_tables = pool.submit(write_tables, PAIR_TABLES)
                copy_run_files(results, directory, is_whole=words is None)
                write_tables(name for name in TABLE_NAMES if name not in PAIR_TABLES)
            pair_tables.result()
            blank_sheets = list(_write_sheets(results, reader, directory))
            advice = " To apply its review sheets, give them to a run with --corrections."
            if (source := results.overlay.source).ledger and source.is_writable:
                source.ledger.watch(destination, blank_sheets)
                advice = " What you save in its review sheets takes effect at once."
        if with_distances and (results.folder / history.FEATURES).exists():
            batches = _iter_distances(results, words)
            directory.write_file("noun-distances.csv", partial(write_csv, batches=batches))
        for verb in verbs:
            _write_verb_figure(directory, verb)
    logger.info("Exported to %s.%s", destination, advice)


def _match_words(
    results: Results, listed: Sequence[str], directory: ExportDirectory, needs_senses: bool
) -> set[str]:
    """Return the headwords that `listed` means, and report the words that have none."""
    with_senses = set(results.stored.select_column("SELECT verb FROM senses", str))
    headwords, reasons = set[str](), {}
    for word in listed:
        matches = [row.word for row in results.finder.list_matches(word)]
        if usable := [match for match in matches if match in with_senses or not needs_senses]:
            headwords.add(usable[0])
        else:
            reasons[word] = "has no senses" if matches else "absent from the corpus, or rare"
    table = pa.table({"word": list(reasons), "reason": list(reasons.values())})
    path = directory.write_file(_UNMATCHED, partial(write_csv, batches=[table]))
    if not headwords:
        raise SemmapError(f"No word of --words has anything to export; see {path}.")
    if reasons:
        sample = "、".join(list(reasons)[:_MAX_LOGGED_WORDS])
        logger.warning("Nothing matches %d of the words (%s); see %s.", len(reasons), sample, path)
    return headwords


def _write_tables(reader: TableReader, directory: ExportDirectory, names: Iterable[str]) -> None:
    for name in names:
        directory.write_file(f"{name}.csv", partial(write_csv, batches=reader.iter_table(name)))


def _write_sheets(
    results: Results, reader: TableReader, directory: ExportDirectory
) -> Iterator[SheetState]:
    for kind, rows in build_sheets(reader, results.overlay.describe_senses):
        sheet_id = f"s{uuid4().hex[:12]}"  # the prefix keeps Excel from reading it as a number
        rows = rows.append_column(SHEET_ID.name, pa.repeat(sheet_id, len(rows)))
        write = partial(write_sheet, columns=COLUMNS[kind], rows=rows)
        path = directory.write_file(f"review-{kind}.xlsx", write).resolve()
        checksums = [compute_checksum(path)]
        yield SheetState(str(path), sheet_id, 0, path.stat().st_mtime_ns, checksums=checksums)


def _write_verb_figure(directory: ExportDirectory, verb: Verb) -> None:
    from semmap_spark.export.figures import FORMATS, FigureStyle, draw_verb, save_figure

    figure, stem = draw_verb(verb, FigureStyle()), f"verb-{verb.word.replace('/', '／')}"
    for suffix in FORMATS:
        directory.write_file(f"{stem}.{suffix}", partial(save_figure, figure))


def _iter_distances(results: Results, words: Collection[str] | None) -> Iterator[pa.Table]:
    from scipy.sparse import load_npz

    from semmap_spark.nouns.embedding import iterate_distance_rows

    nouns = results.stored.select_column("SELECT noun FROM main.nouns ORDER BY rowid", str)
    try:
        matrix = load_npz(results.folder / history.FEATURES)
    except (BadZipFile, EOFError, ValueError) as error:
        raise DamagedStoreError(results.folder / history.FEATURES, error) from None
    indices = [index for index, noun in enumerate(nouns) if words is None or noun in words]
    nouns = [nouns[index] for index in indices]
    yield pa.table([[]] * (1 + len(nouns)), ["noun", *nouns])
    rows = zip(nouns, iterate_distance_rows(matrix[indices]), strict=True)
    for batch in batched(rows, _DISTANCES_PER_BATCH // max(1, len(nouns)), strict=False):
        names, distances = zip(*batch, strict=True)
        yield pa.table([names, *np.array(distances, float).round(4).T], ["noun", *nouns])
