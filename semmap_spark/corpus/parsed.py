"""The parsed corpus as later stages read it: blocks, without the mentions of masked sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from semmap_spark.corpus.block_text import BlockText, decompress_text
from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.frames import map_batches, read_frame
from semmap_spark.corpus.masks import decode_masks, join_masks
from semmap_spark.corpus.rating import match_terms
from semmap_spark.corpus.serialization import Row, deserialize_batch, iter_rows, make_row
from semmap_spark.japanese.headword_rules import HeadwordEditor
from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.schemas.records import BLOCKED_PENALTY, DropSummary
from semmap_spark.storage.tables import StoredTable

MAX_DROP_SAMPLES = 5
MAX_SAMPLE_LENGTH = 80
_SUMS = pa.schema({"directory": pa.string(), "total": pa.int64()})


class Block(NamedTuple):
    sentences: pa.RecordBatch
    words: pa.RecordBatch
    mentions: pa.RecordBatch
    row: Row  # with the requested columns
    text: BlockText  # needs the column text
    blocked_terms: Sequence[str] = ()

    def read_texts(self, indices: Array) -> pa.Array:
        """Return the text of the sentences at `indices`."""
        return self.text.slice_sentences(self.sentences).take(indices)

    def cite_sentences(self, sources: SourceIndex, indices: Array) -> pa.Array:
        """Return the citation of the sentences at `indices`. `row` needs the column lines."""
        distinct, inverse = np.unique_inverse(indices)
        starts = self.sentences["start"].to_numpy()[distinct]
        origins = deserialize_batch(self.row["lines"])
        return sources.cite_offsets(self.text, origins, starts).take(inverse)

    def read_penalties(self) -> Array:
        """Return each sentence's penalty as an example, with `blocked_terms` applied."""
        penalties: Array = self.sentences["penalty"].to_numpy()
        if not self.blocked_terms:
            return penalties
        is_blocked = match_terms(self.text.slice_sentences(self.sentences), self.blocked_terms)
        return np.where(is_blocked, BLOCKED_PENALTY, penalties).astype(np.uint8)

    def select_sentences(self, mask: Array) -> Block:
        """Keep the mentions of the sentences in `mask`. No link crosses a sentence boundary."""
        is_kept = mask[self.mentions["sentence"].to_numpy()]
        return self if is_kept.all() else self._replace(mentions=self.mentions.filter(is_kept))


@dataclass(frozen=True)
class ParsedCorpus:
    spark: SparkSession
    slices: Sequence[StoredTable]  # of parsed blocks, oldest first
    masks: Sequence[StoredTable] = ()  # of duplicates, and perhaps of near-duplicates
    headword_rules: Sequence[HeadwordRule] = ()
    blocked_terms: Sequence[str] = ()  # that no example may contain

    def read_blocks(self) -> DataFrame:
        return read_frame(self.spark, *self.slices)

    def map_blocks(
        self,
        function: Callable[[Iterator[Block]], Iterator[pa.RecordBatch]],
        schema: pa.Schema,
        *extra_columns: str,
    ) -> DataFrame:
        """Apply `function` to the blocks of each partition."""
        columns = "block", "sentences", "words", "mentions", *extra_columns
        frame = join_masks(self.read_blocks().select(*columns), *self.masks)
        rules = self.headword_rules
        blocked_terms = self.blocked_terms

        def map_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            blocks = (open_block(blocked_terms, row) for row in iter_rows(batches))
            edit = partial(_edit_headwords, HeadwordEditor(rules))
            return function(map(edit, blocks) if rules else blocks)

        return map_batches(frame, map_partition, schema)

    def sum_by_slice(self, compute_values: Callable[[pa.RecordBatch], Array]) -> list[int]:
        """Return each slice's sum of a function of the sentence table, over unmasked sentences."""

        def sum_blocks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for row in iter_rows(batches):
                values = compute_values(deserialize_batch(row["sentences"]))
                total = values[~decode_masks(row, len(values))].sum()
                yield make_row(_SUMS, directory=row["directory"], total=total)

        sums = map_batches(self._select_with_directory("sentences"), sum_blocks, _SUMS)
        return self._aggregate_by_slice(sums, F.sum("total"))

    def compute_mask_checksums(self) -> list[int]:
        """Return a hash of each slice's masks, which other slices' sentences can change."""
        blocks = self._select_with_directory()
        return self._aggregate_by_slice(blocks, F.bit_xor(F.xxhash64(*blocks.columns)))

    def _select_with_directory(self, *columns: str) -> DataFrame:
        directory = F.split_part("_metadata.file_path", F.lit("/"), F.lit(-3)).alias("directory")
        return join_masks(self.read_blocks().select("block", directory, *columns), *self.masks)

    def _aggregate_by_slice(self, frame: DataFrame, aggregate: Column) -> list[int]:
        totals = {row[0]: row[1] for row in frame.groupBy("directory").agg(aggregate).collect()}
        return [totals.get(table.path.split("/")[-2], 0) for table in self.slices]

    def fetch_sentences(self, locations: Sequence[tuple[int, int]]) -> Iterator[str]:
        """Yield the start of a few sentences, each given by its block and its index there."""
        path = F.col("_metadata.file_path")
        is_selected = F.col("block").isin([block for block, _ in locations])
        paths = [row[0] for row in self.read_blocks().where(is_selected).select(path).collect()]
        blocks = self.read_blocks().where(path.isin(paths) & is_selected)
        selected = iter_rows(blocks.select("block", "text", "sentences").toArrow().to_batches())
        rows = {row["block"].as_py(): row for row in selected}
        for block, index in locations:
            (span,) = deserialize_batch(rows[block]["sentences"]).slice(index, 1).to_pylist()
            yield decompress_text(rows[block])[span["start"] : span["end"]][:MAX_SAMPLE_LENGTH]

    def summarize_notes(self) -> dict[str, DropSummary]:
        """Return the total count and some samples of each reason in the blocks' notes."""
        notes = self.read_blocks().select(F.inline(F.concat("notes", "parse_notes")))
        by_bucket = notes.groupBy("reason", F.pmod(F.hash("sample"), F.lit(MAX_DROP_SAMPLES))).agg(
            F.sum("count").alias("count"), F.min("sample").alias("sample")
        )
        totals = by_bucket.groupBy("reason").agg(
            F.sum("count"), F.sort_array(F.collect_set("sample"))
        )
        return {
            reason: DropSummary(count, list(filter(None, samples)))
            for reason, count, samples in sorted(totals.collect())
        }


def _edit_headwords(editor: HeadwordEditor, block: Block) -> Block:
    words, mentions = editor.edit_tables(block.words, block.mentions)
    return block._replace(words=words, mentions=mentions)


def open_block(blocked_terms: Sequence[str], row: Row) -> Block:
    """Decode a row of PARSED_BLOCKS, and apply any masks that were joined to it."""
    sentences, words, mentions = (
        deserialize_batch(row[name]) for name in ("sentences", "words", "mentions")
    )
    block = Block(sentences, words, mentions, row, BlockText(row), blocked_terms)
    return block.select_sentences(~decode_masks(row, len(sentences)))
