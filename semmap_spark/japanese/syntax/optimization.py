"""Fitting a network with one hidden layer to choices among feature vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semmap_spark.japanese.syntax.dependencies import MAX_CANDIDATES
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel, kernel

_BIAS_LEARNING_RATE, _OUTPUT_LEARNING_RATE = 0.01, 0.002
_MIN_ERROR, _MAX_LOGIT = 1e-3, 50
_INITIAL_SCALE, _INITIAL_SQUARED_GRADIENT, _OUTPUT_WEIGHT = 0.01, 0.01, 0.5


class Examples(NamedTuple):
    """Example i is a choice among the candidates `bounds[i]:bounds[i + 1]`.

    An example with one candidate is binary: the alternative has the score 0.
    """

    features: Array  # (candidates, templates) hash slots, or their rows in the network
    bounds: Array  # (examples + 1,)
    targets: Array  # (candidates,) float32 probabilities


class Hyperparameters(NamedTuple):
    hidden_size: int
    epochs: int
    learning_rate: float
    dropout: float


class _Weights(NamedTuple):
    vectors: Array  # (rows, hidden_size)
    squared_gradients: Array  # (rows,)
    biases: Array  # (styles, hidden_size)
    outputs: Array  # (styles, hidden_size)


def concatenate_examples(parts: Sequence[Examples]) -> Examples:
    sizes = np.concatenate([np.diff(part.bounds) for part in parts])
    features, _, targets = map(np.concatenate, zip(*parts, strict=True))
    return Examples(features, np.append(0, np.cumsum(sizes)), targets)


def fit_vectors(
    styles: Sequence[Examples],
    row_count: int,
    parameters: Hyperparameters,
    generator: np.random.Generator,
) -> Array:
    """Return feature vectors of shape (row_count, hidden_size), averaged over the later epochs.

    The first style's output layer is fixed to that of `compute_score`, times 0.5. Each other style
    learns its own output layer and bias.
    """
    examples = concatenate_examples(styles)
    style_indices = np.repeat(np.arange(len(styles)), [len(style.bounds) - 1 for style in styles])
    size = parameters.hidden_size
    weights = _Weights(
        generator.normal(0, _INITIAL_SCALE, (row_count, size)).astype(np.float32),
        np.full(row_count, _INITIAL_SQUARED_GRADIENT, np.float32),
        np.zeros((len(styles), size), np.float32),
        np.tile(_build_output_layer(size), (len(styles), 1)),
    )
    weights.vectors[0] = 0
    averaged_epochs = range(parameters.epochs // 2, parameters.epochs)
    mean = np.zeros_like(weights.vectors)
    for epoch in range(parameters.epochs):
        order = generator.permutation(len(style_indices))
        _run_epoch(examples, order, style_indices, weights, parameters, generator)
        if epoch in averaged_epochs:
            mean += weights.vectors / len(averaged_epochs)
    return mean


def predict_probabilities(ensemble: Sequence[Array], examples: Examples) -> Array:
    """Return each candidate's softmax probability under the mean score of the `ensemble`."""
    vectors = np.hstack(ensemble)
    output = np.concatenate([_build_output_layer(member.shape[1]) for member in ensemble])
    scores = _compute_scores(examples.features, vectors, output / len(ensemble))
    odds, sizes = np.exp(np.clip(scores, -_MAX_LOGIT, _MAX_LOGIT)), np.diff(examples.bounds)
    totals = np.add.reduceat(odds, examples.bounds[:-1]) + (sizes == 1)
    probabilities: Array = (odds / np.repeat(totals, sizes)).astype(np.float32)
    return probabilities


def _build_output_layer(size: int) -> Array:
    return np.repeat(np.array([_OUTPUT_WEIGHT, -_OUTPUT_WEIGHT], np.float32), size // 2)


@inline_kernel
def _add_scaled(total: Array, addend: Array, scale: float) -> None:
    for unit in range(len(total)):
        total[unit] += np.float32(scale) * addend[unit]


@inline_kernel
def _apply_output_layer(hidden: Array, output: Array) -> float:
    score = np.float32(0)
    for unit in range(len(hidden)):
        score += max(hidden[unit], np.float32(0)) * output[unit]
    return float(score)


@kernel
def _compute_scores(features: Array, vectors: Array, output: Array) -> Array:
    scores, hidden = np.empty(len(features)), np.empty_like(output)
    for candidate, rows in enumerate(features):
        hidden[:] = 0
        for row in rows:
            _add_scaled(hidden, vectors[row], 1)
        scores[candidate] = _apply_output_layer(hidden, output)
    return scores


@kernel
def _run_epoch(
    examples: Examples,
    order: Array,
    style_indices: Array,
    weights: _Weights,
    parameters: Hyperparameters,
    generator: np.random.Generator,
) -> None:
    """Run one epoch of Adagrad on the softmax loss, with feature dropout."""
    hidden = np.empty((MAX_CANDIDATES, parameters.hidden_size), np.float32)
    odds, gradient = np.empty(MAX_CANDIDATES), np.empty(parameters.hidden_size, np.float32)
    scales = np.empty(examples.features.shape[1], np.float32)
    for example in order:
        first, style = examples.bounds[example], style_indices[example]
        count, output = examples.bounds[example + 1] - first, weights.outputs[style]
        for template in range(len(scales)):
            scales[template] = (generator.random() > parameters.dropout) / (1 - parameters.dropout)
        for rank in range(count):
            hidden[rank] = weights.biases[style]
            _add_features(hidden[rank], weights.vectors, examples.features[first + rank], scales)
            odds[rank] = np.exp(min(_MAX_LOGIT, _apply_output_layer(hidden[rank], output)))
        total = odds[:count].sum() + (count == 1) + 1e-30
        for rank in range(count):
            error = odds[rank] / total - examples.targets[first + rank]
            if abs(error) < _MIN_ERROR:
                continue
            for unit in range(len(gradient)):
                gradient[unit] = error * output[unit] * (hidden[rank, unit] > 0)
                if style:
                    weights.biases[style, unit] -= _BIAS_LEARNING_RATE * gradient[unit]
                    output[unit] -= _OUTPUT_LEARNING_RATE * error * max(hidden[rank, unit], 0)
            rows = examples.features[first + rank]
            _update_vectors(weights, rows, scales, gradient, parameters.learning_rate)


@inline_kernel
def _add_features(hidden: Array, vectors: Array, rows: Array, scales: Array) -> None:
    for template, row in enumerate(rows):
        if scales[template]:
            _add_scaled(hidden, vectors[row], scales[template])


@inline_kernel
def _update_vectors(
    weights: _Weights, rows: Array, scales: Array, gradient: Array, learning_rate: float
) -> None:
    mean_square = np.float32(0)
    for value in gradient:
        mean_square += value * value / len(gradient)
    for template, row in enumerate(rows):
        if row and scales[template]:
            weights.squared_gradients[row] += mean_square
            step = learning_rate / np.sqrt(weights.squared_gradients[row])
            _add_scaled(weights.vectors[row], gradient, -step)
