"""Counting the lexical patterns between common nouns, with the best sentence of each."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas import Index
from pyspark import Broadcast
from pyspark.sql import functions as F

from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.japanese.patterns import PatternMatcher
from semmap_spark.numeric.arrays import get_columns
from semmap_spark.schemas.records import BLOCKED_PENALTY
from semmap_spark.schemas.taxonomy import CITATION, PATTERN_COUNTS

_MAX_ROWS = 300_000
_KEY = "narrower", "broader", "pattern"
_MATCHES = pa.schema([*PATTERN_COUNTS, ("hash", pa.int64())])


def count_patterns(
    corpus: ParsedCorpus, nouns: Sequence[str], file_names: Mapping[int, str]
) -> pa.Table:
    """Return the `_MAX_ROWS` commonest rows of PATTERN_COUNTS whose two words are in `nouns`."""
    query = Index(nouns, dtype=object), SourceIndex.from_names(file_names)
    broadcast = corpus.spark.sparkContext.broadcast(query)
    match = partial(_match_blocks, broadcast)
    matches = corpus.map_blocks(match, _MATCHES, "text", "lines")
    example = F.struct("penalty", "hash", *(field.name for field in CITATION))
    totals = matches.groupBy(*_KEY).agg(F.sum("count").alias("count"), F.min(example).alias("best"))
    ranked = totals.orderBy(F.desc("count"), F.xxhash64(*_KEY)).limit(_MAX_ROWS)
    table = ranked.select(*_KEY, "count", "best.*").toArrow()
    broadcast.destroy()
    return table.sort_by([(name, "ascending") for name in _KEY])


def _match_blocks(
    broadcast: Broadcast[tuple[Index, SourceIndex]], blocks: Iterator[Block]
) -> Iterator[pa.RecordBatch]:
    for block in blocks:
        yield from match_block(block, *broadcast.value)


def match_block(block: Block, nouns: Index, sources: SourceIndex) -> Iterator[pa.RecordBatch]:
    """Yield a row for each match between two of `nouns`.

    A broader noun that is not in `nouns` is replaced by its base: 海洋哺乳動物 by 動物.
    """
    text, words = block.text.data.decode(), block.words["word"]
    if not (matches := list(PatternMatcher(text, block.sentences, block.mentions).find_matches())):
        return
    narrower, broader, patterns = map(np.array, zip(*matches, strict=True))
    sentence, start, end, word, base = get_columns(
        block.mentions, "sentence", "start", "end", "word", "base"
    )
    x, y, y_base = (
        nouns.get_indexer(Index(words.take(rows).to_pylist(), dtype=object))
        for rows in (word[narrower], word[broader], base[broader])
    )
    y = np.where(y < 0, y_base, y)
    if not (is_kept := (x >= 0) & (y >= 0) & (x != y)).any():
        return
    narrower, broader = narrower[is_kept], broader[is_kept]
    rows = sentence[narrower]
    penalties = block.read_penalties()
    is_blocked = penalties[rows] == BLOCKED_PENALTY
    yield pa.record_batch(
        {
            "narrower": nouns[x[is_kept]].to_numpy(),
            "broader": nouns[y[is_kept]].to_numpy(),
            "pattern": patterns[is_kept],
            "count": np.ones(len(rows), np.int64),
            "penalty": penalties[rows].astype(np.int64),
            "hash": block.sentences["hash"].take(rows),
            "source": block.cite_sentences(sources, rows),
            "text": pc.if_else(is_blocked, None, block.read_texts(rows)),
            "dependent_start": start[narrower],
            "dependent_end": end[narrower],
            "head_start": start[broader],
            "head_end": end[broader],
        }
    )
