"""Describing groups and neighbours by their shared modifiers."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from pandas import DataFrame
from scipy.sparse import csr_array, hstack

from semmap_spark.nouns.features import MODIFIER_TYPES, Features
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.association import compute_ppmi
from semmap_spark.numeric.sparse import Neighbours, keep_top_entries
from semmap_spark.schemas.keys import decode_slot, decode_word
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.nouns import NOUN_SCHEMAS
from semmap_spark.schemas.relations import LABELS, attach_particle

LISTED_NEIGHBOURS = 10
_MAX_SHARED_MODIFIERS, _MAX_GROUP_MODIFIERS = 6, 5
_PAIRS_PER_BATCH = 5000
_PPMI_OFFSET = 0.01
_GENERIC_MODIFIER_WEIGHT = 0.1  # names, pronouns, numbers and formal nouns


class MapDescriber:
    """Ranks a noun's modifiers by (PPMI + 0.01) × ln(1 + count). `words` is `Counts.words`.

    Attributes:
        modifier_counts: Each noun's number of distinct modifiers.
    """

    def __init__(self, features: Features, words: DataFrame) -> None:
        blocks = features.blocks[: len(MODIFIER_TYPES)]
        counts = hstack([block.counts for block in blocks], format="csr")
        keys = np.concatenate([block.keys for block in blocks])
        modifiers = words[["spelling", "kind"]].iloc[decode_word(keys)]
        labels = np.array(LABELS, object)[decode_slot(keys)]
        self._nouns = pa.array(features.nouns)
        self._names = np.array(
            list(map(attach_particle, modifiers["spelling"].tolist(), labels, strict=True)), object
        )
        is_generic = modifiers["kind"].between(Kind.NAME, Kind.NUMBER).to_numpy(copy=True)
        is_generic |= modifiers.index.isin(FORMAL_NOUNS)
        weights = compute_ppmi(counts, smoothing=1)
        weights.data = (weights.data + _PPMI_OFFSET) * np.log1p(counts.data)
        weights.data *= np.where(is_generic, _GENERIC_MODIFIER_WEIGHT, 1)[weights.indices]
        self._weights, self.modifier_counts = weights, np.diff(counts.indptr)

    def describe_clusters(self, members: csr_array) -> list[str]:
        """Return the strongest modifiers of each row of the binary (clusters, nouns) `members`."""
        return self._join_top_modifiers(members @ self._weights.sqrt(), _MAX_GROUP_MODIFIERS)

    def describe_neighbours(self, nearest: Neighbours, rows: Array | None = None) -> pa.Table:
        """Return the `neighbours` table. `nearest` is of the nouns at `rows`, by default all."""
        indices, ranks = np.nonzero(nearest.values[:, :LISTED_NEIGHBOURS] > 0)
        nouns, others = indices if rows is None else rows[indices], nearest.others[indices, ranks]
        shared: list[str] = []
        for start in range(0, len(nouns), _PAIRS_PER_BATCH):
            left, right = (
                self._weights[side[start:][:_PAIRS_PER_BATCH]] for side in (nouns, others)
            )
            shared += self._join_top_modifiers(left.minimum(right), _MAX_SHARED_MODIFIERS)
        columns = {
            "noun": self._nouns.take(nouns),
            "relation": ["near"] * len(nouns),
            "rank": ranks + 1,
            "other": self._nouns.take(others),
            "score": nearest.values[indices, ranks].astype(float).round(3),
            "shared": shared,
        }
        return pa.table(columns, schema=NOUN_SCHEMAS.neighbours)

    def _join_top_modifiers(self, weights: csr_array, max_count: int) -> list[str]:
        top = keep_top_entries(weights, max_count)
        names = self._names[top.indices].tolist()
        return ["、".join(names[start:end]) for start, end in pairwise(top.indptr.tolist())]
