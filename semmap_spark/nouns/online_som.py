"""The online self-organizing map of Ma et al., equations 1 to 5."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semmap_spark.nouns.som import SelfOrganizingMap
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import MIN_GAUSSIAN_WEIGHT, ROW_HEIGHT, HexGrid
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress

_PUBLISHED_GRID_SIDE = 13
_SIDE_PER_SQRT_SAMPLES = 0.76


class Phase(NamedTuple):
    """Over `steps` samples, `learning_rate` decays linearly to 0 and `radius` to 1."""

    steps: int
    learning_rate: float
    radius: float


def build_schedule(grid: HexGrid) -> list[Phase]:
    """Return the paper's ordering and fine-tuning phases."""
    return [Phase(10_000, 0.1, grid.side), Phase(100_000, 0.02, grid.side)]


class OnlineSelfOrganizingMap(SelfOrganizingMap):
    """A SOM trained on one random sample x at a time: m_i += rate × h(i, b(x)) × (x − m_i).

    The default grid is the paper's 13 × 13. It is smaller for under 43 samples, and larger for
    over 315. It always starts from random vectors, as in the paper.
    """

    _REFERENCE_VECTOR_COPIES = 3

    def _choose_grid_side(self, sample_count: int) -> int:
        side = max(_PUBLISHED_GRID_SIDE, round(_SIDE_PER_SQRT_SAMPLES * sample_count**0.5))
        return int(min(super()._choose_grid_side(sample_count), side))

    def _train_vectors(
        self, samples: Array, cells: Array | None, on_progress: ProgressCallback
    ) -> Array:
        schedule = build_schedule(self.grid_)
        return train_online(samples, self.grid_, schedule, self.random_state, on_progress)


def train_online(
    samples: Array,
    grid: HexGrid,
    schedule: Sequence[Phase],
    random_state: int,
    on_progress: ProgressCallback = ignore_progress,
) -> Array:
    """Return float32 reference vectors (grid.size, n_features), initialized uniformly in [0, 1)."""
    generator = np.random.default_rng(random_state)
    samples = np.ascontiguousarray(samples, np.float32)
    vectors = generator.random((grid.size, samples.shape[1]), np.float32)
    for phase_number, (steps, learning_rate, radius) in enumerate(schedule, 1):
        decay = 1 - np.arange(steps) / steps
        order = generator.integers(len(samples), size=steps)
        radii = 1 + (radius - 1) * decay
        _run_phase(vectors, grid.side, samples, order, learning_rate * decay, radii)
        on_progress(phase_number, len(schedule))
    return vectors


@kernel
def _run_phase(
    vectors: Array, side: int, samples: Array, order: Array, rates: Array, radii: Array
) -> None:
    """Update `vectors` in place. One pass both applies a step and finds the next step's unit."""
    half_column_weights, row_weights = np.empty(2 * side, np.float32), np.empty(side, np.float32)
    best_unit = int(np.argmin(((vectors - samples[order[0]]) ** 2).sum(axis=1)))
    for step in range(len(order)):
        _fill_gaussian(half_column_weights, 0.5 / radii[step], 1.0)
        _fill_gaussian(row_weights, ROW_HEIGHT / radii[step], rates[step])
        sample, next_sample = samples[order[step]], samples[order[(step + 1) % len(order)]]
        best_row = best_unit // side
        best_half_column = 2 * (best_unit % side) + best_row % 2
        min_distance = np.float32(np.inf)
        for row in range(side):
            for column in range(side):
                half_columns = abs(2 * column + row % 2 - best_half_column)
                weight = row_weights[abs(row - best_row)] * half_column_weights[half_columns]
                distance = _update_vector(vectors[row * side + column], weight, sample, next_sample)
                if distance < min_distance:
                    best_unit, min_distance = row * side + column, distance


@inline_kernel
def _fill_gaussian(weights: Array, spacing: float, peak: float) -> None:
    """Set weights[k] = peak × exp(−(spacing × k)² / 2), by recurrence."""
    ratio = np.exp(-spacing * spacing / 2)
    ratio_factor = ratio * ratio
    for index in range(len(weights)):
        weights[index] = peak if peak > MIN_GAUSSIAN_WEIGHT else 0
        peak, ratio = peak * ratio, max(ratio * ratio_factor, 1e-30)


@inline_kernel
def _update_vector(
    vector: Array, weight: np.float32, sample: Array, next_sample: Array
) -> np.float32:
    """Add weight × (sample − vector) to `vector`; return its squared distance to `next_sample`."""
    distance = np.float32(0)
    for index in range(len(vector)):
        vector[index] += weight * (sample[index] - vector[index])
        difference = next_sample[index] - vector[index]
        distance += difference * difference
    return distance
