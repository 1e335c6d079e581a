"""Inlined kernels on the rows of dense matrices that exceed the CPU cache."""

import numpy as np

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.numeric.prefetch import prefetch_item

_CACHE_LINE_BYTES = 64


@inline_kernel
def add_vector(total: Array, vector: Array, scale: np.float32) -> None:
    for index in range(len(total)):
        total[index] += scale * vector[index]


@inline_kernel
def prefetch_rows(matrix: Array, rows: Array) -> None:
    """Start loading the `rows` of a contiguous `matrix`. A negative row counts as 0."""
    for row in rows:
        for column in range(0, matrix.shape[1], _CACHE_LINE_BYTES // matrix.itemsize):
            prefetch_item(matrix, max(row, 0) * matrix.shape[1] + column)
