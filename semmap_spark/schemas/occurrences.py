"""Sampled occurrences of verbs, phrases and nouns, with their contexts."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.schemas.keys import Slot, decode_slot
from semmap_spark.schemas.relations import CASES, Family, VerbFeature

_OCCURRENCE = {
    "expression": pa.int32(),
    "key": pa.int64(),
    "features": pa.uint16(),
    "contexts": pa.list_(pa.int32()),
}
OCCURRENCE_SCHEMA = pa.schema(_OCCURRENCE)
# Offsets count code points from the start of the sentence.
_LOCATED = {
    **_OCCURRENCE,
    "relations": pa.uint32(),  # a bit for the `Relation` of each dependent, as written
    "sentence": pa.int32(),  # row of the parser's sentence table
    **dict.fromkeys(["head_start", "head_end"], pa.int16()),
    **dict.fromkeys(["context_starts", "context_ends"], pa.list_(pa.int16())),
}
LOCATED_SCHEMA = pa.schema(_LOCATED)
CITED_SCHEMA = pa.schema(
    {
        **_LOCATED,
        "text": pa.string(),
        "source": pa.string(),
        "penalty": pa.uint8(),  # the sentence's penalty as an example
    }
)
PROFILE_FEATURES = (
    "total",
    "active",
    "passive",
    "causative",
    "negated",
    "progressive",
    *CASES.labels,
)
CASE_SHIFTING = VerbFeature.PASSIVE | VerbFeature.CAUSATIVE | VerbFeature.BENEFACTIVE


class Occurrences(NamedTuple):
    """Occurrence i is of `expressions[i]`, and owns the next `sizes[i]` items of `contexts`."""

    expressions: Array  # (occurrences,) int32 rows of the expression table
    keys: Array  # (occurrences,) non-negative int64 hashes of the sentence and the word
    features: Array  # (occurrences,) uint16 `VerbFeature` bits
    sizes: Array  # (occurrences,) int32
    contexts: Array  # (sizes.sum(),) int32 keys from `encode_context`

    @classmethod
    def from_batch(cls, batch: pa.RecordBatch) -> Occurrences:
        """Read the columns of `OCCURRENCE_SCHEMA`."""
        expressions, keys, features = get_columns(batch, "expression", "key", "features")
        sizes, contexts = batch["contexts"].value_lengths(), batch["contexts"].flatten()
        return cls(expressions, keys, features, sizes.to_numpy(), contexts.to_numpy())

    def select_active(self) -> Occurrences:
        """Drop passives, causatives and benefactives, whose case frames are shifted."""
        return self.select(self.features & CASE_SHIFTING.value == 0)

    def select(self, mask: Array) -> Occurrences:
        """Keep the occurrences in the boolean `mask`."""
        expressions, keys, features, sizes = (column[mask] for column in self[:-1])
        contexts = self.contexts[mask.repeat(self.sizes)]
        return Occurrences(expressions, keys, features, sizes, contexts)


class ContextCounts(NamedTuple):
    """Counts over all occurrences, limited to each expression's strongest contexts."""

    matrix: csr_array  # (expressions, contexts) float32
    keys: Array  # (contexts,) sorted `encode_context` keys

    @classmethod
    def from_cells(cls, rows: Array, keys: Array, counts: Array, row_count: int) -> ContextCounts:
        is_seen = np.bincount(keys, minlength=1) > 0
        columns = (np.cumsum(is_seen, dtype=np.int32) - 1)[keys]
        matrix = csr_array((counts, (rows, columns)), (row_count, is_seen.sum()), np.float32)
        return cls(matrix, np.flatnonzero(is_seen))

    def select(self, slots: Family | Slot) -> ContextCounts:
        """Return the columns of these relations or this slot."""
        all_slots = decode_slot(self.keys)
        mask = slots.contains(all_slots) if isinstance(slots, Family) else all_slots == slots.value
        return ContextCounts(self.matrix[:, np.flatnonzero(mask)], self.keys[mask])


class OccurrenceSample(Protocol):
    """A sample that is read in bounded parts, in an order that depends only on its content."""

    def read_shuffled(self) -> Iterator[Occurrences]:
        """Yield all occurrences in batches, in a fixed random order."""

    def read_by_word(self, targets: Array) -> Iterator[tuple[int, pa.RecordBatch]]:
        """Yield each of the expression rows `targets`, in any order, with its occurrences.

        These have `CITED_SCHEMA`, and are sorted by key.
        """


class OccurrenceSource(OccurrenceSample, Protocol):
    def read_context_counts(self) -> ContextCounts:
        """Return counts over the whole corpus, not only the sample."""
