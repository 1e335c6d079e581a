"""Kernels that train a bag-of-features softmax with in-batch negatives and row-wise AdaGrad."""

from typing import NamedTuple

import numpy as np

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.numeric.vectors import add_vector, prefetch_rows

BATCH_SIZE = 64
_SQUARINGS = 8  # exp(x) is approximated by (1 + x / 2 ** n) ** 2 ** n, which vectorizes
_MIN_LOGIT = -30.0  # relative to the maximum; avoids subnormal numbers


class Weights(NamedTuple):
    vectors: Array  # (rows, dimensions) float32
    accumulators: Array  # (rows,) float32 sums of mean squared gradients
    learning_rate: float


@kernel
def train_batches(
    inputs: Weights, outputs: Weights, offsets: Array, features: Array, labels: Array
) -> None:
    """Update the weights in place, once for each `BATCH_SIZE` examples.

    Example i has the input rows `features[offsets[i]:offsets[i + 1]]`, of which -1 is skipped,
    and the output row `labels[i]`.
    """
    for start in range(0, len(labels), BATCH_SIZE):
        batch_labels = labels[start : start + BATCH_SIZE]
        hidden = np.zeros((len(batch_labels), inputs.vectors.shape[1]), np.float32)
        targets = np.zeros_like(hidden)
        for row, label in enumerate(batch_labels):
            next_index = min(start + row + 1, len(labels) - 1)
            prefetch_rows(inputs.vectors, features[offsets[next_index] : offsets[next_index + 1]])
            prefetch_rows(outputs.vectors, labels[next_index : next_index + 1])
            add_vector(targets[row], outputs.vectors[label], np.float32(1))
            for feature in features[offsets[start + row] : offsets[start + row + 1]]:
                if feature >= 0:
                    add_vector(hidden[row], inputs.vectors[feature], np.float32(1))
        errors = hidden @ targets.T
        for row in range(len(errors)):
            _apply_softmax(errors[row])
            errors[row, row] -= 1
        hidden_gradients, target_gradients = errors @ targets, errors.T @ hidden
        for row in range(len(errors)):
            row_features = features[offsets[start + row] : offsets[start + row + 1]]
            _apply_gradient(inputs, row_features, hidden_gradients[row])
            _apply_gradient(outputs, batch_labels[row : row + 1], target_gradients[row])


@inline_kernel
def _apply_softmax(logits: Array) -> None:
    maximum, total = logits[0], np.float32(0)
    for logit in logits:
        maximum = max(maximum, logit)
    for index in range(len(logits)):
        shifted = max(logits[index] - maximum, np.float32(_MIN_LOGIT))
        value = np.float32(1) + shifted * np.float32(0.5**_SQUARINGS)
        for _ in range(_SQUARINGS):
            value *= value
        logits[index] = value
        total += value
    for index in range(len(logits)):
        logits[index] /= total


@inline_kernel
def _apply_gradient(weights: Weights, rows: Array, gradient: Array) -> None:
    squares = np.float32(0)
    for index in range(len(gradient)):
        squares += gradient[index] * gradient[index]
    for row in rows:
        if row >= 0:
            weights.accumulators[row] += squares / np.float32(len(gradient))
            step = np.float32(weights.learning_rate) / np.sqrt(weights.accumulators[row])
            add_vector(weights.vectors[row], gradient, -step)
