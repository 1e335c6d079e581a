"""The batch self-organizing map (SOM) on a hexagonal grid."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted, validate_data

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import HexGrid
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress

CELLS_PER_SAMPLE = 4
_FINAL_RADIUS_FACTOR = 0.8  # times the mean distance between adjacent samples on the grid
_MIN_RADIUS = 0.6
_WARM_RADIUS_FACTOR, _WARM_EPOCHS = 2, 15  # from given cells; the factor is of the final radius
_SAMPLE_EPOCH_BUDGET, _MIN_EPOCHS, _MAX_EPOCHS = 300_000, 40, 150
_RADIUS_PER_SEARCH_STRIDE = 1.5
_MAX_BATCH_SCORES = 20_000_000


class SelfOrganizingMap(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Kohonen's batch SOM, as a scikit-learn estimator.

    Each epoch sets reference vector i to sum_x h(i, b(x)) x / sum_x h(i, b(x)), where b(x) is the
    best matching unit of sample x and h is a Gaussian of the distance on the grid. Its radius
    decays geometrically. Samples start in the order of their first two principal components.

    Parameters:
        grid_side: Cells on each side. None gives about four cells for each sample.
        random_state: The seed of the initialization.

    Attributes:
        grid_: The `HexGrid`.
        reference_vectors_: float32, shape (grid_.size, n_features).
        labels_: The cell index of each sample given to `fit`, shape (n_samples,).
    """

    _REFERENCE_VECTOR_COPIES: ClassVar[int] = 7  # at the peak of training

    def __init__(self, grid_side: int | None = None, random_state: int = 0) -> None:
        self.grid_side = grid_side
        self.random_state = random_state

    def build_grid(self, sample_count: int) -> HexGrid:
        """Return the grid that `fit` uses for `sample_count` samples."""
        return HexGrid(self.grid_side or self._choose_grid_side(sample_count))

    def estimate_memory_gb(self, sample_count: int, feature_count: int) -> float:
        """Return the peak memory of `fit`, without that of its input."""
        value_count = self.build_grid(sample_count).size * feature_count
        return 4 * self._REFERENCE_VECTOR_COPIES * value_count / 1e9

    def fit(
        self,
        X: ArrayLike,  # noqa: N803
        y: object = None,
        *,
        training_mask: Array | None = None,
        initial_cells: Array | None = None,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Train on `X`, shape (n_samples, n_features). `y` is ignored.

        Samples outside the boolean `training_mask` get a label but do not affect training.
        Given the training samples' `initial_cells`, the first radius is small, to keep that layout.
        """
        if self.grid_side is not None and self.grid_side < 1:
            raise ValueError(f"grid_side must be at least 1 or None; got {self.grid_side}.")
        samples = validate_data(
            self, X, dtype=np.float32, ensure_min_samples=2, ensure_min_features=2
        )
        self.grid_ = self.build_grid(len(samples))
        training_samples = samples if training_mask is None else samples[training_mask]
        self.reference_vectors_ = self._train_vectors(training_samples, initial_cells, on_progress)
        self.labels_ = find_best_matching_units(samples, self.reference_vectors_)
        return self

    def predict(self, X: ArrayLike) -> Array:  # noqa: N803
        """Return each sample's nearest cell as `row * grid_.side + column`, shape (n_samples,)."""
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=np.float32, reset=False)
        return find_best_matching_units(samples, self.reference_vectors_)

    def transform(self, X: ArrayLike) -> Array:  # noqa: N803
        """Return the (x, y) centre of each sample's nearest cell, shape (n_samples, 2)."""
        cells = self.predict(X)
        centres: Array = self.grid_.centres[cells]
        return centres

    def _choose_grid_side(self, sample_count: int) -> int:
        return int((CELLS_PER_SAMPLE * sample_count) ** 0.5)

    def _train_vectors(
        self, samples: Array, cells: Array | None, on_progress: ProgressCallback
    ) -> Array:
        grid = self.grid_
        final_radius = max(_MIN_RADIUS, _FINAL_RADIUS_FACTOR * grid.side / len(samples) ** 0.5)
        first_radius, epochs = _WARM_RADIUS_FACTOR * final_radius, _WARM_EPOCHS
        if cells is None:
            first_radius = max(grid.side / 3, final_radius)
            epochs = int(np.clip(_SAMPLE_EPOCH_BUDGET / len(samples), _MIN_EPOCHS, _MAX_EPOCHS))
            cells = initialize_cells(samples, grid, self.random_state)
        radii = np.geomspace(first_radius, final_radius, epochs)
        return train_batch(samples, grid, cells, radii, on_progress)


def initialize_cells(samples: Array, grid: HexGrid, random_state: int) -> Array:
    """Return evenly spaced cells: rows by the first principal component, columns by the second."""
    centred = samples - samples.mean(axis=0)
    first, second = randomized_svd(centred, 2, random_state=random_state)[0].T
    bands = np.array_split(np.argsort(first), min(grid.side, int(len(samples) ** 0.5)))
    cells = np.empty(len(samples), np.int64)
    for band_index, band in enumerate(bands):
        row = int((band_index + 0.5) * grid.side / len(bands))
        columns = (np.arange(len(band)) + 0.5) * grid.side / len(band)
        cells[band[np.argsort(second[band])]] = row * grid.side + columns.astype(int)
    return cells


def train_batch(
    samples: Array,
    grid: HexGrid,
    cells: Array,
    radii: Array,
    on_progress: ProgressCallback = ignore_progress,
) -> Array:
    """Return the reference vectors after one epoch for each of `radii`, starting from `cells`."""
    augmented = np.column_stack([samples, np.ones(len(samples), np.float32)])
    rows, columns = grid.positions
    for epoch, radius in enumerate(radii.tolist(), 1):
        assignment = csr_array(
            (augmented[:, -1], (cells, np.arange(len(cells)))), (grid.size, len(cells))
        )
        sums = grid.convolve_gaussian(assignment @ augmented, radius)
        reference_vectors: Array = sums[:, :-1] / np.maximum(sums[:, -1:], 1e-20)
        # With a large radius adjacent vectors are similar, so only a subgrid is searched.
        stride = max(1, int(radius / _RADIUS_PER_SEARCH_STRIDE))
        subgrid = np.flatnonzero((rows % stride == 0) & (columns % stride == 0))
        cells = subgrid[find_best_matching_units(samples, reference_vectors[subgrid])]
        on_progress(epoch, len(radii))
    return reference_vectors


def find_best_matching_units(
    samples: Array, reference_vectors: Array, excluded: Array | None = None
) -> Array:
    """Return the index of each sample's nearest reference vector other than its `excluded` one."""
    half_squared_norms = np.einsum("ij,ij->i", reference_vectors, reference_vectors) / 2
    batch_size = max(1, _MAX_BATCH_SCORES // len(reference_vectors))
    units = []
    for start in range(0, len(samples), batch_size):
        scores = samples[start : start + batch_size] @ reference_vectors.T
        scores -= half_squared_norms
        if excluded is not None:
            scores[np.arange(len(scores)), excluded[start : start + batch_size]] = -np.inf
        units.append(scores.argmax(axis=1))
    return np.concatenate(units)
