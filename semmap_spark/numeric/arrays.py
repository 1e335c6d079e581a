"""Array types and dense array operations."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

type Array = NDArray[Any]
type Record = Any  # an element of a structured array, which NumPy's stubs cannot index by field


def select_top_k(scores: Array, k: int) -> Array:
    """Return the indices of the `k` largest `scores` along the last axis, in descending order."""
    k = min(k, scores.shape[-1])
    if k == 0:
        return np.zeros((*scores.shape[:-1], 0), np.int64)
    indices = np.sort(np.argpartition(-scores, k - 1, axis=-1)[..., :k], axis=-1)
    order = np.argsort(-np.take_along_axis(scores, indices, -1), axis=-1, kind="stable")
    return np.take_along_axis(indices, order, -1)


def find_run_starts(values: Array) -> Array:
    """Return the start index of each run of equal `values`."""
    return np.flatnonzero(np.append(True, values[1:] != values[:-1])[: len(values)])


def normalize_l2(vectors: Array) -> Array:
    """Scale `vectors` to unit length along the last axis. A zero vector stays zero."""
    scaled: Array = vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-12)[..., None]
    return scaled


def compute_cap(sizes: Array, budget: float, max_cap: float) -> int:
    """Return the largest cap in 1..`max_cap` with sum(min(`sizes`, cap)) <= `budget`, else 1."""
    ordered = np.sort(np.minimum(sizes, max_cap))
    caps = (budget - (ordered.cumsum() - ordered)) / np.arange(len(ordered), 0, -1)
    binding = caps[caps < ordered]
    return max(1, int(binding[0] if len(binding) else max_cap))


def get_columns(batch: pa.RecordBatch, *names: str) -> list[Array]:
    """Return the named columns of `batch` as zero-copy arrays."""
    return [batch[name].to_numpy() for name in names]


class GrowingArray:
    """A one-dimensional array that can be extended in amortised constant time for each item."""

    def __init__(self, values: Array) -> None:
        self._buffer = self.values = values

    def extend(self, items: Array) -> None:
        start, end = len(self.values), len(self.values) + len(items)
        if end > len(self._buffer):
            self._buffer = np.empty(2 * end, self.values.dtype)
            self._buffer[:start] = self.values
        self._buffer[start:end] = items
        self.values = self._buffer[:end]
