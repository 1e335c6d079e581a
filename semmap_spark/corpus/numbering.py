"""Numbering sentences in file order."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from semmap_spark.corpus.citations import SourceIndex, find_documents
from semmap_spark.corpus.frames import map_batches
from semmap_spark.corpus.parsed import ParsedCorpus
from semmap_spark.corpus.serialization import Row, deserialize_batch, iter_rows
from semmap_spark.numeric.arrays import Array, find_run_starts, get_columns

_RUNS = pa.schema(dict.fromkeys(["block", "index", "size", "file", "position"], pa.int64()))


class SentenceNumbering(NamedTuple):
    """A run is consecutive sentences of one file in one block. Each array has an item for each."""

    blocks: Array  # sorted; a block's runs are in its own order
    sizes: Array
    first_numbers: Array

    @classmethod
    def from_corpus(cls, corpus: ParsedCorpus, sources: SourceIndex) -> SentenceNumbering:
        rows = corpus.read_blocks().select("block", "sentences", "lines")
        frame = map_batches(rows, lambda batches: map(_list_runs, iter_rows(batches)), _RUNS)
        runs = frame.toArrow().sort_by([("block", "ascending"), ("index", "ascending")])
        blocks, _, sizes, files, positions = (column.to_numpy() for column in runs.columns)
        order = np.lexsort([positions, sources.file_keys.get_indexer(files)])
        first_numbers = np.empty_like(sizes)
        first_numbers[order] = sizes[order].cumsum() - sizes[order]
        return cls(blocks, sizes, first_numbers)

    def get_numbers(self, row: Row) -> Array:
        """Return the number of each sentence of a block."""
        block = row["block"].as_py()
        runs = slice(self.blocks.searchsorted(block), self.blocks.searchsorted(block, "right"))
        sizes = self.sizes[runs]
        offsets = self.first_numbers[runs] - (sizes.cumsum() - sizes)
        numbers: Array = offsets.repeat(sizes) + np.arange(sizes.sum())
        return numbers


def _list_runs(row: Row) -> pa.RecordBatch:
    starts = deserialize_batch(row["sentences"])["start"].to_numpy()
    documents = find_documents(deserialize_batch(row["lines"]), starts)
    files, positions = get_columns(documents, "file", "position")
    firsts = find_run_starts(files)
    sizes, block = np.diff(np.append(firsts, len(files))), pa.repeat(row["block"], len(firsts))
    return pa.record_batch([block, firsts, sizes, files[firsts], positions[firsts]], _RUNS)
