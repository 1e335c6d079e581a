"""Counting the occurrences that each of a user's headword rules matches."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from semmap_spark.corpus.parsed import Block, ParsedCorpus
from semmap_spark.japanese.headword_rules import NO_RULE, HeadwordEditor
from semmap_spark.numeric.arrays import get_columns
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.schemas.relations import Usage

_RULE_COUNTS = pa.schema({"rule": pa.int64(), "count": pa.int64()})


def count_rule_matches(corpus: ParsedCorpus, rules: Sequence[HeadwordRule]) -> list[int]:
    """Return the occurrences that each of `rules` matches. `corpus` must not apply them."""
    counts = corpus.map_blocks(partial(_count_blocks, rules), _RULE_COUNTS)
    totals = {
        row["rule"]: row["sum(count)"] for row in counts.groupBy("rule").sum("count").collect()
    }
    return [totals.get(index, 0) for index in range(len(rules))]


def _count_blocks(
    rules: Sequence[HeadwordRule], blocks: Iterator[Block]
) -> Iterator[pa.RecordBatch]:
    editor = HeadwordEditor(rules)
    for block in blocks:
        usage, *columns = get_columns(block.mentions, "use", "word", "base")
        rows = np.concatenate([column[usage != Usage.GRAMMATICAL] for column in columns])
        matches = editor.match_rules(block.words)[rows]
        indices, counts = np.unique_counts(matches[matches != NO_RULE])
        yield pa.record_batch([indices, counts], schema=_RULE_COUNTS)
