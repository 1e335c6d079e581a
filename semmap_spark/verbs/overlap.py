"""The evidence for a synonym or antonym: the arguments that both verbs take."""

import numpy as np
from pandas import DataFrame

from semmap_spark.numeric.arrays import Array, select_top_k
from semmap_spark.schemas.keys import decode_slot, decode_word
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.occurrences import ContextCounts, Occurrences
from semmap_spark.schemas.relations import CASES_AND_ADVERBS, LABELS, attach_particle
from semmap_spark.schemas.verbs import CANDIDATE
from semmap_spark.verbs.entries import ListedExpression
from semmap_spark.verbs.space import weight_counts

_MAX_SHARED_ARGUMENTS = 4


class ArgumentOverlap:
    def __init__(self, contexts: ContextCounts, vocabulary: DataFrame) -> None:
        counts, self._keys = contexts.select(CASES_AND_ADVERBS)
        is_vague = vocabulary.index.isin(FORMAL_NOUNS)
        is_vague |= vocabulary["kind"].isin([Kind.PRONOUN, Kind.NUMBER]).to_numpy()
        self._weights = weight_counts(counts)
        self._weights = self._weights.multiply(counts.log1p()).tocsr()
        self._weights.data[is_vague[decode_word(self._keys)][self._weights.indices]] = 0
        self._weights.eliminate_zeros()
        self._weights.sort_indices()
        self._spellings = vocabulary["spelling"].to_numpy()

    def add_evidence(
        self, target: int, listing: list[ListedExpression], sample: Occurrences, labels: Array
    ) -> list[ListedExpression]:
        """Fill in `evidence` from the target's `sample`, whose occurrences have sense `labels`."""
        senses = labels.repeat(sample.sizes)
        contexts = {
            sense: np.sort(sample.contexts[senses == sense]) for sense in {i.sense for i in listing}
        }
        return [
            item._replace(evidence=self._describe_overlap(target, item.row, contexts[item.sense]))
            if item.relation != CANDIDATE
            else item
            for item in listing
        ]

    def _describe_overlap(self, target: int, other: int, sense_contexts: Array) -> str:
        """Return the strongest arguments of both expressions among the sorted `sense_contexts`."""
        weights = self._weights
        target_span, other_span = (slice(*weights.indptr[row : row + 2]) for row in (target, other))
        columns, first, second = np.intersect1d(
            weights.indices[target_span], weights.indices[other_span], True, return_indices=True
        )
        keys = self._keys[columns]
        is_in_sense = sense_contexts.searchsorted(keys) < sense_contexts.searchsorted(keys, "right")
        strengths = (weights.data[target_span][first] * weights.data[other_span][second])[
            is_in_sense
        ]
        keys = keys[is_in_sense][select_top_k(strengths, _MAX_SHARED_ARGUMENTS)]
        return "、".join(
            attach_particle(self._spellings[word], LABELS[slot])
            for word, slot in zip(
                decode_word(keys).tolist(), decode_slot(keys).tolist(), strict=True
            )
        )
