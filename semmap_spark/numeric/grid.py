"""A square grid of hexagonal cells in row-major order. Odd rows are offset by half a cell."""

from dataclasses import dataclass

import numpy as np

from semmap_spark.numeric.arrays import Array

ROW_HEIGHT = 3**0.5 / 2
MIN_GAUSSIAN_WEIGHT = 1e-12  # smaller weights become 0, because denormal floats are slow


def compute_centres(rows: Array, columns: Array) -> Array:
    """Return the (x, y) centres of cells, shape (..., 2). Adjacent centres are 1 apart."""
    return np.stack([columns + rows % 2 / 2, rows * ROW_HEIGHT], axis=-1)


@dataclass(frozen=True)
class HexGrid:
    """A grid of `side` × `side` cells. Cell `row * side + column` is at (row, column)."""

    side: int

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.side**2

    @property
    def positions(self) -> tuple[Array, Array]:
        """The row and the column of each cell, both of shape (size,)."""
        return np.divmod(np.arange(self.size), self.side)

    @property
    def centres(self) -> Array:
        """The (x, y) centre of each cell, shape (size, 2)."""
        return compute_centres(*self.positions)

    @property
    def unit_centres(self) -> Array:
        """`centres` scaled into the unit square."""
        scaled: Array = (self.centres + 0.5) / (self.centres.max(axis=0) + 1)
        return scaled

    @property
    def edges(self) -> Array:
        """Each pair of adjacent cells once, shape (edge count, 2)."""
        rows, columns = self.positions
        pairs = []
        for row_step, column_step in ((0, 1), (1, rows % 2 - 1), (1, rows % 2)):
            next_rows, next_columns = rows + row_step, columns + column_step
            is_inside = (next_rows < self.side) & (next_columns >= 0) & (next_columns < self.side)
            adjacent = next_rows * self.side + next_columns
            pairs.append(np.stack([np.flatnonzero(is_inside), adjacent[is_inside]], axis=1))
        return np.concatenate(pairs)

    def convolve_gaussian(self, values: Array, radius: float) -> Array:
        """Return sum_j exp(−|centre_i − centre_j|² / (2 radius²)) values[j] for each cell i.

        `values` has shape (size, dimensions). The kernel is separable for each combination of
        row parities, so the cost is O(side³) for each dimension instead of O(side⁴).
        """
        indices = np.arange(self.side, dtype=np.float32)

        def compute_weights(offset: float, spacing: float) -> Array:
            distances = (indices[:, None] - indices + offset) * spacing / radius
            weights: Array = np.exp(-(distances**2) / 2)
            return np.where(weights > MIN_GAUSSIAN_WEIGHT, weights, 0)

        by_row, result = values.reshape(self.side, self.side, -1), np.zeros_like(values)
        vertical = compute_weights(0, ROW_HEIGHT)
        for target in (0, 1):
            for source in (0, 1):
                summed = np.tensordot(vertical[target::2, source::2], by_row[source::2], axes=1)
                horizontal = compute_weights((target - source) / 2, 1)
                result.reshape(by_row.shape)[target::2] += horizontal @ summed
        return result
