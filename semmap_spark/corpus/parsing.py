"""Parsing blocks of text, with one parser for each worker."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import SparkFiles
from pyspark.sql import DataFrame, SparkSession

from semmap_spark.corpus.block_text import BlockText
from semmap_spark.corpus.blocks import select_files
from semmap_spark.corpus.frames import map_batches, write_frame
from semmap_spark.corpus.masks import decode_masks, join_masks
from semmap_spark.corpus.parsed import MAX_SAMPLE_LENGTH
from semmap_spark.corpus.rating import compute_penalties
from semmap_spark.corpus.serialization import Row, deserialize_batch, iter_rows, make_row
from semmap_spark.corpus.session import use_one_task_per_file
from semmap_spark.japanese.morphology.dictionary import PACKAGED_DICTIONARIES, DictionaryChoice
from semmap_spark.japanese.parser import Parser
from semmap_spark.japanese.text.sentences import FilterResult
from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.analysis import Analysis
from semmap_spark.schemas.blocks import PARSED_BLOCKS, Note
from semmap_spark.schemas.records import ASIDES
from semmap_spark.storage.checksums import compute_checksum
from semmap_spark.storage.tables import StoredTable

SENTENCES = "sentences"  # the reason of the notes that count sentences, duplicates included


def parse_blocks(
    blocks: DataFrame,
    files: set[int],
    duplicates: StoredTable,
    shipped: DictionaryChoice,
    output: StoredTable,
) -> None:
    """Write the text of `files` and no other file's, with all but its `duplicates` parsed.

    `blocks` has rows of TEXT_BLOCKS or PARSED_BLOCKS. One that loses no file keeps its parses.
    `shipped` comes from `ship_dictionary`.
    """
    parse = partial(_parse_partition, files, shipped)
    parsed = map_batches(join_masks(blocks, duplicates), parse, PARSED_BLOCKS)
    with use_one_task_per_file(blocks.sparkSession):
        write_frame(parsed, output)


def ship_dictionary(
    spark: SparkSession, choice: DictionaryChoice, scratch: Path
) -> DictionaryChoice:
    """Send dictionary files to the executors, and return their names, which hash their content."""

    def ship_file(path: str) -> str:
        name = f"{compute_checksum(Path(path))}.dic"
        if not Path(SparkFiles.get(name)).exists():
            spark.sparkContext.addFile(str(shutil.copyfile(path, scratch / name)))
        return name

    system = choice.system if choice.system in PACKAGED_DICTIONARIES else ship_file(choice.system)
    return DictionaryChoice(system, tuple(map(ship_file, choice.user)))


def parse_block(parser: Parser, row: Row) -> pa.RecordBatch:
    """Return the row of PARSED_BLOCKS in which every unmasked sentence of `row` is parsed."""
    text, origins = BlockText(row), deserialize_batch(row["lines"])
    sentences, dropped, words, mentions = _complete_analysis(parser, text, row)

    def find_files(spans: pa.RecordBatch) -> Array:
        indices = np.searchsorted(origins["start"], spans["start"], side="right") - 1
        files: Array = origins["file"].to_numpy()[indices]
        return files

    files = find_files(sentences)
    notes = _count_by_file(files, SENTENCES)
    notes += _count_by_file(np.repeat(files, sentences["asides"]), ASIDES)
    for result in np.unique(dropped["filter_result"]):
        spans = dropped.filter(dropped["filter_result"].to_numpy() == result)
        samples = pc.utf8_slice_codeunits(text.slice_sentences(spans), 0, MAX_SAMPLE_LENGTH)
        notes += _count_by_file(find_files(spans), FilterResult(result).reason, samples.to_pylist())
    cells = {"parse_notes": notes, "sentences": sentences, "words": words, "mentions": mentions}
    return make_row(PARSED_BLOCKS, **row | cells)


def _complete_analysis(parser: Parser, text: BlockText, row: Row) -> Analysis:
    """Parse and rate the sentences that `row` needs, and add any that it has already."""
    select = partial(_find_unparsed, row)
    sentences, dropped, words, mentions = parser.analyze_text(text.data.decode(), select)
    is_new = select(len(sentences))
    columns = {name: sentences[name].to_numpy() for name in sentences.schema.names}
    texts = pc.if_else(is_new, text.slice_sentences(sentences), "")
    columns |= {"penalty": compute_penalties(texts, words, mentions), "is_parsed": is_new}
    if "sentences" in row:
        stored = deserialize_batch(row["sentences"])
        columns = {name: np.where(is_new, column, stored[name]) for name, column in columns.items()}
        words, mentions = _merge_mentions(row, words, mentions)
    return Analysis(pa.record_batch(columns), dropped, words, mentions)


def _find_unparsed(row: Row, sentence_count: int = 0) -> Array:
    """Return whether each sentence is unmasked and unparsed. A parsed block has its own count."""
    is_parsed = np.zeros(sentence_count, bool)
    if "sentences" in row:
        is_parsed = np.asarray(deserialize_batch(row["sentences"])["is_parsed"])
    is_unparsed: Array = ~(is_parsed | decode_masks(row, len(is_parsed)))
    return is_unparsed


def _merge_mentions(
    row: Row, words: pa.RecordBatch, mentions: pa.RecordBatch
) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """Return the stored tables of `row` with `words` and `mentions` added. A form may repeat."""
    stored_words, stored_mentions = map(deserialize_batch, (row["words"], row["mentions"]))
    for name in ("word", "base", "ending"):
        rows = mentions[name].to_numpy()
        shifted = np.where(rows > 0, rows + len(stored_words) - 1, 0)
        mentions = mentions.set_column(mentions.schema.get_field_index(name), name, shifted)
    merged = pa.concat_batches([stored_mentions, mentions]).sort_by("sentence")  # stable
    return pa.concat_batches([stored_words, words[1:]]), merged


@lru_cache(maxsize=1)
def _load_parser(shipped: DictionaryChoice) -> Parser:
    is_packaged = shipped.system in PACKAGED_DICTIONARIES
    system = shipped.system if is_packaged else SparkFiles.get(shipped.system)
    return Parser(DictionaryChoice(system, tuple(map(SparkFiles.get, shipped.user))))


def _parse_partition(
    files: set[int], shipped: DictionaryChoice, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for row in iter_rows(batches):
        if files.isdisjoint(block_files := row["files"].as_py()):
            continue
        if not files.issuperset(block_files):
            (selected,) = iter_rows([select_files(row, files)])
            row = {name: row[name] for name in row.keys() - PARSED_BLOCKS.names} | selected
        if "sentences" in row and not _find_unparsed(row).any():
            yield make_row(PARSED_BLOCKS, **row)
        else:
            yield parse_block(_load_parser(shipped), row)


def _count_by_file(files: Array, reason: str, samples: Sequence[str] = ()) -> list[Note]:
    """Return a note for each distinct item of `files`, with the first of its `samples`."""
    groups = zip(*np.unique(files, return_index=True, return_counts=True), strict=True)
    return [
        Note(file, reason, count, samples[index] if samples else "")
        for file, index, count in groups
    ]
