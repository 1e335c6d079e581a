"""The substitute model: which words could stand in an occurrence's context."""

from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple, Self

import numpy as np
from pandas import factorize
from threadpoolctl import threadpool_limits

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import kernel
from semmap_spark.numeric.vectors import prefetch_rows
from semmap_spark.schemas.keys import HEAD_FLAG, SLOT_COUNT, Slot
from semmap_spark.schemas.occurrences import Occurrences, OccurrenceSample
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress
from semmap_spark.senses.softmax import Weights, train_batches

_FIRST_SLOT = min(Slot).value  # lower ones are relations
_MIN_FEATURE_COUNT = 2
_INITIAL_OUTPUT_SCALE = 0.1
_INITIAL_ACCUMULATOR = 0.05  # keeps AdaGrad's first steps on a rare feature small
_MIN_TRAINING_EXAMPLES = 100_000  # a small sample gets more epochs, until it reaches this
_MAX_EPOCHS = 50


@kernel
def expand_features(contexts: Array) -> Array:
    """Return (contexts, 2) feature keys: the context, and a dependent or head in any relation.

    A missing feature is -1. An ending gives none: it would split senses by tense and style.
    """
    features = np.empty((len(contexts), 2), contexts.dtype)
    for index, context in enumerate(contexts):
        slot = context % SLOT_COUNT
        features[index, 0] = -1 if slot == Slot.ENDING else context
        features[index, 1] = context - slot % HEAD_FLAG if slot < _FIRST_SLOT else -1
    return features


class ContextEncoder(NamedTuple):
    """Embeds an occurrence as h, the sum of the embeddings of its features."""

    feature_keys: Array  # (features,) sorted
    embeddings: Array  # (features, dimensions) float16

    def transform(self, occurrences: Occurrences) -> Array:
        """Return (occurrences, dimensions) float32 vectors, zero where no feature is known."""
        columns, keys = factorize(expand_features(occurrences.contexts).ravel())
        rows = self.feature_keys.searchsorted(keys)
        is_known = rows < self.feature_keys.searchsorted(keys, "right")
        features = np.where(is_known, rows, -1)[columns]
        return _sum_rows(self.embeddings.view(np.int16), features, _compute_offsets(occurrences))


class SubstituteVectors(NamedTuple):
    """The logit of expression e in an occurrence is h . `outputs[e]`, with h from `encoder`."""

    encoder: ContextEncoder
    outputs: Array  # (expressions, dimensions) float32

    def serialize(self) -> bytes:
        np.savez(buffer := BytesIO(), *self.encoder, self.outputs)
        return buffer.getvalue()

    @classmethod
    def deserialize(cls, data: bytes) -> SubstituteVectors:
        feature_keys, embeddings, outputs = np.load(BytesIO(data)).values()
        return cls(ContextEncoder(feature_keys, embeddings), outputs)


@dataclass(frozen=True, kw_only=True)
class _SubstituteParameters:
    dimensions: int = 96
    epochs: int = 3
    learning_rate: float = 0.05
    output_learning_rate: float = 0.08
    dropout: float = 0.3
    max_features: int = 250_000  # bounds memory and the published model
    random_state: int = 0


class SubstituteModel(_SubstituteParameters):
    """A log-linear model that predicts an expression from its contexts.

    `fit` sets `vectors_`. The negatives are the other expressions of a mini-batch, so a logit
    estimates PMI(expression, contexts).
    """

    def fit(
        self,
        source: OccurrenceSample,
        expression_count: int,
        word_count: int,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Stream `source` once to select features and once for each epoch, on one thread."""
        random = np.random.default_rng(self.random_state)
        counts, occurrence_count = np.zeros(word_count * SLOT_COUNT + 1, np.int32), 0
        for batch in source.read_shuffled():
            np.add.at(counts, expand_features(batch.contexts).ravel(), np.int32(1))
            occurrence_count += len(batch.keys)
        feature_keys = self._select_features(counts[:-1])
        rows = np.full(len(counts), -1, np.int32)
        rows[feature_keys] = np.arange(len(feature_keys))
        inputs = _create_weights(np.zeros((len(feature_keys), self.dimensions)), self.learning_rate)
        initial = random.normal(0, _INITIAL_OUTPUT_SCALE, (expression_count, self.dimensions))
        outputs = _create_weights(initial, self.output_learning_rate)
        needed_epochs = min(_MIN_TRAINING_EXAMPLES // max(1, occurrence_count), _MAX_EPOCHS)
        epochs = max(self.epochs, needed_epochs)
        with threadpool_limits(1):
            for epoch in range(epochs):
                for batch in source.read_shuffled():
                    features = rows[expand_features(batch.contexts).ravel()]
                    features[random.random(len(features), np.float32) < self.dropout] = -1
                    offsets, labels = _compute_offsets(batch), batch.expressions.copy()
                    train_batches(inputs, outputs, offsets, features, labels)
                on_progress(epoch + 1, epochs)
        encoder = ContextEncoder(feature_keys, inputs.vectors.astype(np.float16))
        self.vectors_ = SubstituteVectors(encoder, outputs.vectors)
        return self

    def _select_features(self, counts: Array) -> Array:
        keys = np.flatnonzero(counts >= _MIN_FEATURE_COUNT)
        most_frequent = np.argsort(-counts[keys], kind="stable")[: self.max_features]
        return np.sort(keys[most_frequent]).astype(np.int32)


@kernel
def _sum_rows(matrix: Array, rows: Array, offsets: Array) -> Array:
    """Return the float32 sum of each segment of `rows` of a float16 matrix, viewed as int16.

    numba lacks float16. Its sign, exponent and fraction, moved into a float32, are its value
    over 2 ** 112.
    """
    sums = np.zeros((len(offsets) - 1, matrix.shape[1]), np.float32)
    for index, total in enumerate(sums):
        prefetch_rows(matrix, rows[offsets[index + 1] : offsets[min(index + 2, len(sums))]])
        for row in rows[offsets[index] : offsets[index + 1]]:
            for column in range(len(total) * (row >= 0)):
                bits = np.int32(np.int32(matrix[row, column]) << 13 & ~0x70000000)
                total[column] += bits.view(np.float32) * np.float32(2.0**112)
    return sums


def _create_weights(vectors: Array, learning_rate: float) -> Weights:
    accumulators = np.full(len(vectors), _INITIAL_ACCUMULATOR, np.float32)
    return Weights(vectors.astype(np.float32), accumulators, learning_rate)


def _compute_offsets(occurrences: Occurrences) -> Array:
    """Return each occurrence's start in the flattened `expand_features`, and then the end."""
    return np.append(0, 2 * np.cumsum(occurrences.sizes))
