"""The bounded word and pair counts that the driver holds in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas import DataFrame, Index

from semmap_spark.numeric.arrays import Array, find_run_starts
from semmap_spark.numeric.association import compute_log_dice
from semmap_spark.schemas.keys import decode_pair, encode_pair
from semmap_spark.schemas.relations import LABELS

type Triple = tuple[str, str, str]  # head, relation label, dependent
_KEY_COLUMNS = ["head", "relation", "dependent"]


@dataclass(frozen=True)
class Counts:
    """`words` is indexed and sorted by word, with the columns of the vocabulary table.

    `pairs` has the columns of the collocation table and `dice`. Its `head` and `dependent` are
    row indices of `words`.
    """

    words: DataFrame
    pairs: DataFrame

    @classmethod
    def from_tables(cls, words: pa.Table, pairs: Iterable[pa.RecordBatch], key: str) -> Counts:
        """Join `pairs`, which may repeat, to `words` on its column `key`."""
        frame = words.sort_by("word").to_pandas()
        columns = _deduplicate_pairs(pairs, Index(frame[key]))
        head, relation, dependent = decode_pair(columns.pop("key"))
        frequency = frame["count"].to_numpy()
        dice = compute_log_dice(columns["count"], frequency[head], frequency[dependent])
        columns |= {"head": head, "relation": relation, "dependent": dependent}
        columns["dice"] = dice.astype(np.float32)
        return cls(frame.set_index("word"), DataFrame(columns, copy=False))

    def find_rows(self, words: Sequence[str]) -> Array:
        """Return the row of each of `words` in `self.words`, or -1."""
        indices = pc.index_in(pa.array(words, pa.large_string()), pa.array(self.words.index))
        rows: Array = indices.fill_null(-1).to_numpy()
        return rows

    def index_words(self, words: list[str]) -> Array:
        """Return, for each row of `self.words`, its index in `words` or -1."""
        indices = np.full(len(self.words), -1, np.int32)
        indices[self.find_rows(words)] = np.arange(len(words))
        return indices

    def match_triples(self, triples: Sequence[Triple]) -> Array:
        """Return a boolean mask of the rows of `self.pairs` that are among `triples`."""
        if not triples:
            return np.zeros(len(self.pairs), bool)
        heads, labels, dependents = zip(*triples, strict=True)
        relations = np.array(list(map(LABELS.index, labels)))
        query = encode_pair(self.find_rows(heads), relations, self.find_rows(dependents))
        keys = encode_pair(*(self.pairs[name].to_numpy() for name in _KEY_COLUMNS))
        mask: Array = Index(keys).isin(query)
        return mask


def _deduplicate_pairs(pairs: Iterable[pa.RecordBatch], words: Index) -> dict[str, Array]:
    """Return one row for each pair, sorted by `key`. Columns are freed in turn to save memory."""
    parts = []
    for batch in pairs:
        part = {name: np.array(batch[name]) for name in batch.schema.names}
        head, dependent = (words.get_indexer(part.pop(side)) for side in ("head", "dependent"))
        part["key"] = encode_pair(head, part.pop("relation"), dependent)
        part["listed"] = part["listed"] > 0
        parts.append(part)
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    order = np.argsort(columns["key"])
    starts = find_run_starts(columns["key"][order])
    return {name: np.maximum.reduceat(columns.pop(name)[order], starts) for name in list(columns)}
